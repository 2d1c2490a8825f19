"""A setting is declared once, on a msgspec Struct. Its file check, flag and slider all come from there."""

import difflib
import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache, partial, reduce
from operator import getitem
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from agents.support.errors import InputError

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


def about(text: str, switch: str | None = None) -> msgspec.Meta:
    """Declare the help of something that is not a number, and the words on its switch if it has one."""
    return msgspec.Meta(description=text, title=switch)


def _described(kind: type[msgspec.Struct]) -> dict[str, Any]:
    described: Any = inspect.type_info(kind)
    return {
        field.name: option
        for field in described.fields
        for option in getattr(field.type, "types", [field.type])
        if isinstance(option, inspect.Metadata)
    }


@cache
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


@cache
def switches(kind: type[msgspec.Struct]) -> dict[str, str]:
    described = _described(kind).items()
    return {name: meta.extra_json_schema.get("title", "") for name, meta in described if not meta.extra}


@cache
def choices(kind: type[msgspec.Struct]) -> dict[str, tuple[str, ...]]:
    """The words that may be given, for each setting that is one of a few."""
    described = _described(kind).items()
    words = {name: meta.type for name, meta in described if isinstance(meta.type, inspect.LiteralType)}
    return {name: tuple(map(str, literal.values)) for name, literal in words.items()}


def checked(data: Any, kind: type[S], strict: bool = True) -> S:
    """Plain data as a `kind`. msgspec checks bounds only on this path, not in constructors."""
    try:
        return msgspec.convert(data, kind, strict=strict)
    except msgspec.ValidationError as error:
        raise InputError(_reworded(str(error), data, kind, strict)) from None


def changed(declared: S, **values: Any) -> S:
    """A checked copy with other values."""
    plain = partial(msgspec.to_builtins, builtin_types=(bytes,))  # which can be huge, and so are shared
    return checked(plain(declared) | plain(values), type(declared))


def _reworded(message: str, data: Any, kind: type[msgspec.Struct], strict: bool) -> str:
    cause, _, path = message.partition(" - at `$")
    place, options = _followed(path, data, kind, strict)
    words = [f'"{word}"' for option in options for word in getattr(option, "values", ())]
    ranges = [
        option for option in options if getattr(option, "le", None) is not None and option.ge is not None
    ]
    if unknown := re.search(r"unknown field `(.*)`", cause, re.DOTALL):
        keys = [field.encode_name for option in options for field in getattr(option, "fields", ())]
        close = difflib.get_close_matches(unknown[1].lower(), keys, n=1)
        hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(keys)}"
        place, cause = f"{place}.{unknown[1]}", f"is not a known key; {hint}"
    elif missing := re.search(r"missing required field `(.*)`", cause):
        place, cause = f"{place}.{missing[1]}", "is missing"
    elif ranges:
        noun = _WORDS["int" if isinstance(ranges[0], inspect.IntType) else "float"]
        cause = " or ".join([f"must be {noun} from {ranges[0].ge:,} to {ranges[0].le:,}", *words])
    elif words:
        if any(isinstance(option, inspect.TupleType) for option in options):
            words.append("[row, column]")
        cause = f"must be {', '.join(words[:-1])} or {words[-1]}" if words[1:] else f"must be {words[0]}"
    else:
        cause = re.sub(r"`([\w |]+)`", _in_words, cause)
        cause = cause.replace("Expected", "must be").replace(", got", ", not")
    return f"{place.removeprefix('.')} {cause}".strip()


def _followed(path: str, data: Any, kind: type[msgspec.Struct], strict: bool) -> tuple[str, list[Any]]:
    """msgspec's path with the keys that it leaves out, and the types that are allowed there."""
    place, options, keys = "", _options(inspect.type_info(kind)), list[str]()
    for name, index in re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", path):
        if name:
            inner = [f.type for option in options for f in getattr(option, "fields", ()) if f.name == name]
        elif index != "...":
            inner = [option.item_type for option in options if hasattr(option, "item_type")]
        else:
            inner = [option.value_type for option in options if hasattr(option, "value_type")]
            name = _first_bad_key(data, keys, kind, strict, path)
        place += f".{name}" if name else f"[{index}]"
        keys.append(name)
        options = _options(inner[0]) if inner else []
    return place, options


def _options(described: Any) -> list[Any]:
    if isinstance(described, inspect.Metadata):
        return _options(described.type)
    if isinstance(described, inspect.UnionType):
        return [option for member in described.types for option in _options(member)]
    return [described]


def _first_bad_key(data: Any, keys: list[str], kind: type[msgspec.Struct], strict: bool, path: str) -> str:
    """In the table that `keys` lead to. It is cut short until the error at `path` goes away."""
    items = list(reduce(getitem, keys, data).items())

    def cut(table: Any, rest: list[str], last: int) -> dict[str, Any]:
        return {**table, rest[0]: cut(table[rest[0]], rest[1:], last)} if rest else dict(items[: last + 1])

    def fails(last: int) -> bool:
        try:
            msgspec.convert(cut(data, keys, last), kind, strict=strict)
        except msgspec.ValidationError as error:
            return str(error).endswith(f"`${path}")
        return False

    return str(items[bisect_left(range(len(items) - 1), True, key=fails)][0])


def _in_words(types: re.Match[str]) -> str:
    return " or ".join(_WORDS.get(name, name) for name in types[1].split(" | ") if name != "null")
