"""A setting is declared once, on a msgspec Struct. Its file check, flag and slider all come from there."""

import difflib
import re
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from agents.errors import InputError

S = TypeVar("S", bound=msgspec.Struct)
_WORDS = {
    "float": "a number", "int": "a whole number", "str": "text", "bool": "true or false",
    "array": "a list", "object": "a table",
}  # fmt: skip


class Declaration(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The base of everything that users can set. A misspelt name is an error."""


@dataclass(frozen=True)
class Knob:
    """One number that a user can set."""

    name: str
    title: str
    help: str
    low: float
    high: float
    step: float
    slider: tuple[float, float]  # the useful part of the range; a typed number can go beyond it
    unit: str = ""

    @property
    def whole(self) -> bool:
        return isinstance(self.step, int)


def number(
    title: str,
    about: str,
    low: float,
    high: float,
    step: float,
    slider: tuple[float, float] | None = None,
    unit: str = "",
) -> msgspec.Meta:
    """Declare a number. An `int` step marks a whole number."""
    extra = {"step": step, "slider": slider or (low, high), "unit": unit}
    return msgspec.Meta(ge=low, le=high, title=title, description=about, extra=extra)


def about(text: str) -> msgspec.Meta:
    """Declare the help of something that is not a number."""
    return msgspec.Meta(description=text)


def _described(kind: type[msgspec.Struct]) -> dict[str, Any]:
    described: Any = inspect.type_info(kind)
    return {
        field.name: option
        for field in described.fields
        for option in getattr(field.type, "types", [field.type])
        if isinstance(option, inspect.Metadata)
    }


def helps(kind: type[msgspec.Struct]) -> dict[str, str]:
    return {name: meta.extra_json_schema["description"] for name, meta in _described(kind).items()}


@cache
def knobs(kind: type[msgspec.Struct]) -> dict[str, Knob]:
    found = {}
    for name, meta in _described(kind).items():
        if meta.extra:
            words = meta.extra_json_schema
            low, high = meta.type.ge, meta.type.le
            found[name] = Knob(name, words["title"], words["description"], low, high, **meta.extra)
    return found


def checked(data: Any, kind: type[S], strict: bool = True) -> S:
    """Plain data as a `kind`. msgspec checks bounds only on this path, not in constructors."""
    try:
        return msgspec.convert(data, kind, strict=strict)
    except msgspec.ValidationError as error:
        raise InputError(_reworded(str(error), kind)) from None


def changed(declared: S, **values: Any) -> S:
    """A checked copy with other values."""
    return checked(msgspec.to_builtins(declared) | msgspec.to_builtins(values), type(declared))


def _reworded(message: str, kind: type[msgspec.Struct]) -> str:
    cause, _, path = message.partition(" - at `$")
    place = path.strip(".`").replace("[...]", "")
    for name in place.split("."):
        inner = kind.__struct_fields__ and {f.name: f.type for f in msgspec.structs.fields(kind)}.get(name)
        if isinstance(inner, type) and issubclass(inner, msgspec.Struct):
            kind = inner
    knob = knobs(kind).get(place.rpartition(".")[2])
    if unknown := re.search(r"unknown field `(.*)`", cause):
        close = difflib.get_close_matches(unknown[1], kind.__struct_fields__, n=1)
        place = f"{place}.{unknown[1]}".lstrip(".")
        cause = "is not a known key" + (f"; did you mean {close[0]}?" if close else "")
    elif missing := re.search(r"missing required field `(.*)`", cause):
        place, cause = f"{place}.{missing[1]}".lstrip("."), "is missing"
    elif knob:
        cause = f"must be {_WORDS['int' if knob.whole else 'float']} from {knob.low:,} to {knob.high:,}"
    else:
        cause = re.sub(r"`([\w |]+)`", _in_words, cause)
        cause = cause.replace("Expected", "must be").replace(", got", ", not")
        cause = cause.replace("Invalid enum value", "cannot be")
    return f"{place} {cause}".strip()


def _in_words(types: re.Match[str]) -> str:
    return " or ".join(_WORDS.get(name, name) for name in types[1].split(" | ") if name != "null")
