"""One way of showing an MDP, and the pieces that all of them draw."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from pygame import FRect, Surface, Vector2

from game.play.snapshot import Actor, Pane, Snapshot
from game.ui import sprites
from game.ui.canvas import Canvas
from game.ui.gui import Gui
from game.ui.theme import Colour
from game.ui.views.mdp.geometry import Points, unit
from game.ui.views.mdp.outcomes import Line
from game.ui.views.mdp.reading import Look, Reading
from game.ui.views.picker import Choose, Picker
from game.ui.views.view import Hands
from game.ui.walker import draw_walker
from game.ui.widgets.figures import size_to_fit
from game.worlds.finite.table.edits import Part
from game.worlds.finite.table.transitions import is_whole
from game.worlds.problem import Problem

LABEL, LABEL_PITCH = 13, 15


@dataclass
class Pointing:
    """Shared by the panes of a split view."""

    selected: Part | None = None  # by name, so that it outlasts an edit
    hovered: int | None = None
    edit: Callable[[Part, str], object] | None = (
        None  # in the editor: change its "name", "chance" or "reward"
    )

    def state(self, problem: Problem) -> int | None:
        return problem.state_numbers.get(self.selected.state) if self.selected else None


@dataclass(frozen=True)
class Scene:
    """What a board draws from, in one frame."""

    name: str
    problem: Problem
    snapshot: Snapshot
    pane: Pane
    hands: Hands | None
    choose: Choose | None
    picker: Picker
    pointing: Pointing

    def state_of(self, actor: Actor) -> int:
        return self.problem.state_of(actor.pose)

    @property
    def present(self) -> int | None:
        """Where the person is, or else the agent."""
        return self.state_of(self.pane.actors[-1]) if self.pane.actors else None


class Board(ABC):
    by_action = True  # it can colour each action

    def prepare(self, gui: Gui, rect: FRect, scene: Scene) -> object:
        """Returns whatever, besides the numbers, `paint` depends on."""
        return None

    @abstractmethod
    def paint(self, canvas: Canvas, rect: FRect, scene: Scene, reading: Reading) -> list[FRect]:
        """What stands still. Returns where there are numbers, which nothing may cover."""

    @abstractmethod
    def animate(self, gui: Gui, rect: FRect, scene: Scene) -> None:
        """What moves, and the controls."""

    def place(self, state: int) -> FRect | None:
        """Where a state is, if its card is worth showing."""
        return None

    def step(self, scene: Scene, state: int, direction: tuple[int, int]) -> int:
        """The state that the keyboard's cursor goes to."""
        return min(max(state + direction[0] - direction[1], 0), scene.problem.mdp.states - 1)


def xy(point: complex) -> Vector2:
    return Vector2(point.real, point.imag)


def stand(canvas: Canvas, at: Vector2, radius: float, actor: Actor, gaze: complex = 1) -> None:
    draw_walker(canvas, at, radius, actor.role, xy(unit(gaze)), actor.feeling or "calm")


def draw_curve(canvas: Canvas, points: Points, colour: Colour, width: float, head: float = 0) -> None:
    """With an arrowhead of that length."""
    points = points * canvas.scale
    margin = (head + width) * canvas.scale + 2
    corner = complex(int(points.real.min() - margin), int(points.imag.min() - margin))
    shape = tuple((points - corner).round(1).tolist())
    sprite = _curve(shape, colour, width * canvas.scale, head * canvas.scale, margin)
    canvas.surface.blit(sprite, (corner.real, corner.imag))


@lru_cache(maxsize=160)
def _curve(shape: tuple[complex, ...], colour: Colour, width: float, head: float, margin: float) -> Surface:
    def listed(points: Sequence[complex]) -> str:
        return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)

    paint, tip, line, body = sprites.hex_of(colour), shape[-1], list(shape), ""
    if head:
        line = [point for point in shape if abs(point - tip) > head] or [shape[0]]
        way = complex(unit(tip - line[-1])) * head
        line.append(tip - 0.8 * way)
        corners = [tip, tip - way * (1 + 0.42j), tip - way * 0.85, tip - way * (1 - 0.42j)]
        body = f'<polygon points="{listed(corners)}" fill="{paint}"/>'
    body += f'<polyline points="{listed(line)}" fill="none" stroke="{paint}" stroke-width="{width:.2f}"/>'
    return sprites.svg(body, int(np.real(shape).max() + margin), int(np.imag(shape).max() + margin))


def _lettered(canvas: Canvas, letter: str, name: str, size: float, room: float) -> str:
    """A name that is a number would look like the value under it."""
    longer = f"{letter} = {name}"
    return longer if is_whole(name) and canvas.measure(longer, size, "Bold") <= room else name


def _legible(zoom: float) -> float:
    """In a small diagram, words shrink less than their shapes, which have room to spare."""
    return max(zoom, min(1.3 * zoom, 1.05))


def draw_state(
    canvas: Canvas, rect: FRect, name: str, look: Look, terminal: bool, zoom: float
) -> list[FRect]:
    theme, middle = canvas.theme, Vector2(rect.center)
    if terminal:
        canvas.box(rect, theme.raised, 4 * zoom)
        canvas.box(rect, theme.muted, 4 * zoom, 1.5)
    else:
        canvas.disc(middle, rect.w / 2, look.ground)
        canvas.disc(middle, rect.w / 2, theme.text, 1.6)
    if look.text:
        name = _lettered(canvas, "s", name, 15 * zoom, rect.w * 0.8)
    size = max(size_to_fit(canvas, name, 15 * _legible(zoom), rect.w * 0.8, "Semibold"), 11 * zoom)
    lines: Sequence[str] = (name,)
    for smaller in (14, 13, 12, 11, 10) if size < 13 * zoom and " " in name else ():
        if len(wrapped := canvas.wrap(name, rect.w * 0.84, smaller * zoom, "Semibold")) <= 2:
            lines, size = wrapped, smaller * zoom
            break
    pitch, written = Vector2(0, 17 * (_legible(zoom) if len(lines) == 1 else zoom)), []
    at = middle - pitch * (len(lines) + bool(look.text) - 1) / 2
    for line in lines:
        written.append(canvas.text(line, at, size, look.ink, "Semibold", "center", rect.w * 0.86))
        at += pitch
    if look.text:
        size = size_to_fit(canvas, look.text, pitch.y * 15 / 17, rect.w * 0.7)
        written.append(canvas.text(look.text, at, size, look.ink, "", "center"))
    return [place.inflate(0, -0.3 * place.h) for place in written]


def draw_action(canvas: Canvas, rect: FRect, name: str, look: Look, greedy: bool, zoom: float) -> None:
    """On two lines, if there is room."""
    theme, size, pad = canvas.theme, 13.5 * zoom, 7 * zoom
    canvas.box(rect, look.ground, 8 * zoom)
    canvas.box(rect, theme.accent if greedy else theme.line, 8 * zoom, 2.6 * zoom if greedy else 1)
    name_at, number_at, anchors, room = (
        Vector2(rect.center),
        Vector2(rect.center),
        ("center", "center"),
        rect.w - pad,
    )
    if look.text and rect.h > 30 * zoom:
        name_at.y, number_at.y = rect.centery - 8 * zoom, rect.centery + 7.5 * zoom
        name = _lettered(canvas, "a", name, size, room)
    elif look.text:
        name_at.x, number_at.x, anchors = rect.x + pad, rect.right - pad, ("midleft", "midright")
        room -= canvas.measure(look.text, size, "Bold") + pad + 2
    else:
        size = max(size_to_fit(canvas, name, 13.5 * _legible(zoom), room, "Bold"), size)
    canvas.text(name, name_at, size, look.ink, "Bold" if greedy else "", anchors[0], room)
    fitting = size_to_fit(canvas, look.text, size, rect.w - pad, "Bold")
    canvas.text(look.text, number_at, fitting, look.ink, "Bold" if greedy else "", anchors[1])


def draw_label(canvas: Canvas, at: Vector2, lines: Sequence[Line], zoom: float) -> list[tuple[str, FRect]]:
    """Returns where each "chance" and "reward" is."""
    theme, size, pieces = canvas.theme, LABEL * zoom, []
    for index, line in enumerate(lines):
        chance = line.chance + ", " * all(line)
        widths = (
            canvas.measure(chance, size) * bool(chance),
            canvas.measure(line.reward, size, "Semibold") * bool(line.reward),
        )
        rect = FRect(0, 0, sum(widths), LABEL_PITCH * zoom)
        rect.center = at.x, at.y + (index - (len(lines) - 1) / 2) * rect.h
        canvas.box(rect.inflate(5 * zoom, 0), theme.panel, 4)
        join = rect.x + widths[0], rect.centery  # where they meet in any font
        if chance:
            pieces.append(("chance", canvas.text(chance, join, size, anchor="midright")))
        if line.reward:
            colour = theme.bad if line.reward[0] == "−" else theme.gold
            pieces.append(("reward", canvas.text(line.reward, join, size, colour, "Semibold")))
    return pieces
