"""What the agent thinks: a map over any two state variables, and the worth of each action right now."""

from functools import partial
from itertools import pairwise, product, repeat

from pygame import FRect, Surface

from game.ui.canvas import Canvas
from game.ui.gui import Control, Gui
from game.ui.keys import Press
from game.ui.layout import inset, take_bottom, take_left, take_right, take_top
from game.ui.numbers import fixed, rounded
from game.ui.theme import INK, SMALL, TINY, WHITE, Colour
from game.ui.views.legend import LEGEND_WIDTH, legend
from game.ui.views.physical.action_values import sample_card, worth_bars
from game.ui.views.physical.policy_marks import policy_marks
from game.ui.views.physical.slices import Axes, Slice
from game.worlds.env import Observation
from game.worlds.physical.world import Physical

SIDE = 11
_LINE, _TICKS = 20, 30


class OverlayPanel:
    """All panes share one, so that they show the same two variables."""

    def __init__(self) -> None:
        self.axes: Axes | None = None  # None until somebody chooses
        self.places: dict[int, FRect] = {}  # what each pane set aside for it
        self._layers: dict[str, tuple[object, Surface]] = {}

    def draw(
        self,
        gui: Gui,
        name: str,
        rect: FRect,
        world: Physical,
        cut: Slice,
        state: Observation,
        colour: Colour,
    ) -> None:
        canvas, area = gui.canvas, inset(rect, 12, 8)
        canvas.panel(rect)
        if area.w < 190 or area.h < 90:
            return
        low = 0.63 * area.w > area.h - 50  # bars go beside the map where that leaves it larger
        words = take_right(area, max(0.37 * area.w, area.w - area.h - 70), 4) if low else area
        canvas.text(
            "What the agent thinks", take_top(words, 24).midleft, SMALL, canvas.theme.muted, width=words.w
        )
        bars = words if low else take_bottom(area, max(area.h - area.w + 30, 66), 6)
        worth_bars(canvas, bars, world, cut, colour)
        side = max(min(area.w - _TICKS - LEGEND_WIDTH, area.h - 2 * _LINE - 18), SIDE)
        board = FRect(area.x + _TICKS, area.y + _LINE + 3, side, side)
        self._chooser(gui, f"{name} up", FRect(area.topleft, (area.w, _LINE)), world, cut.axes, 1)
        self._chooser(
            gui, f"{name} across", FRect(area.x, board.bottom + 16, area.w, _LINE), world, cut.axes, 0
        )
        canvas.surface.blit(self._layer(canvas, name, board, cut), canvas.pixels(board))
        _ticks(canvas, board, world, cut.axes)
        _mark(canvas, board, world, cut.axes, state, colour)
        if cut.scale:
            legend(canvas, FRect(board.right + 6, board.y, LEGEND_WIDTH - 4, side), cut.scale)
        if gui.mouse is not None and not gui.dragging and board.collidepoint(gui.mouse):
            column, row = (min(int(far * SIDE / side), SIDE - 1) for far in gui.mouse - board.topleft)
            gui.late.append(
                partial(sample_card, canvas, _cell(board, row, column), world, cut, row * SIDE + column)
            )

    def _layer(self, canvas: Canvas, name: str, board: FRect, cut: Slice) -> Surface:
        wanted = cut, canvas.pixels(board).size
        if name not in self._layers or self._layers[name][0] != wanted:
            small = canvas.layer(wanted[1])
            small.surface.fill(canvas.theme.panel)
            size = small.area.w / SIDE
            edges = [small.px(size * line) for line in range(SIDE + 1)]
            cells = zip(product(pairwise(edges), repeat=2), cut.colours.tolist(), strict=False)
            for ((top, bottom), (left, right)), colour in cells:
                small.surface.fill(tuple(colour), (left, top, right - left - 1, bottom - top - 1))
            middles = [(x, y) for y, x in product([size * (line + 0.5) for line in range(SIDE)], repeat=2)]
            policy_marks(small, zip(middles, repeat(0.9 * size), cut.best, cut.inks))
            self._layers[name] = wanted, small.surface
        return self._layers[name][1]

    def _chooser(self, gui: Gui, name: str, rect: FRect, world: Physical, axes: Axes, which: int) -> None:
        canvas, theme = gui.canvas, gui.canvas.theme

        def turn(step: int) -> None:
            now = self.axes or axes
            free = [variable for variable in range(len(world.variables)) if variable != now[1 - which]]
            chosen = free[(free.index(now[which]) + step) % len(free)]
            self.axes = (now[0], chosen) if which else (chosen, now[1])

        def key(press: Press) -> bool:
            if sideways := press.chord in ("left", "right"):
                turn(press.direction[0])
            return sideways

        text = f"{'→↑'[which]} {world.labels[axes[which]]} ({world.units[axes[which]]})"
        take_left(rect, 0 if which else _TICKS)
        rect.w = min(canvas.measure(text, SMALL - 1) + 18, rect.w)
        hovered = gui.add(
            Control(name, rect, partial(turn, 1), key=key, tip="Show another variable on this axis.")
        )
        canvas.text(text, rect.midleft, SMALL - 1, theme.accent if hovered else theme.text, width=rect.w - 16)
        if not gui.still:
            canvas.icon("chevron", (rect.right - 7, rect.centery + 1), 10, theme.accent, 90)
        gui.ring(name, rect.inflate(4, -4))


def _cell(board: FRect, row: int, column: int) -> FRect:
    size = board.w / SIDE
    return FRect(board.x + column * size, board.y + row * size, size, size)


def _ticks(canvas: Canvas, board: FRect, world: Physical, axes: Axes) -> None:
    (left, right), (bottom, top) = (world.ranges[variable] for variable in axes)
    for value, at, anchor in (
        (left, (board.x, board.bottom + 8), "midleft"),
        (right, (board.right, board.bottom + 8), "midright"),
        (top, (board.x - 4, board.y + 7), "midright"),
        (bottom, (board.x - 4, board.bottom - 7), "midright"),
    ):
        text = fixed(value, 2) if abs(value) < 1 else rounded(value, 2)
        canvas.text(text, at, TINY, canvas.theme.muted, anchor=anchor)


def _mark(
    canvas: Canvas, board: FRect, world: Physical, axes: Axes, state: Observation, colour: Colour
) -> None:
    def share(variable: int) -> float:
        low, high = world.ranges[variable]
        return min(max((0.5 + (SIDE - 1) * (state[variable] - low) / (high - low)) / SIDE, 0), 1)

    at = board.x + share(axes[0]) * board.w, board.bottom - share(axes[1]) * board.h
    for radius, ink in ((7.5, INK), (6.5, WHITE), (4.5, colour)):
        canvas.disc(at, radius, ink)
