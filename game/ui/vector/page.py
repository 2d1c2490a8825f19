"""A traced canvas as a file of SVG or PDF."""

import math
from typing import Any

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.image import BboxImage
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedPath

from game.files.figures import drawing_figure, figure_bytes, writable
from game.files.fonts import WEIGHTS
from game.ui.vector.outlines import Outline, Paint, paint_of, polygon
from game.ui.vector.tracing import Bitmap, Mark, Tracing, Words, rectangle

_POINTS = 0.75  # to a layout unit, as to a web page's pixel


def page_bytes(canvas: Tracing, suffix: str, noun: str) -> bytes:
    marks, zoom = canvas.surface.marks, _POINTS / canvas.scale
    width, height = (side * zoom for side in canvas.surface.size)
    with drawing_figure(mark.item.label.text for mark in marks if isinstance(mark.item, Words)):
        figure = Figure((width / 72, height / 72), dpi=72, frameon=False)
        figure.add_artist(_Marks(marks, Affine2D().scale(zoom, -zoom).translate(0, height), zoom))
        return figure_bytes(figure, suffix, noun)


class _Marks(Artist):
    """One artist for them all is many times quicker than one for each."""

    def __init__(self, marks: list[Mark], to_page: Transform, zoom: float) -> None:
        super().__init__()
        self._marks, self._to_page, self._zoom = marks, to_page, zoom

    def draw(self, renderer: RendererBase) -> None:
        for mark in self._marks:
            transform, clip = Affine2D((mark.transform + self._to_page).get_matrix()), self._clip(mark)
            if isinstance(mark.item, Outline):
                self._outline(renderer, mark.item, transform, clip, mark.opacity)
                continue
            artist = (
                self._text(mark.item, transform)
                if isinstance(mark.item, Words)
                else _image(mark.item, transform)
            )
            artist.set(figure=self.figure, alpha=mark.opacity if mark.opacity < 1 else None, clip_path=clip)
            artist.draw(renderer)

    def _clip(self, mark: Mark) -> TransformedPath | None:
        if not mark.holes and mark.clip.inflate(4, 4).contains(mark.bounds):
            return None
        holes = [hole.clip(mark.clip) for hole in mark.holes]
        against = [polygon([at.topleft, at.bottomleft, at.bottomright, at.topright]) for at in holes if at]
        return TransformedPath(Path.make_compound_path(rectangle(mark.clip), *against), self._to_page)

    def _outline(
        self,
        renderer: RendererBase,
        outline: Outline,
        transform: Transform,
        clip: TransformedPath | None,
        opacity: float,
    ) -> None:
        def faded(paint: Paint | None) -> Any:
            return paint and (*paint[:3], paint[3] * opacity)

        pen: Any = renderer.new_gc()
        pen.set_linewidth(outline.width * self._zoom if outline.stroke else 0)
        pen.set_foreground(faded(outline.stroke) or (0, 0, 0, 0))
        pen.set_capstyle(outline.cap)
        pen.set_joinstyle(outline.join)
        pen.set_clip_path(clip)
        renderer.draw_path(pen, outline.path, transform, faded(outline.fill))
        pen.restore()

    def _text(self, words: Words, transform: Transform) -> Artist:
        label, start = words.label, words.width * ("left", "center", "right").index(words.align) / 2
        (x, y), (ahead, up) = transform.transform([(start, label.baseline), (start + 1, label.baseline)])
        # SVG drops the spaces at the ends of a text.
        text = writable(label.text)
        text = text.replace(" ", "\N{NO-BREAK SPACE}") if text != text.strip() else text
        style: dict[str, Any] = {"size": label.size * self._zoom, "weight": WEIGHTS[label.weight]}
        style |= {"ha": words.align, "va": "baseline", "color": paint_of(label.colour)}
        angle = round(math.degrees(math.atan2(up - y, ahead - x)), 3)
        return Text(x, y, text, rotation=angle, rotation_mode="anchor", **style)


def _image(bitmap: Bitmap, transform: Transform) -> Artist:
    image = BboxImage(
        Bbox(transform.transform([(0, bitmap.size[1]), (bitmap.size[0], 0)])), interpolation="none"
    )
    image.set_data(bitmap.pixels)
    return image
