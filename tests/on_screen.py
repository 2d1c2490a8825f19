"""Reads the screen as a person would."""

from contextlib import contextmanager
from unittest.mock import patch

from game.ui import typeface
from game.ui.canvas import Canvas
from game.ui.shapes import Label, shapes_of

_PREFIXES = {"k": "e3", "M": "e6", "G": "e9"}


def read(text):
    """The number that a label says."""
    text = text.replace("−", "-").replace(",", "").replace("∞", "inf")
    return float(text[:-1] + _PREFIXES.get(text[-1], text[-1]))


@contextmanager
def writing():
    """Yields a list that gets (text as shown, place) for each line that a canvas writes."""
    lines, write, stamp = [], Canvas.text, Canvas.stamp

    def noting(canvas, text, at, size=15, colour=None, weight="", anchor="midleft", width=None, opacity=1.0):
        place = write(canvas, text, at, size, colour, weight, anchor, width, opacity)
        if width is not None:
            text = typeface.fitted(text, canvas.px(size), weight, canvas.px(width))[0]
        lines.append((text, place))
        return place

    def noting_many(canvas, pieces, middles):
        places = stamp(canvas, pieces, middles)
        for piece, place in zip(pieces, places, strict=True):
            lines.extend((each.text, canvas.units(place)) for each in shapes_of(piece) if type(each) is Label)
        return places

    with patch.object(Canvas, "text", noting), patch.object(Canvas, "stamp", noting_many):
        yield lines


def written(player):
    with writing() as lines:
        player.app.draw()
    return lines


def texts(player):
    return [text for text, _ in written(player)]
