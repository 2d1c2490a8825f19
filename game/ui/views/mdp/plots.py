"""Value and policy over the few numbers that make up a state, as in Sutton & Barto's figures 4.3 and 5.2."""

import sys
from functools import cache, lru_cache, partial
from importlib import import_module
from types import ModuleType

import numpy as np
from pygame import FRect, Vector2

from agents.support.arrays import Floats, Ints, row_max
from game.play.jobs import Job
from game.ui import sprites, typeface
from game.ui.canvas import Canvas
from game.ui.colour_maps import VALUES, finite_range
from game.ui.gui import Control, Gui
from game.ui.layout import columns, rows, take_bottom, take_left, take_top
from game.ui.numbers import count, plain
from game.ui.theme import INK, SMALL, TINY, WHITE, Colour
from game.ui.views.mdp.board import Board, Pointing, Scene, stand
from game.ui.views.mdp.reading import Reading
from game.worlds.finite.table.edits import Part
from game.worlds.finite.table.transitions import is_whole
from game.worlds.problem import Problem

_MOST_PLACES, _MOST_LAYERS = 2500, 3
_LEFT, _BELOW, _ABOVE = 46, 32, 20
# Okabe and Ito's colours, light and dark by turns.
_ACTION_COLOURS: tuple[Colour, ...] = (
    (240, 214, 130),
    (0, 114, 178),
    (130, 200, 240),
    (180, 70, 0),
    (220, 160, 195),
    (0, 125, 90),
)


def plots_for(problem: Problem) -> "Plots | None":
    """None unless each state has a place of its own among few enough."""
    if np.count_nonzero(problem.standing) > _MOST_PLACES or not problem.axes:
        return None
    numbers = np.array([axis.values for axis in problem.axes])
    states = np.flatnonzero(np.isfinite(numbers).all(axis=0) & problem.standing)
    ticks, places = zip(
        *(np.unique(values, return_inverse=True) for values in numbers[:, states]), strict=True
    )
    sizes = [*map(len, ticks), 1, 1][:3]
    if not len(states) or sizes[2] > _MOST_LAYERS or np.prod(sizes) > 2 * _MOST_PLACES:
        return None
    grid = np.full(sizes, -1)
    grid[(*places, 0, 0)[:3]] = states
    if np.count_nonzero(grid >= 0) < len(states):
        return None
    return (Curves if len(ticks) == 1 else Maps)(problem, ticks, grid)


@cache
def _ticker() -> Job[ModuleType]:
    """Importing matplotlib takes many frames, so the first plot is drawn without its ticks until then."""

    def load(job: Job[ModuleType]) -> ModuleType:
        import_module("matplotlib")  # first, or it could deadlock with a thread that is exporting a figure
        return import_module("matplotlib.ticker")

    imported, job = "matplotlib.ticker" in sys.modules, Job(load)
    if imported:
        job.result()
    return job


def _ticks(low: float, high: float, most: float, whole: bool = False) -> list[float]:
    return _located(low, high, max(int(most), 2), whole) if _ticker().done else []


@lru_cache(maxsize=32)
def _located(low: float, high: float, most: int, whole: bool) -> list[float]:
    steps = [1, 2, 2.5, 5, 10] if whole else [1, 2, 5, 10]
    return list(_ticker().result().MaxNLocator(most, steps=steps, integer=whole).tick_values(low, high))


def _whole_numbers(low: float, high: float, most: float) -> list[float]:
    found = _ticks(low, high, most, whole=True)
    return [float(f"{tick:.10g}") for tick in found if low - 1e-12 <= tick <= high + 1e-12]


class Plots(Board):
    def __init__(self, problem: Problem, ticks: tuple[Floats, ...], grid: Ints) -> None:
        """`grid` has the state at each (x, y, layer), or −1."""
        self._problem, self._ticks, self._grid = problem, ticks, grid
        self._titles = [axis.title[:1].upper() + axis.title[1:] for axis in problem.axes]
        self._where = {int(grid[tuple(at)]): at for at in np.argwhere(grid >= 0).tolist()}
        self._frames: list[tuple[int, FRect]] = []  # each plot's layer, and its inside

    def prepare(self, gui: Gui, rect: FRect, scene: Scene) -> object:
        if gui.still:
            _ticker().result()
        gui.animating |= not _ticker().done
        return _ticker().done

    def _spot(self, frame: FRect, x: int, y: int) -> FRect:
        across, up, _ = self._grid.shape
        return FRect(
            frame.x + frame.w * x / across,
            frame.bottom - frame.h * (y + 1) / up,
            frame.w / across,
            frame.h / up,
        )

    def _spots(self, state: int | None) -> list[FRect]:
        x, y, layer = self._where.get(-1 if state is None else state, (0, 0, -1))
        return [self._spot(frame, x, y) for shown, frame in self._frames if shown == layer]

    def place(self, state: int) -> FRect | None:
        return next(iter(self._spots(state)), None)

    def step(self, scene: Scene, state: int, direction: tuple[int, int]) -> int:
        x, y, layer = self._where.get(state) or next(iter(self._where.values()))
        across, up, layers = self._grid.shape
        for _ in range(max(across, up * layers)):
            x, (layer, y) = (
                (x + direction[0]) % across,
                divmod((layer * up + y + direction[1]) % (up * layers), up),
            )
            if self._grid[x, y, layer] >= 0:
                return int(self._grid[x, y, layer])
        return state

    def animate(self, gui: Gui, rect: FRect, scene: Scene) -> None:
        canvas, pointing, (across, up, _) = gui.canvas, scene.pointing, self._grid.shape
        for index, (layer, frame) in enumerate(self._frames):
            control = Control(
                f"{scene.name} plot {index}", frame, partial(self._select, pointing), focusable=False
            )
            if gui.add(control) and gui.mouse is not None and frame.collidepoint(gui.mouse):
                x, y = (gui.mouse.x - frame.x) / frame.w * across, (frame.bottom - gui.mouse.y) / frame.h * up
                state = int(self._grid[min(int(x), across - 1), min(int(y), up - 1), layer])
                pointing.hovered = state if state >= 0 else None
        for spot in (*self._spots(pointing.state(self._problem)), *self._spots(pointing.hovered)):
            canvas.box(spot.inflate(3, 3), canvas.theme.gold, 2, 1.5)
        for actor in scene.pane.actors:
            for spot in self._spots(scene.state_of(actor)):
                if up == 1:
                    stand(canvas, Vector2(spot.midbottom), 7, actor)
                else:
                    canvas.box(spot.inflate(7, 7), INK, 5, 4.5)
                    canvas.box(spot.inflate(5, 5), WHITE, 4, 2.5)

    def _select(self, pointing: Pointing) -> None:
        if pointing.edit and pointing.hovered is not None:
            pointing.selected = Part(self._problem.state_name(pointing.hovered))

    def _frame(self, canvas: Canvas, rect: FRect, title: str, layer: int, lowest: bool) -> FRect:
        """Draws the title and the lower axis, and returns the inside."""
        theme, frame, values = canvas.theme, rect.copy(), self._ticks[0].tolist()
        take_left(frame, _LEFT)
        canvas.text(title, take_top(frame, _ABOVE).midleft, SMALL, weight="Semibold", width=frame.w)
        below = take_bottom(frame, _BELOW if lowest else 16)
        every = frame.w / len(values) > 17
        for value in values if every else _whole_numbers(values[0], values[-1], frame.w / 70):
            x = frame.x + (np.interp(value, values, range(len(values))) + 0.5) * frame.w / len(values)
            canvas.text(
                self._problem.axes[0].label(value), (x, below.y + 9), TINY, theme.muted, anchor="center"
            )
        if lowest:
            canvas.text(
                self._titles[0], (below.centerx, below.y + 24), TINY + 1, theme.muted, anchor="center"
            )
        self._frames.append((layer, frame))
        return frame


class Curves(Plots):
    """Over one number."""

    def paint(self, canvas: Canvas, rect: FRect, scene: Scene, reading: Reading) -> list[FRect]:
        self._frames, fill = [], reading.fill
        policy = reading.shows_policy or fill is None or fill.name == "q"
        places = rows(rect, policy + bool(fill), 4)
        if fill:
            title = "Value" if fill.name in ("values", "q") else fill.scale.label
            self._values(canvas, self._frame(canvas, places[0], title, 0, not policy), reading)
        if policy:
            title = "Greedy policy, with every tie" if reading.shows_policy else "Feasible actions"
            self._policy(canvas, self._frame(canvas, places[-1], title, 0, True), reading)
        return []

    def _xs(self, frame: FRect) -> Floats:
        return frame.x + (np.arange(len(self._grid)) + 0.5) * frame.w / len(self._grid)

    def _values(self, canvas: Canvas, frame: FRect, reading: Reading) -> None:
        theme, fill, states = canvas.theme, reading.fill, self._grid.ravel()
        assert fill
        numbers, shown, _ = fill.appraise(states)
        exact = (
            row_max(fill.exact[states]) if fill.exact is not None and fill.name == "values" else numbers[:0]
        )
        finite = np.concatenate(
            [numbers[shown], exact, [fill.scale.high] * (fill.name != "q" and bool(shown.any()))]
        )
        low, high = -finite_range(-finite)[1], finite_range(finite)[1]
        high += low == high
        ticks = _ticks(low, high, frame.h / 30)
        ends, heights = (ticks[0], ticks[-1]) if ticks else (low, high), (frame.bottom, frame.top + 4)
        for tick in ticks:
            text = count(tick, 1000) if tick >= 1000 else plain(float(f"{tick:.8g}"))
            _rule(canvas, frame, float(np.interp(tick, ends, heights)), text)
        xs, ys = self._xs(frame), np.interp(np.nan_to_num(numbers), ends, heights)
        if len(exact) and not fill.estimates.computed:
            canvas.curve(list(zip(xs, np.interp(exact, ends, heights), strict=True)), theme.good, 1)
            canvas.text(
                "thin line: exact", (frame.right, frame.y - _ABOVE / 2), TINY, theme.good, anchor="midright"
            )
        canvas.curve(list(zip(xs[shown], ys[shown], strict=True)), theme.accent, 2.2)

    def _policy(self, canvas: Canvas, frame: FRect, reading: Reading) -> None:
        states, names, fill = self._grid.ravel(), self._problem.actions, reading.fill
        numeric = all(map(is_whole, names))
        numbers = np.array([int(name) for name in names]) if numeric else np.arange(len(names))
        ends, heights = (numbers.min() - 0.5, numbers.max() + 0.5), (frame.bottom, frame.top + 2)
        ticks = _whole_numbers(numbers.min(), numbers.max(), frame.h / 24)
        for tick in ticks:
            _rule(
                canvas,
                frame,
                float(np.interp(tick, ends, heights)),
                plain(tick) if numeric else names[round(tick)],
            )
        if numeric:  # names explain themselves, and need the room
            canvas.upright(
                self._problem.action_title, (frame.x - 37, frame.centery), TINY + 1, canvas.theme.muted
            )
        xs, ys = self._xs(frame), np.interp(numbers, ends, heights)
        size = Vector2(frame.w / len(states), frame.h / (ends[1] - ends[0]))
        if fill and fill.name == "q" and not fill.estimates.stochastic:
            q = fill.estimates.q[states]
            shades = fill.scale.shades(q)
            x, y = np.argwhere(fill.estimates.learned(states) & np.isfinite(q))[: 4 * _MOST_PLACES].T
            cells = np.column_stack([xs[x] - size.x / 2, ys[y] - size.y / 2, np.tile(size[:], (len(x), 1))])
            canvas.fills(cells, [VALUES.colours[shade] for shade in shades[x, y].tolist()])
        colour = WHITE if fill and fill.name == "q" else canvas.theme.accent
        dotted = reading.greedy(states)
        if not (fill or reading.shows_policy):
            dotted, colour = self._problem.mdp.feasible[states], canvas.theme.muted
        x, y = np.argwhere(dotted)[: 4 * _MOST_PLACES].T
        dot = sprites.disc(max(canvas.px(2 * min(max(size.x * 0.34, 1.5), 5)), 1), colour)
        canvas.stamp([dot] * len(x), np.column_stack([xs[x], ys[y]]))


def _middles(rects: Floats) -> Floats:
    return rects[:, :2] + rects[:, 2:] / 2


def _rule(canvas: Canvas, frame: FRect, y: float, text: str) -> None:
    canvas.fill(FRect(frame.x, y, frame.w, max(1 / canvas.scale, 0.8)), canvas.theme.raised)
    canvas.text(text, (frame.x - 6, y), TINY, canvas.theme.muted, anchor="midright", width=_LEFT - 4)


class Maps(Plots):
    """Over two numbers, with a row of maps for each value of a third."""

    by_action = False

    def paint(self, canvas: Canvas, rect: FRect, scene: Scene, reading: Reading) -> list[FRect]:
        self._frames, figures, layers = [], [], self._grid.shape[2]
        kinds = ["policy"] * reading.shows_policy + ["value"] * bool(reading.fill or not reading.shows_policy)
        extra = _BELOW - 16
        for index, row in enumerate(rows(FRect(rect.x, rect.y, rect.w, rect.h - extra), layers, 2)):
            layer, lowest = layers - 1 - index, index == layers - 1
            row.h += extra * lowest
            for kind, place in zip(kinds, columns(row, len(kinds), 8), strict=True):
                named = (
                    reading.fill.scale.label if reading.fill and reading.fill.name != "values" else "Value"
                )
                title = named[0].upper() + named[1:] if kind == "value" else "Policy"
                if len(self._ticks) > 2:
                    title += f" · {self._problem.axes[2].heading(self._ticks[2][layer])}"
                frame = self._frame(canvas, place, title, layer, lowest)
                self._side_axis(canvas, frame)
                cells = np.argwhere(self._grid[:, :, layer] >= 0)
                size = np.divide(frame.size, self._grid.shape[:2])
                corners = frame.bottomleft + (cells * (1, -1) - (0, 1)) * size
                spots = np.column_stack([corners, np.tile(size, (len(cells), 1))])
                states = self._grid[cells[:, 0], cells[:, 1], layer]
                figures += (self._policy if kind == "policy" else self._values)(
                    canvas, spots, states, reading
                )
                if kind == "policy" and not index:
                    self._key(canvas, frame, canvas.measure(title, SMALL, "Semibold"))
        return figures

    def _side_axis(self, canvas: Canvas, frame: FRect) -> None:
        values, muted = self._ticks[1].tolist(), canvas.theme.muted
        for y in range(0, len(values), max(int(np.ceil(12 * len(values) / max(frame.h, 1))), 1)):
            at = frame.x - 5, self._spot(frame, 0, y).centery
            canvas.text(self._problem.axes[1].label(values[y]), at, TINY, muted, anchor="midright")
        canvas.upright(self._titles[1], (frame.x - 35, frame.centery), TINY + 1, muted)

    def _values(self, canvas: Canvas, spots: Floats, states: Ints, reading: Reading) -> list[FRect]:
        """`spots` has the x, y, width and height of each state's cell."""
        looks, (width, height) = reading.states(states), spots[:, 2:].max(axis=0, initial=0)
        canvas.fills(spots, [look.ground for look in looks])
        if (size := min(height * 0.85, width / 2.9, SMALL)) < 8.5:
            return []
        labels = [typeface.label(look.text, canvas.px(size), look.ink) for look in looks]
        fitting = [
            at for at, label in enumerate(labels) if looks[at].text and label.width < width * canvas.scale
        ]
        places = canvas.stamp([labels[at] for at in fitting], _middles(spots[fitting]))
        return [
            canvas.units(place).clip(spot)
            for place, spot in zip(places, spots[fitting].tolist(), strict=True)
        ]

    def _marks(self) -> list[str]:
        names = self._problem.actions
        initials = [name[:1].upper() for name in names]
        return initials if len(set(initials)) == len(names) and not all(map(is_whole, names)) else list(names)

    def _policy(self, canvas: Canvas, spots: Floats, states: Ints, reading: Reading) -> list[FRect]:
        """A tie is a stripe for each action."""
        greedy, marks = reading.greedy(states), self._marks()
        blank, (cell, action) = spots[~greedy.any(axis=1)], np.nonzero(greedy)
        canvas.fills(blank, [canvas.theme.floor] * len(blank))
        stripes, paints = spots[cell], list(map(self._colour, range(len(marks))))
        stripes[:, 2] /= greedy.sum(axis=1)[cell]
        stripes[:, 0] += stripes[:, 2] * (greedy.cumsum(axis=1)[cell, action] - 1)
        canvas.fills(stripes, [paints[each][0] for each in action.tolist()])
        roomy, labels = stripes[:, 2:].min(axis=1) >= 9, []
        for each, (width, height) in zip(action[roomy].tolist(), stripes[roomy, 2:].tolist(), strict=True):
            fitted = typeface.fitted(
                marks[each], canvas.px(min(height * 0.8, SMALL)), "Semibold", canvas.px(width)
            )
            labels.append(typeface.label(*fitted, paints[each][1], "Semibold"))
        canvas.stamp(labels, _middles(stripes[roomy]))
        return []

    def _colour(self, action: int) -> tuple[Colour, Colour]:
        if (actions := len(self._problem.actions)) <= len(_ACTION_COLOURS):
            return _ACTION_COLOURS[action], WHITE if action % 2 else INK
        shade = action * (len(VALUES.colours) - 1) // (actions - 1)
        return VALUES.colours[shade], VALUES.ink(shade)

    def _key(self, canvas: Canvas, frame: FRect, title: float) -> None:
        named = zip(self._marks(), self._problem.actions, strict=True)
        words = "   ".join(f"{mark}: {name}" for mark, name in named if mark != name)
        at = frame.right, frame.y - _ABOVE / 2
        if (room := frame.w - title - 10) > canvas.measure(words, TINY) / 2:
            canvas.text(words, at, TINY, canvas.theme.muted, anchor="midright", width=room)
