"""What each sprite is a picture of, so that a figure can have its shapes and text in place of its pixels."""

from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from pygame import Rect, Surface, Vector2

from game.ui.theme import Colour


class Markup(NamedTuple):
    source: str  # an SVG document, which fills the sprite


class Label(NamedTuple):
    text: str
    size: int
    colour: Colour
    weight: str
    baseline: int  # from the top


class Cells(NamedTuple):
    """A small picture, each of whose pixels is a cell."""

    picture: Surface
    blended: bool = False
    place: Callable[[float, float], Vector2] | None = None  # from shares across and down; else it fills


class Mortar(NamedTuple):
    """A colour around the rounded faces of a row of square tiles."""

    colour: Colour
    face: Rect  # of the first
    radius: float


class Turned(NamedTuple):
    sprite: Surface
    degrees: float  # anticlockwise, about the middle


class Pasted(NamedTuple):
    sprite: Surface
    corner: tuple[int, int]


Shape = Markup | Label | Cells | Mortar | Turned | Pasted
_SHAPES: WeakKeyDictionary[Surface, tuple[Shape, ...]] = WeakKeyDictionary()


def depicting(sprite: Surface, shape: Shape) -> Surface:
    """Note that it shows this, over whatever it showed before."""
    _SHAPES[sprite] = (*_SHAPES.get(sprite, ()), shape)
    return sprite


def shapes_of(sprite: Surface) -> tuple[Shape, ...]:
    return _SHAPES.get(sprite, ())
