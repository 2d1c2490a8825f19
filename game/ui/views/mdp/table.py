"""A table of all states, beside the neighbourhood of one. Only the rows on show are ever read."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from pygame import FRect

from game.play.jobs import Job
from game.ui.canvas import Canvas
from game.ui.gui import Control, Gui, Pointer
from game.ui.keys import Press
from game.ui.layout import inset, take_left, take_right, take_top
from game.ui.theme import CONTROL_RADIUS, SMALL, TINY
from game.ui.views.mdp.board import Board, Scene
from game.ui.views.mdp.nearby import Nearby
from game.ui.views.mdp.reading import Reading
from game.ui.widgets.text_field import TextField
from game.worlds.finite.table.edits import Part
from game.worlds.problem import Problem

_ROW, _FIELD, _WIDTH, _WIDE_ENOUGH = 23, 38, 300, 640


def matching(problem: Problem, text: str, job: Job[list[int]]) -> list[int]:
    """The states whose names hold the text, whatever its case. An exact match comes first."""
    wanted, found = text.casefold(), list[int]()
    for state in range(problem.mdp.states):
        if not state % 1000:
            job.report()
        if wanted in (name := problem.state_name(state).casefold()):
            found.insert(0 if name == wanted else len(found), state)
    return found


class Table(Board):
    def __init__(self) -> None:
        self._nearby, self._field = Nearby(), TextField("", 200)
        self._searched: tuple[Problem, str] | None = None
        self._job: Job[list[int]] | None = None
        self._found: Sequence[int] = ()
        self._top, self._room = 0, 1
        self._left = self._side = FRect()

    @property
    def scrolled(self) -> tuple[str, int]:
        """What is being looked for, and the first row on show."""
        return self._field.text, self._top

    def scroll_to(self, problem: Problem, search: str, top: int) -> None:
        text = search.strip()
        self._field, self._searched, self._top = TextField(search, 200, selected=False), (problem, text), top
        self._found, self._job = range(problem.mdp.states), None
        if text:
            self._found, self._job = (), Job(partial(matching, problem, text))

    def prepare(self, gui: Gui, rect: FRect, scene: Scene) -> object:
        self._left, problem, text = rect.copy(), scene.problem, self._field.text.strip()
        listed = rect.w >= _WIDE_ENOUGH and not scene.snapshot.scoreboard
        self._side = take_right(self._left, _WIDTH, 14) if listed else FRect()
        self._room = max(int((self._side.h - _FIELD - 24) // _ROW), 1)
        if (problem, text) != self._searched:
            if self._job:
                self._job.cancel()
            self._job = Job(partial(matching, problem, text)) if text else None
            self._searched, self._found, self._top = (
                (problem, text),
                () if text else range(problem.mdp.states),
                0,
            )
        if self._job and self._job.done:
            self._found, self._job = self._job.result(), None
        gui.animating |= self._job is not None
        if not self._job:
            self._top = max(min(self._top, len(self._found) - self._room), 0)
        return self._nearby.prepare(gui, self._left, scene), self._top, text, bool(self._job)

    def _rows(self) -> list[tuple[int, FRect]]:
        side, shown = self._side, self._found[self._top : self._top + self._room] if self._side else ()
        return [
            (state, FRect(side.x, side.y + _FIELD + 24 + k * _ROW, side.w - 12, _ROW))
            for k, state in enumerate(shown)
        ]

    def paint(self, canvas: Canvas, rect: FRect, scene: Scene, reading: Reading) -> list[FRect]:
        theme, problem, rows = canvas.theme, scene.problem, self._rows()
        states = np.array([state for state, _ in rows], np.intp)
        if self._side:
            y, x, total = self._side.y + _FIELD + 13, self._side.x + 6, len(self._found)
            heads = "Searching…" if self._job else f"{total:,} state{'s' * (total != 1)}"
            number = (
                "" if not reading.fill else "V(s)" if reading.fill.name == "q" else reading.fill.scale.label
            )
            for text, left in ((heads, 0), (number, 132), ("Greedy" * reading.shows_policy, 194)):
                canvas.text(text, (x + left, y), TINY, theme.muted)
        for (state, row), look, greedy in zip(
            rows, reading.states(states), reading.greedy(states), strict=True
        ):
            row, best = inset(row, 6, 1.5), np.flatnonzero(greedy).tolist()
            canvas.text(problem.state_name(state), take_left(row, 122, 4).midleft, SMALL, width=122)
            value = take_left(row, 60, 8)
            if look.text:
                canvas.box(value, look.ground, 5)
                canvas.text(look.text, value.center, SMALL - 1, look.ink, anchor="center")
            words = (
                f"{len(best)} tied"
                if len(best) > 2
                else ", ".join(problem.action_name(state, each) for each in best)
            )
            canvas.text(
                words if problem.standing[state] else "terminal", row.midleft, SMALL - 1, width=row.w + 4
            )
        return self._nearby.paint(canvas, self._left, scene, reading)

    def place(self, state: int) -> FRect | None:
        return self._nearby.place(state)

    def animate(self, gui: Gui, rect: FRect, scene: Scene) -> None:
        canvas, theme, side = gui.canvas, gui.canvas.theme, self._side.copy()
        self._nearby.animate(gui, self._left, scene)
        if not side:
            return
        self._search_box(gui, take_top(side, _FIELD, 24), scene)
        gui.add(Control(f"{scene.name} table", side, wheel=self._wheel, focusable=False))
        for state, row in self._rows():
            hovered = gui.add(
                Control(f"{scene.name} row {state}", row, partial(_show, scene, state), focusable=False)
            )
            if hovered or state == scene.pointing.state(scene.problem):
                canvas.box(row, theme.line if hovered else theme.gold, 6, 1.5)
        if len(self._found) > self._room:
            track = take_right(side, 10)
            gui.add(Control(f"{scene.name} bar", track, pointer=partial(self._drag, track), focusable=False))
            share = self._top / (len(self._found) - self._room)
            canvas.box(FRect(track.x + 3, track.y + share * (track.h - 28), 4, 28), theme.muted, 2)

    def _search_box(self, gui: Gui, rect: FRect, scene: Scene) -> None:
        canvas, name = gui.canvas, f"{scene.name} find"
        if gui.still:
            return
        if gui.focus == name:
            self._field.draw(gui, rect)
        else:
            canvas.box(rect, canvas.theme.background, CONTROL_RADIUS)
            words, colour = (
                (self._field.text, None)
                if self._field.text
                else ("Find a state (Ctrl+F)", canvas.theme.muted)
            )
            canvas.text(words, (rect.x + 11, rect.centery), colour=colour, width=rect.w - 22)
        focus = partial(setattr, gui, "focus", name)
        gui.add(Control(name, rect, focus, key=partial(self._key, gui, scene), text=self._field.insert))

    def _key(self, gui: Gui, scene: Scene, press: Press) -> bool:
        """Up and down go through what was found."""
        shown = [state for state, _ in self._rows()]
        now, moves = (
            scene.pointing.state(scene.problem),
            {"up": -1, "down": 1, "pageup": -self._room, "pagedown": self._room},
        )
        if press.chord in (*moves, "enter") and shown:
            place = self._top + (shown.index(now) + moves.get(press.chord, 0) if now in shown else 0)
            place = min(max(place, 0), len(self._found) - 1)
            self._top = min(max(self._top, place - self._room + 1), place)
            _show(scene, self._found[place])
        if press.chord in ("enter", "escape"):
            gui.focus = None
        return press.chord in (*moves, "enter", "escape") or self._field.key(press)

    def _wheel(self, clicks: float) -> None:
        self._top -= round(3 * clicks)

    def _drag(self, track: FRect, pointer: Pointer) -> None:
        self._top = round((pointer.at.y - track.y) / track.h * len(self._found) - self._room / 2)


def _show(scene: Scene, state: int) -> None:
    scene.pointing.selected = Part(scene.problem.state_name(state))
