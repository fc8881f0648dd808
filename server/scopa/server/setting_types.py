"""The types of setting: how a value of each is read from text, and which values are allowed."""

import re
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any

DAY = 86400  # seconds
_UNITS = {"ms": 0.001, "s": 1, "": 1, "m": 60, "h": 3600, "d": DAY}


class SettingsError(ValueError):
    """A setting has a value that is not allowed, or contradicts another."""


class Default(int):
    """A limit that the operator has not set, so that a policy may replace it."""


@dataclass
class Setting:
    """Describes a field to operators. By itself it suits a `bool`, a `Path` or an enum."""

    help: str
    _: KW_ONLY
    metavar: str | None = None  # what stands for the value in `--help`
    name: str | None = None  # of the flag and the variable, if it is not the field's

    def check(self, value: Any) -> None:
        """Raise SettingsError if `value` is not allowed."""


class Text(Setting):
    """A string. Its subclasses read other values from a string."""

    def parse(self, text: str) -> object:
        return text.strip()


class TextOrOff(Text):
    """A string, or None for `off`."""

    def parse(self, text: str) -> str | None:
        return None if text.strip().lower() in ("off", "") else text.strip()


class Words(Text):
    """Distinct lower-case words, written with commas or spaces between them."""

    def parse(self, text: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(text.lower().replace(",", " ").split()))


@dataclass(kw_only=True)
class Origins(Words):
    """Web origins as a browser writes them, or * for any. Its flag may be repeated."""

    metavar: str = "URL"

    def parse(self, text: str) -> tuple[str, ...]:
        return tuple(map(self._origin, super().parse(text)))

    @staticmethod
    def _origin(word: str) -> str:
        found = re.fullmatch(
            r"\*|([a-z][a-z\d+.-]*://([a-z\d_.-]+|\[[\da-f:]+\])(:\d{1,5})?)/?", word, re.ASCII
        )
        if not found:
            raise SettingsError(
                f"{word!r} is not an origin: write a scheme and a host, as in https://example.com"
            )
        return re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", found[1] or word)


@dataclass(kw_only=True)
class Count(Text):
    least: int = 1
    most: int = 2**31 - 1
    metavar: str = "N"

    def parse(self, text: str) -> int:
        if not text.strip().isdecimal():
            raise self._refusal(repr(text))
        return int(text)

    def check(self, value: int) -> None:
        if not self.least <= value <= self.most:
            raise self._refusal(str(value))

    def _refusal(self, shown: str) -> SettingsError:
        return SettingsError(f"{shown} is not a whole number from {self.least} to {self.most}")


@dataclass(kw_only=True)
class Duration(Text):
    """Seconds."""

    least: float = 0.01
    most: float = 49 * DAY  # the protocol sends times as 32 bits of milliseconds
    needs_unit: bool = False  # for a setting in which a bare number would be taken to mean days
    metavar: str = "TIME"

    def parse(self, text: str) -> float:
        found = re.fullmatch(r"(\d+\.?\d*|\.\d+)\s*(ms|s|m|h|d|)", text.strip().lower())
        if not found:
            raise SettingsError(f"{text!r} is not a time: write seconds, or 500ms, 90s, 10m, 12h, 30d")
        if self.needs_unit and not found[2]:
            raise SettingsError(f"{text!r} needs its unit: write {found[1]}d for days")
        return float(found[1]) * _UNITS[found[2]]

    def check(self, value: float) -> None:
        if not self.least <= value <= self.most:
            raise SettingsError(
                f"{value:g} seconds is not from {self.least:g} seconds to {self.most / DAY:g} days"
            )


def setting_of(annotation: object) -> Setting | None:
    """The `Setting` in a field's `Annotated` type."""
    return next(iter(getattr(annotation, "__metadata__", ())), None)


def check_fields(settings: Any) -> None:
    """Check each field of a dataclass that has a `Setting` and is not None."""
    for field in fields(settings):
        setting, value = setting_of(field.type), getattr(settings, field.name)
        if setting and value is not None:
            try:
                setting.check(value)
            except SettingsError as error:
                raise SettingsError(f"--{(setting.name or field.name).replace('_', '-')}: {error}") from None
