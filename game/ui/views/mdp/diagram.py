"""A small MDP as the textbook draws it."""

from functools import partial

import numpy as np
from pygame import FRect, Vector2

from game.play.jobs import Job
from game.play.slides.slide import Arrangement
from game.play.snapshot import Actor
from game.ui.canvas import Canvas
from game.ui.gui import Control, Gui, Pointer
from game.ui.numbers import brief
from game.ui.theme import TINY, mix
from game.ui.views.mdp.board import (
    LABEL,
    Board,
    Scene,
    draw_action,
    draw_curve,
    draw_label,
    draw_state,
    stand,
    xy,
)
from game.ui.views.mdp.figure import Action, actions_of, spec_of, start_labels, state_places
from game.ui.views.mdp.geometry import Points
from game.ui.views.mdp.layout import START_ARROW, Layout, Spec, first_zoom, laid_out, sketched
from game.ui.views.mdp.reading import Reading
from game.worlds.finite.table.edits import Part
from game.worlds.finite.table.level import TableLevel

_KEY = 18  # the height of the line that explains the shapes
_TRAVEL_SECONDS = 0.7
_PERCHES = -1j * np.exp(1j * np.radians([0, 25, -25, 50, -50, 75, -75]))  # from the top of a state
_CLEAR = 19  # of the agent's middle
_DRAG = 4  # units that make a click a drag


class Diagram(Board):
    """A new layout is searched for in a job. Meanwhile, and during a drag, each action keeps its shift."""

    spec: Spec
    layout: Layout

    def __init__(self) -> None:
        self.actions: list[Action] = []
        self.parts: dict[Part, FRect] = {}
        self.opens_with: Arrangement | None = None  # a slide's, so that it does not begin as a sketch
        self._made_from: object = None
        self._job: Job[Layout] | None = None
        self._settled = False
        self._shifts: dict[tuple[str, str], complex] = {}
        self._corner = 0j
        self._paths: list[list[Points]] = []
        self._tips: Points = np.empty(0, complex)
        self._pieces: list[tuple[Part, str, FRect]] = []
        self._moved: dict[int, tuple[int, float]] = {}  # each actor's last serial, and when it was first seen
        self._grabbed: tuple[Vector2, complex] | None = None
        self._dragged = False

    def prepare(self, gui: Gui, rect: FRect, scene: Scene) -> object:
        problem, level, editing = scene.problem, scene.snapshot.level, scene.pointing.edit is not None
        made_from = problem, getattr(level, "positions", None), tuple(rect), gui.canvas.scale, editing
        if made_from != self._made_from:
            self.actions, self._corner = actions_of(problem, editing), complex(rect.x, rect.y)
            board = complex(max(rect.w, 60), max(rect.h - _KEY, 60))
            spec = spec_of(
                gui.canvas, problem, self.actions, state_places(problem, level, self.actions), board
            )
            zoom = self.layout.zoom if self._made_from and board == self.spec.board else first_zoom(spec)
            shifts = np.array([self._shifts.get(name, 0j) for name in self._names(scene)])
            if not self._made_from and (kept := self.opens_with) and len(kept.shifts) == len(shifts):
                zoom, shifts = zoom * kept.shrink, np.array([complex(*shift) for shift in kept.shifts])
            self._made_from, self.spec, self._settled = made_from, spec, False
            self._take(scene, sketched(spec, zoom, shifts))
            if self._job:
                self._job.cancel()
                self._job = None
        if not (self._settled or self._job or gui.dragging):
            spec = self.spec
            self._job = Job(lambda job: laid_out(spec, job.report))
        if self._job and (self._job.done or gui.still):
            self._take(scene, self._job.result())
            self._job, self._settled = None, True
        gui.animating |= self._job is not None
        return made_from, self._settled

    @property
    def arrangement(self) -> Arrangement | None:
        if not self._made_from:
            return self.opens_with
        shifts = tuple((shift.real, shift.imag) for shift in self.layout.shifts.tolist())
        return Arrangement(self.layout.zoom / first_zoom(self.spec), shifts)

    def _names(self, scene: Scene) -> list[tuple[str, str]]:
        return [(scene.problem.state_name(action.state), action.name) for action in self.actions]

    def _take(self, scene: Scene, layout: Layout) -> None:
        self.layout, name = layout, scene.problem.state_name
        self._shifts = dict(zip(self._names(scene), layout.shifts.tolist(), strict=True))
        self.parts = {Part(name(state)): self._state_rect(state) for state in range(len(layout.states))}
        self._paths = []
        for index, (action, spec) in enumerate(zip(self.actions, self.spec.actions, strict=True)):
            self.parts[Part(name(action.state), action.name)] = self._rect(layout.actions[index], spec.half)
            stem, *onward = layout.curves[index]
            self._paths.append([self._at(stem)])
            for arrow, curve, at, half in zip(
                action.arrows, onward, layout.labels[index], spec.labels, strict=True
            ):
                self._paths[-1].append(self._at(self._cut(curve, arrow.next_state, scene)))
                if half:
                    self.parts[Part(name(action.state), action.name, name(arrow.next_state))] = self._rect(
                        at, half
                    )
        starts = zip(self.spec.starts, layout.starts, strict=True)
        entries = [layout.states[state] + way * self.spec.radii[state] for (state, _), (way, _) in starts]
        self._tips = np.append(
            self._at(np.array(entries)), [path[-1] for paths in self._paths for path in paths[1:]]
        )

    def _at(self, points: Points) -> Points:
        return self._corner + points * self.layout.zoom

    def _rect(self, centre: complex, half: complex) -> FRect:
        zoom = self.layout.zoom
        return FRect(xy(self._corner + (centre - half) * zoom), xy(2 * half * zoom))

    def _state_rect(self, state: int) -> FRect:
        return self._rect(self.layout.states[state], self.spec.radii[state] * (1 + 1j))

    def _cut(self, curve: Points, state: int, scene: Scene) -> Points:
        """At the edge of the state that it leads to."""
        apart = curve - self.layout.states[state]
        far = abs(apart) if scene.problem.standing[state] else np.maximum(abs(apart.real), abs(apart.imag))
        far -= self.spec.radii[state] + 1.5
        if not (far > 0).any():
            return curve
        last = np.flatnonzero(far > 0)[-1]
        edge = curve[last] + (curve[last + 1] - curve[last]) * far[last] / (far[last] - far[last + 1])
        return np.append(curve[: last + 1], edge)

    def place(self, state: int) -> FRect:
        return self._state_rect(state)

    def step(self, scene: Scene, state: int, direction: tuple[int, int]) -> int:
        found = self.toward(Part(scene.problem.state_name(state)), direction, states_only=True)
        return scene.problem.state_numbers[found.state]

    def toward(self, part: Part, direction: tuple[int, int], states_only: bool = False) -> Part:
        """The nearest part that lies that way."""
        origin, way = Vector2(self.parts.get(part, FRect()).center), Vector2(direction[0], -direction[1])
        spans = {
            other: rect.center - origin
            for other, rect in self.parts.items()
            if not (states_only and other.action)
        }
        costs = {
            other: span.dot(way) + 2 * abs(span.cross(way))
            for other, span in spans.items()
            if span.dot(way) > 1
        }
        return min(costs, key=costs.__getitem__, default=part)

    def paint(self, canvas: Canvas, rect: FRect, scene: Scene, reading: Reading) -> list[FRect]:
        theme, zoom, problem = canvas.theme, self.layout.zoom, scene.problem
        states, name = np.arange(problem.mdp.states), problem.state_name
        greedy, plain = reading.greedy(states), mix(theme.panel, theme.muted, 0.8)
        bold = [bool(greedy[action.state, action.number]) for action in self.actions]
        for best, paths in sorted(zip(bold, self._paths, strict=True), key=lambda each: each[0]):
            colour, width, head = (theme.accent, 2.8, 12) if best else (plain, 1.4, 9.5)
            for index, path in enumerate(paths):
                draw_curve(canvas, path, colour, width * zoom, head * zoom * bool(index))
        for (state, text), (way, at) in zip(start_labels(problem).items(), self.layout.starts, strict=True):
            shaft = self.layout.states[state] + way * (self.spec.radii[state] + np.array([START_ARROW, 2]))
            draw_curve(canvas, self._at(shaft), theme.good, 2 * zoom, 10 * zoom)
            canvas.text(text, self._rect(at, 0).center, LABEL * zoom, theme.good, "Semibold", "center")
        figures, self._pieces = [], []
        for state, look in enumerate(reading.states(states)):
            figures += draw_state(
                canvas, self._state_rect(state), name(state), look, not problem.standing[state], zoom
            )
        for action, best in zip(self.actions, bold, strict=True):
            box = self.parts[Part(name(action.state), action.name)]
            draw_action(
                canvas, box, action.name, reading.actions(action.state, [action.number])[0], best, zoom
            )
            figures.append(box.inflate(-4, -4))
            for arrow in action.arrows:
                part = Part(name(action.state), action.name, name(arrow.next_state))
                if place := self.parts.get(part):
                    self._pieces += [
                        (part, *piece)
                        for piece in draw_label(canvas, Vector2(place.center), arrow.lines, zoom)
                    ]
                    figures.append(place)
        if scene.pane is scene.snapshot.panes[0]:
            foot = rect.centerx, rect.bottom - 6
            canvas.text(_key(scene, reading), foot, TINY, theme.muted, "", "center", rect.w)
        return figures

    def animate(self, gui: Gui, rect: FRect, scene: Scene) -> None:
        canvas, problem, pointing, zoom = gui.canvas, scene.problem, scene.pointing, self.layout.zoom
        lit = {pointing.selected}
        for state in range(problem.mdp.states):
            control = Control(f"{scene.name} state {state}", self._state_rect(state), focusable=False)
            control.pointer = partial(self._drag, gui, scene, state)
            if gui.add(control):
                pointing.hovered = state
        for index, (part, what, place) in enumerate(self._pieces if pointing.edit else ()):
            if gui.add(
                Control(
                    f"{scene.name} number {index}", place, partial(_edit, scene, part, what), focusable=False
                )
            ):
                lit.add(part)
        for action, name in zip(self.actions, self._names(scene), strict=True):
            part = Part(*name)
            if pointing.edit:
                gui.add(
                    Control(
                        f"{scene.name} {name}",
                        self.parts[part],
                        partial(_select, scene, part),
                        focusable=False,
                    )
                )
            elif scene.choose and action.state == scene.present:
                taken = scene.picker.target(gui, self.parts[part], action.number, scene.choose)
                lit |= {part} if taken else set()
        for part in filter(lit.__contains__, self.parts):
            place = self.parts[part].inflate(9, 9)
            circle = not part.action and problem.standing[problem.state_numbers[part.state]]
            canvas.box(place, canvas.theme.gold, place.w / 2 if circle else 11 * zoom, 2.5)
        for index, actor in enumerate(scene.pane.actors):
            at, gaze = self._position(gui, scene, index, actor)
            stand(canvas, xy(at), max(11 * zoom, 6), actor, gaze)
        for trail in scene.pane.trails:
            for (cell, number), cost in trail.costs().items():
                state = problem.state_of(cell)
                box = self.parts[Part(problem.state_name(state), problem.action_name(state, number))]
                _draw_mistake(canvas, box, cost, list(self.parts.values()), zoom)

    def _position(self, gui: Gui, scene: Scene, index: int, actor: Actor) -> tuple[complex, complex]:
        """It stands on its state, clear of arrowheads, and travels through its action to the outcome."""

        def perch(state: int) -> complex:
            aside = (index - (len(scene.pane.actors) - 1) / 2) * 0.8
            spots = self._at(
                self.layout.states[state] + _PERCHES * np.exp(1j * aside) * (self.spec.radii[state] + 4)
            )
            clear = abs(spots[:, None] - self._tips).min(axis=1, initial=_CLEAR * self.layout.zoom)
            return complex(spots[clear.argmax()])

        move, pace, here = actor.move, scene.snapshot.pace, scene.state_of(actor)
        if self._moved.get(index, (None,))[0] != actor.serial:
            self._moved[index] = actor.serial, gui.now
        progress = (gui.now - self._moved[index][1]) / min(max(0.85 * pace, 1e-3), _TRAVEL_SECONDS)
        if move and pace and 0 <= progress < 1 and move.next_state == actor.pose:
            taken = scene.problem.state_of(move.state), move.action, here
            for action, paths in zip(self.actions, self._paths, strict=True):
                for arrow, path in zip(action.arrows, paths[1:], strict=True):
                    if (action.state, action.number, arrow.next_state) == taken:
                        gui.animating, home = True, self._state_rect(action.state)
                        out = paths[0][abs(paths[0] - paths[0][0]) > home.w / 2]
                        route = np.concatenate([[perch(action.state)], out, path, [perch(here)]])
                        along = np.append(0, abs(np.diff(route)).cumsum())
                        at, ahead = np.interp(along[-1] * progress + np.array([0, 1]), along, route)
                        return complex(at), complex(ahead - at)
        return perch(here), 1

    def _drag(self, gui: Gui, scene: Scene, state: int, pointer: Pointer) -> None:
        if pointer.phase == "down":
            self._grabbed, self._dragged = (Vector2(pointer.at), self.spec.places[state]), False
        elif self._grabbed and (self._dragged or pointer.at.distance_to(self._grabbed[0]) > _DRAG):
            moved, board, self._dragged = pointer.at - self._grabbed[0], self.spec.board, True
            self.move(
                scene,
                state,
                self._grabbed[1] + complex(moved.x / board.real, moved.y / board.imag),
                gui.stroke,
            )
        elif pointer.phase == "up" and scene.pointing.edit:
            _select(scene, Part(scene.problem.state_name(state)))

    def positions(self) -> dict[str, tuple[float, float]]:
        """Of all states as they are on show, so that an edit moves none."""
        pairs = zip(self.parts, self.spec.places, strict=False)  # the states come first
        return {part.state: (round(place.real, 3), round(place.imag, 3)) for part, place in pairs}

    def move(self, scene: Scene, state: int, place: complex, stroke: object) -> None:
        if (
            scene.hands
            and isinstance(level := scene.hands.level, TableLevel)
            and state < len(self.spec.radii)
        ):
            reach, board = self.spec.radii[state] * self.layout.zoom + 4, self.spec.board
            x, y = (
                round(min(max(share, reach / size), 1 - reach / size), 3)
                for share, size in ((place.real, board.real), (place.imag, board.imag))
            )
            positions = self.positions() | {scene.problem.state_name(state): (x, y)}
            scene.hands.edit(level.replace(positions=positions), "moving a state", stroke)


def _draw_mistake(canvas: Canvas, action: FRect, cost: float, parts: list[FRect], zoom: float) -> None:
    """Its tag goes on whichever side of the action is clear."""
    theme, text = canvas.theme, f"cost {brief(cost)}"
    tag = FRect(0, 0, canvas.measure(text, TINY, "Bold") + 12, 17)
    ring = action.inflate(9, 9)
    sides = (
        tag.move_to(midbottom=ring.midtop),
        tag.move_to(midtop=ring.midbottom),
        tag.move_to(midleft=ring.midright),
        tag.move_to(midright=ring.midleft),
    )
    tag = min(sides, key=lambda side: len(side.collidelistall(parts)))
    canvas.box(ring, theme.bad, 11 * zoom, 2.5)
    canvas.box(tag, theme.bad, 8)
    canvas.text(text, tag.center, TINY, theme.panel, "Bold", "center")


def _select(scene: Scene, part: Part) -> None:
    """A second click renames."""
    if scene.pointing.selected == part:
        _edit(scene, part, "name")
    scene.pointing.selected = part


def _edit(scene: Scene, part: Part, what: str) -> None:
    scene.pointing.selected = part
    if scene.pointing.edit:
        scene.pointing.edit(part, what)


def _key(scene: Scene, reading: Reading) -> str:
    number, problem = reading.action_number, scene.problem
    words = [
        "Circle: state",
        *["Square: terminal state"] * (not problem.standing.all()),
        "Box: action" + f" and its {number}" * bool(number) + ", bold if greedy" * reading.shows_policy,
        "Arrow: chance, reward",
        *["Episodes start in any circle"] * (not start_labels(problem)),
    ]
    return "   ·   ".join(words)
