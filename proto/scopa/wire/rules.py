"""Rules, as resolved and as asked for."""

from typing import Any

from scopa.engine import Rules
from scopa.v1 import rules_pb2
from scopa.wire.enums import CAPTURE, LEFTOVERS

_ENUMS: dict[str, Any] = {"capture": CAPTURE, "leftovers": LEFTOVERS}
_FIELDS = tuple(rules_pb2.Rules.DESCRIPTOR.fields_by_name)


def encode_rules(rules: Rules) -> rules_pb2.Rules:
    return rules_pb2.Rules(**{name: _encode(name, getattr(rules, name)) for name in _FIELDS})


def decode_rules(message: rules_pb2.Rules) -> Rules:
    return Rules(**{name: _decode(name, getattr(message, name)) for name in _FIELDS})


def encode_rule_options(rules: Rules) -> rules_pb2.RuleOptions:
    options = {name: _encode(name, value) for name, value in rules.overrides.items()}
    return rules_pb2.RuleOptions(preset=rules.preset, **options)


def decode_rule_options(message: rules_pb2.RuleOptions) -> Rules:
    """Raises ValueError, with the valid choices."""
    options = {field.name: value for field, value in message.ListFields()}
    return Rules.of(
        **options | {name: _ENUMS[name].require(options[name]) for name in _ENUMS if name in options}
    )


def _encode(name: str, value: Any) -> Any:
    return _ENUMS[name].encode(value) if name in _ENUMS else value


def _decode(name: str, value: Any) -> Any:
    return _ENUMS[name].decode(value) if name in _ENUMS else value
