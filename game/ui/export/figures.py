"""A snapshot's boards, or a chart, as a file of PNG, SVG or PDF."""

from collections.abc import Callable

from agents.support.errors import InputError
from game.files.marks import marked_png
from game.files.outputs import PICTURE
from game.play.slides.slide import Viewpoint
from game.play.snapshot import Chart, Counters, Snapshot
from game.ui.canvas import Canvas
from game.ui.panels.chart import chart_panel
from game.ui.picture import draw_boards, png_bytes
from game.ui.theme import THEMES

_BOARD, _CHART = (1600, 1000), (1600, 900)  # pixels
_BOARD_SCALE, _MAZE_SCALE, _CHART_SCALE = 1.7, 1.4, 2.8  # pixels to a layout unit
_FINER = 2  # shapes are placed on a grid this much finer than a picture's pixels


def board_figure(
    snapshot: Snapshot, suffix: str = ".png", theme: str = "dark", viewpoint: Viewpoint | None = None
) -> bytes:
    scale = _MAZE_SCALE if snapshot.level.shape else _BOARD_SCALE
    return _figure(
        lambda canvas: draw_boards(canvas, snapshot, viewpoint), _size_for(snapshot), scale, suffix, theme
    )


def chart_figure(
    chart: Chart, suffix: str = ".png", theme: str = "dark", counters: Counters | None = None
) -> bytes:
    def draw(canvas: Canvas) -> None:
        canvas.fill(canvas.area, canvas.theme.panel)
        chart_panel(canvas, canvas.area, chart, counters)

    return _figure(draw, _CHART, _CHART_SCALE, suffix, theme)


def _size_for(snapshot: Snapshot) -> tuple[int, int]:
    if not (shape := snapshot.level.shape):
        return _BOARD
    # As wide as the maze and its legend, and large enough for a pixel a cell.
    cell, panes = max(min(160, 1400 // shape[1], 1000 // shape[0]), 2), max(len(snapshot.panes), 1)
    titled = any(pane.title for pane in snapshot.panes)
    width, height = max(shape[1] * cell + 140, 480), max(shape[0] * cell + 48 + 38 * titled, 200)
    return (width, height * panes) if width > 1.8 * height else (width * panes, height)


def _figure(
    draw: Callable[[Canvas], None], size: tuple[int, int], scale: float, suffix: str, theme: str
) -> bytes:
    if suffix.lower() not in PICTURE.suffixes:
        raise InputError(f"the name of a picture must end in one of {', '.join(PICTURE.suffixes)}")
    if theme not in THEMES:
        raise InputError(f"the theme must be {' or '.join(THEMES)}, not {theme!r}")
    if suffix.lower() == ".png":
        draw(canvas := Canvas.blank(size, THEMES[theme], scale))
        return marked_png(png_bytes(canvas.surface), PICTURE.noun)
    # Here, because matplotlib is slow to import.
    from game.ui.vector.page import page_bytes
    from game.ui.vector.tracing import Tracing

    draw(tracing := Tracing.blank((size[0] * _FINER, size[1] * _FINER), THEMES[theme], scale * _FINER))
    return page_bytes(tracing, suffix, PICTURE.noun)
