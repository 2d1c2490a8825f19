"""Figures as PNG, SVG or PDF: marked as ours, with real text, and the same from run to run."""

import base64
import logging
import threading
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import fromstring

from game.files.fonts import FAMILY, WEIGHTS, figure_families, own_font
from game.files.marks import blank_mark, marked_png, sealed

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SETTINGS = {
    # Titles and names are the user's text, in which a dollar sign is a dollar sign.
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "qarcade",
}
# Editors ignore a font that an SVG brings along. The first of these are about as narrow as ours.
_STAND_INS = "'Source Sans 3', Calibri, Carlito, 'PT Sans', Lato, Arial, Helvetica, sans-serif"
_ONE_AT_A_TIME = threading.RLock()  # matplotlib's settings belong to the whole process


def writable(text: str) -> str:
    """One line, without the characters that XML forbids."""
    return "".join(
        " "
        if (kind := unicodedata.category(each)) == "Cc"
        else "?"
        if kind == "Cs" or each in "\ufffe\uffff"
        else each
        for each in text
    )


@contextmanager
def drawing_figure(texts: Iterable[str], settings: dict[str, Any] | None = None) -> Iterator[None]:
    """For making and saving a figure that shows these texts, whatever the user's own matplotlib settings."""
    from matplotlib import style

    with _ONE_AT_A_TIME, warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "Glyph .* missing from", append=True
        )  # it is drawn as a box, as in the window
        families = figure_families(texts)
        # Type 42 is for TrueType alone, which a system's font may not be.
        fonts = {"font.family": families, "pdf.fonttype": 3 if families[1:] else 42}
        logging.getLogger("matplotlib.font_manager").addFilter(_is_worth_telling)
        with style.context(["default", {**_SETTINGS, **fonts, **(settings or {})}]):
            yield


def _is_worth_telling(record: logging.LogRecord) -> bool:
    """Few system fonts have a semibold, and bold does as well."""
    return "font weight 600" not in record.getMessage()


def figure_bytes(figure: "Figure", suffix: str, noun: str) -> bytes:
    """Call it within `drawing_figure`."""
    if (form := suffix[1:].lower()) == "png":
        figure.savefig(data := BytesIO(), format=form, metadata={"Software": None})
        return marked_png(data.getvalue(), noun)
    undated = {"Creator": blank_mark(noun), "Date" if form == "svg" else "CreationDate": None}
    figure.savefig(data := BytesIO(), format=form, metadata=undated)
    return sealed(_with_fonts(data.getvalue()) if form == "svg" else data.getvalue(), noun)


def _with_fonts(svg: bytes) -> bytes:
    """With those letters of our font that it uses."""
    texts = [(text.get("style", ""), text.text or "") for text in fromstring(svg).findall(".//{*}text")]
    rules = []
    for name, weight in WEIGHTS.items():
        stated = f"font-weight: {weight}" if name else "font-weight"
        if letters := "".join(text for style, text in texts if (stated in style) == bool(name)):
            source = f"url(data:font/woff;base64,{base64.b64encode(_subset(name, letters)).decode()})"
            rules.append(f"@font-face{{font-family:'{FAMILY}';font-weight:{weight};src:{source}}}")
    svg = svg.replace(f"font-family: '{FAMILY}'".encode(), f"font-family: '{FAMILY}', {_STAND_INS}".encode())
    return svg.replace(b"</style>", "".join(rules).encode() + b"</style>", 1)


def _subset(weight: str, letters: str) -> bytes:
    from fontTools import subset

    options = subset.Options(flavor="woff", hinting=False, layout_features=[], name_IDs=[0, 1, 2, 13, 14])
    options.drop_tables += ["GPOS", "GSUB", "GDEF", "BASE"]  # reading them would take most of the time
    with subset.load_font(own_font(weight, ".ttf"), options) as font:
        subsetter = subset.Subsetter(options)
        subsetter.populate(text=letters)
        subsetter.subset(font)
        subset.save_font(font, data := BytesIO(), options)
    return data.getvalue()
