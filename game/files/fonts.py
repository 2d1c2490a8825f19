"""Finds system fonts for the characters that the game's or a figure's own font lacks."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# Plain faces for Chinese, Japanese and Korean, on Linux, Windows and macOS. Any other font comes after.
_PREFERRED = (
    *("Noto Sans CJK", "Source Han Sans", "WenQuanYi"),
    *("Microsoft YaHei", "Yu Gothic", "Meiryo", "Microsoft JhengHei", "Malgun Gothic"),
    *("PingFang", "Hiragino Sans", "Apple SD Gothic Neo"),
    *("Noto Sans", "Segoe UI", "DejaVu Sans", "Arial"),
)
# The first two draw a box for every character, and the others hold pictures of a fixed size.
_UNUSABLE = ("lastresort", "adobeblank", "coloremoji")


@dataclass(frozen=True)
class SystemFont:
    path: str
    family: str
    weight: int  # 400 is regular, and 700 bold
    italic: bool


def fonts_for(characters: Iterable[str], bold: bool = False) -> list[tuple[SystemFont, frozenset[str]]]:
    """The best fonts that between them have these characters, each with all that it has. It is slow."""
    from matplotlib.ft2font import FT2Font

    def rank(font: SystemFont) -> tuple[int, bool, int, str]:
        places = (place for place, name in enumerate(_PREFERRED) if font.family.startswith(name))
        return (
            next(places, len(_PREFERRED)),
            font.italic,
            abs(font.weight - (700 if bold else 400)),
            font.path,
        )

    wanted, found = set(characters), []
    for font in sorted(_installed(), key=rank):
        if not wanted:
            break
        face = FT2Font(font.path)
        if any(face.get_char_index(ord(character)) for character in wanted):
            has = frozenset(map(chr, face.get_charmap()))
            found.append((font, has))
            wanted -= has
    return found


def figure_families(texts: Iterable[str]) -> list[str]:
    """matplotlib's `font.family` for a figure that shows these."""
    from matplotlib import font_manager

    own = font_manager.get_font(font_manager.findfont("DejaVu Sans"))
    lacking = {c for text in texts for c in text if c.isprintable() and not own.get_char_index(ord(c))}
    fonts = [font for bold in (False, True) for font, _ in fonts_for(lacking, bold)] if lacking else []
    for font in fonts:
        font_manager.fontManager.addfont(font.path)  # its own list may be older than the font
    return list(dict.fromkeys(["DejaVu Sans", *(font.family for font in fonts)]))


@cache
def _installed() -> list[SystemFont]:
    from matplotlib import font_manager
    from matplotlib.ft2font import FT2Font

    fonts = []
    for path in font_manager.findSystemFonts():
        name = "".join(filter(str.isalpha, Path(path).stem.lower()))
        if not any(word in name for word in _UNUSABLE):
            with suppress(OSError, RuntimeError, ValueError):  # it is damaged, or has no outlines
                entry = font_manager.ttfFontProperty(FT2Font(path))
                fonts.append(SystemFont(path, entry.name, int(entry.weight), entry.style != "normal"))
    return fonts
