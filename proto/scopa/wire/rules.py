"""Rules, as resolved and as asked for. A rule has the same name in the engine and in rules.proto."""

from enum import StrEnum
from functools import lru_cache
from typing import Any

from google.protobuf.unknown_fields import UnknownFieldSet

from scopa.engine import PRESETS, Rules, RulesError
from scopa.engine.rules import RULES
from scopa.v1 import rules_pb2
from scopa.wire.enums import EnumCodec

_ENUMS: dict[str, EnumCodec[Any]] = {
    name: EnumCodec(rule.kind, getattr(rules_pb2, rule.kind.__name__))
    for name, rule in RULES.items()
    if issubclass(rule.kind, StrEnum)
}

# What version 1.0 has. Its clients expect these fields in every message, and cannot show anything else.
_BASIC_FIELDS = (
    "preset", "seats", "sides", "hand_size", "table_size", "target", "capture", "leftovers", "kings_redeal",
    "napola", "re_bello",
)  # fmt: skip
_BASIC_PRESETS = ("family", "classic", "trio", "pairs", "scopone", "scientifico", "assi", "quindici")
_BASIC_CAPTURES = ("sum", "ace_takes_all", "fifteen")
_BASIC_LEFTOVERS = ("last_player", "last_capturer")


def is_basic(rules: Rules) -> bool:
    """Whether a client of version 1.0 knows all of `rules`."""
    return (
        rules.preset in _BASIC_PRESETS
        and rules.capture in _BASIC_CAPTURES
        and rules.leftovers in _BASIC_LEFTOVERS
        and not _later_fields(rules)
    )


@lru_cache(maxsize=256)
def _later_fields(rules: Rules) -> tuple[str, ...]:
    """The rules beyond the basic ones that are not at their default."""
    later = (name for name in RULES if name not in _BASIC_FIELDS)
    return tuple(name for name in later if getattr(rules, name) != RULES[name].default)


def encode_rules(rules: Rules) -> rules_pb2.Rules:
    names = _BASIC_FIELDS + _later_fields(rules)
    return rules_pb2.Rules(**{name: _encode(name, getattr(rules, name)) for name in names})


def decode_rules(message: rules_pb2.Rules) -> Rules:
    """Never fails. Whatever this version does not know makes the rules `partly_unknown`."""
    numbers = {name: getattr(message, name) for name in _BASIC_FIELDS}
    numbers |= {field.name: value for field, value in message.ListFields()}
    values = {name: _ENUMS[name].decode(each) if name in _ENUMS else each for name, each in numbers.items()}
    known = (
        message.preset in PRESETS
        and not len(UnknownFieldSet(message))
        and all(codec.knows(numbers[name]) for name, codec in _ENUMS.items() if name in numbers)
    )
    try:
        return Rules(**values, partly_unknown=not known)
    except RulesError:  # such as a target above this version's limit
        return Rules(**values, partly_unknown=True)


def encode_rule_options(rules: Rules) -> rules_pb2.RuleOptions:
    """Raises RulesError for rules that a request cannot state, such as a changed number of seats."""
    return rules_pb2.RuleOptions(**{name: _encode(name, each) for name, each in rules.as_options().items()})


def decode_rule_options(message: rules_pb2.RuleOptions) -> Rules:
    """Raises ValueError, with the valid choices."""
    if len(UnknownFieldSet(message)):
        raise RulesError("one of the options is from a later version of Scopa than this server's")
    options = {field.name: value for field, value in message.ListFields()}
    return Rules.of(
        **options | {name: _ENUMS[name].require(options[name]) for name in _ENUMS if name in options}
    )


def _encode(name: str, value: Any) -> Any:
    return _ENUMS[name].encode(value) if name in _ENUMS else value
