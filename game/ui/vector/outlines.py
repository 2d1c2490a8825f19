"""Shapes as matplotlib's paths: those of our icons and sprites, which are written in SVG, and cells."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, fromstring

import numpy as np
from fontTools.pens.areaPen import AreaPen
from fontTools.pens.recordingPen import RecordingPen, replayRecording
from fontTools.pens.reverseContourPen import reversedContour
from fontTools.svgLib.path import parse_path
from fontTools.svgLib.path.shapes import PathBuilder
from matplotlib.colors import to_rgb
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from pygame import Vector2

from agents.support.arrays import Array

Paint = tuple[float, ...]  # red, green, blue and opacity, from 0 to 1
_Contour = list[tuple[str, Any]]  # as a fontTools pen is told it
_CODES = {"moveTo": Path.MOVETO, "lineTo": Path.LINETO, "qCurveTo": Path.CURVE3, "curveTo": Path.CURVE4}
_DEFAULTS = {
    **{"fill": "#000", "fill-rule": "nonzero", "fill-opacity": "1", "opacity": "1"},
    **{"stroke": "none", "stroke-width": "1", "stroke-opacity": "1"},
    **{"stroke-linecap": "butt", "stroke-linejoin": "miter"},
}


class Outline(NamedTuple):
    path: Path
    fill: Paint | None = None
    stroke: Paint | None = None
    width: float = 0.0
    cap: str = "butt"
    join: str = "round"


def paint_of(colour: Sequence[int], opacity: float = 1.0) -> Paint:
    return (*(part / 255 for part in colour[:3]), opacity)


def polygon(points: Sequence[Any]) -> Path:
    return Path(np.array([*points, points[0]], float), closed=True)


def cell_outlines(colours: Array, place: Callable[[float, float], Vector2]) -> Iterator[Outline]:
    """Of (rows, columns, 4). Solid ones reach under those after them, or hairlines would show between."""
    (rows, columns), under = colours.shape[:2], 0.9 if colours[..., 3].min() == 255 else 0
    for row, cells in enumerate(colours.tolist()):
        column, top, bottom = 0, row / rows, min((row + 1 + under) / rows, 1)
        for colour, run in groupby(cells):
            left, column = column / columns, column + len(list(run))
            right = min((column + under) / columns, 1)
            corners = (left, top), (right, top), (right, bottom), (left, bottom)
            if colour[3]:
                yield Outline(
                    polygon([place(*corner) for corner in corners]), paint_of(colour, colour[3] / 255)
                )


@lru_cache(maxsize=256)
def markup_outlines(source: str, width: int) -> tuple[Outline, ...]:
    """At that width. A gradient becomes its middle colour."""
    root, blends = fromstring(source), {}
    for element in root.iter():
        if element.tag.endswith("Gradient"):
            stops = [to_rgb(stop.attrib["stop-color"]) for stop in element]
            middle = stops[(len(stops) - 1) // 2 : len(stops) // 2 + 1]
            blends[f"url(#{element.get('id')})"] = tuple(np.mean(middle, axis=0).tolist())
    return tuple(_outlines(root, _DEFAULTS, Affine2D().scale(width / float(root.attrib["width"])), blends))


def _outlines(
    element: Element, inherited: dict[str, str], outer: Affine2D, blends: dict[str, Any]
) -> Iterator[Outline]:
    transform = Affine2D((_transform(element.attrib.pop("transform", "")) + outer).get_matrix())
    style = {name: element.get(name, value) for name, value in inherited.items()}
    style["opacity"] = str(float(inherited["opacity"]) * float(element.get("opacity", 1)))
    for child in element:
        yield from _outlines(child, style, transform, blends)
    if not (builder := PathBuilder()).add_path_from_element(element):
        return

    def paint(part: str) -> Paint | None:
        colour, opacity = style[part], float(style["opacity"]) * float(style[f"{part}-opacity"])
        return None if colour == "none" else (*(blends.get(colour) or to_rgb(colour)), opacity)

    contours = _contours(builder.paths[0])
    path = _path(_holed(contours) if style["fill-rule"] == "evenodd" else contours).transformed(transform)
    width = float(style["stroke-width"]) * abs(np.linalg.det(transform.get_matrix())) ** 0.5
    cap = style["stroke-linecap"].replace("square", "projecting")
    yield Outline(path, paint("fill"), paint("stroke"), width, cap, style["stroke-linejoin"])


def _transform(text: str) -> Affine2D:
    transform = Affine2D()
    for name, listed in reversed(re.findall(r"(\w+)\(([^)]*)\)", text)):
        first, *others = map(float, listed.replace(",", " ").split())
        if name == "rotate":
            x, y = others or (0, 0)
            transform.rotate_deg_around(x, y, first)
        elif name == "translate":
            transform.translate(first, *(others or [0]))
        else:
            assert name == "scale", name
            transform.scale(first, *others)
    return transform


def _contours(data: str) -> list[_Contour]:
    parse_path(data, pen := RecordingPen())
    contours: list[_Contour] = []
    for verb, points in pen.value:
        if verb == "moveTo":
            contours.append([])
        contours[-1].append((verb, points))
    return contours


def _path(contours: list[_Contour]) -> Path:
    vertices, codes = [], []
    for contour in contours:
        for verb, points in contour:
            vertices += contour[0][1] if verb == "closePath" else points
            codes += [Path.CLOSEPOLY] if verb == "closePath" else [_CODES[verb] for _ in points]
    return Path(np.array(vertices, float).reshape(-1, 2), codes)


def _holed(contours: list[_Contour]) -> list[_Contour]:
    """matplotlib fills by winding, so a hole has to run against the contour around it."""
    paths, turned = [_path([contour]) for contour in contours], []
    for contour, own in zip(contours, paths, strict=True):
        around = (path for path in paths if path is not own and _may_hold(path, own))
        depth = sum(path.contains_point(contour[0][1][0]) for path in around)
        closed = [*contour[:-1], ("closePath", ())]
        replayRecording(closed, area := AreaPen())
        turned.append(closed if (area.value < 0) == depth % 2 else list(reversedContour(closed)))
    return turned


def _may_hold(outer: Path, inner: Path) -> bool:
    return bool((np.ptp(outer.vertices, axis=0) > np.ptp(inner.vertices, axis=0)).all())
