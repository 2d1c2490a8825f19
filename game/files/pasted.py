"""Undoes what chat and mail do to a level's text: a reply's > marks, a code fence, talk around either."""

import re
import textwrap
import tomllib

_FENCED = re.compile(r"(?:```|~~~)(?:\w*+[ \t]*+\n)?(.*?)(?:```|~~~|\Z)", re.DOTALL)
_QUOTE = re.compile(r"^[ \t]*+(?:>[ \t]?)++", re.MULTILINE)
_WRAPPING = ("```", "~~~", "\u00a0", "\u202f", "\u200b")
_LEVEL_KEY = re.compile(r"""^[ \t]*+(?:map|world)[ \t]*+=[ \t]*+["']""", re.MULTILINE)
_INVISIBLE = str.maketrans({"\u00a0": " ", "\u202f": " ", "\u200b": None, "\ufeff": None})


def sent_level(text: str) -> str | None:
    """The TOML that it holds, if it is not TOML as it stands. Its lines end in \\n."""
    wrapped = any(mark in text for mark in _WRAPPING) or (">" in text and _QUOTE.search(text))
    if not wrapped or _is_toml(text):
        return None
    text = text.translate(_INVISIBLE)
    quoted = [line for line in text.split("\n") if _QUOTE.match(line)]
    if any("=" in line for line in quoted):
        text = _QUOTE.sub("", "\n".join(quoted))
    if fenced := _FENCED.search(text):
        text = fenced[1]
    text = textwrap.dedent(text)
    return text if _LEVEL_KEY.search(text) and _is_toml(text) else None


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
