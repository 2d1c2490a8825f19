"""The game's font, and system fonts for the characters that it lacks."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

FAMILY = "Source Sans Pro"
WEIGHTS = {"": 400, "Semibold": 600, "Bold": 700}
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


def own_font(weight: str, suffix: str = ".otf") -> str:
    """The package's own list of its files is empty under a folder whose name has brackets."""
    return str(files("font_source_sans_pro") / "files" / f"SourceSansPro-{weight or 'Regular'}{suffix}")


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

    _offer_own_font()
    own = font_manager.get_font(own_font("", ".ttf"))
    lacking = {c for text in texts for c in text if c.isprintable() and not own.get_char_index(ord(c))}
    fonts = [font for bold in (False, True) for font, _ in fonts_for(lacking, bold)] if lacking else []
    for font in fonts:
        font_manager.fontManager.addfont(font.path)  # its own list may be older than the font
    spare = ["DejaVu Sans"] * bool(lacking)  # matplotlib brings it along
    return list(dict.fromkeys([FAMILY, *(font.family for font in fonts), *spare]))


@cache
def _offer_own_font() -> None:
    """As TrueType, the kind that a PDF can embed, and ahead of any copy that is installed."""
    from matplotlib.font_manager import FontEntry, fontManager

    fontManager.ttflist[:0] = [
        FontEntry(own_font(name, ".ttf"), name=FAMILY, weight=weight, size="scalable")
        for name, weight in WEIGHTS.items()
    ]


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
