"""One state of a large MDP, with its actions and where they lead."""

from functools import partial

import numpy as np
from pygame import FRect, Vector2

from game.ui.canvas import Canvas
from game.ui.gui import Control, Gui
from game.ui.layout import take_bottom, take_left
from game.ui.theme import SMALL, TINY, mix
from game.ui.views.mdp.board import Board, Scene, draw_action, draw_curve, draw_label, draw_state, stand
from game.ui.views.mdp.geometry import bezier
from game.ui.views.mdp.outcomes import arrows_of
from game.ui.views.mdp.reading import Reading
from game.ui.widgets.buttons import button
from game.worlds.finite.table.edits import Part

_ROW, _STATE, _ACTION, _OUTCOME = 44, 76, 78, 84
_ROOMY = 700  # wide, with no table beside it
_READING_SECONDS = 0.6  # for which a state stays on show, when steps are too quick to follow


class Nearby(Board):
    def __init__(self) -> None:
        self._state, self._since = 0, -np.inf
        self._first: int | None = None  # of the actions on show, if the user has turned to others
        self._listed: list[int] = []
        self._boxes: list[FRect] = []
        self._outcomes: list[tuple[int, FRect]] = []
        self._home = FRect()

    def prepare(self, gui: Gui, rect: FRect, scene: Scene) -> object:
        problem, pinned = scene.problem, scene.pointing.state(scene.problem)
        pinned = None if scene.snapshot.steered else pinned
        state = next(each for each in (pinned, scene.present, int(problem.starts[0])) if each is not None)
        due = pinned is not None or scene.snapshot.pace or not 0 <= gui.now - self._since < _READING_SECONDS
        if state != self._state and (due or self._state >= problem.mdp.states):
            self._state, self._since, self._first = state, gui.now, None
        actions, room = problem.feasible_actions(self._state), max(int((rect.h - 30) // _ROW), 1)
        estimates, marked = scene.pane.estimates, scene.picker.marked
        if marked is not None and marked in actions and scene.choose:
            first = actions.index(marked) - room // 2
        elif self._first is None and estimates and actions and "policy" in scene.snapshot.overlays:
            first = int(estimates.q[self._state, actions].argmax()) - room // 2
        else:
            first = self._first or 0
        first = max(min(first, len(actions) - room), 0)
        self._listed = actions[first : first + room]
        return self._state, first

    def paint(self, canvas: Canvas, rect: FRect, scene: Scene, reading: Reading) -> list[FRect]:
        theme, problem, state, area = canvas.theme, scene.problem, self._state, rect.copy()
        foot, here = take_bottom(area, 30), np.array([state])
        zoom = 1.5 if area.w > _ROOMY else 1.0
        self._home = home = FRect(area.x + 2, area.centery - _STATE * zoom / 2, _STATE * zoom, _STATE * zoom)
        take_left(area, (_STATE + 36) * zoom)
        pitch, greedy = min(area.h / max(len(self._listed), 1), 110), reading.greedy(here)[0]
        self._boxes, self._outcomes = [], []
        for index, (action, look) in enumerate(
            zip(self._listed, reading.actions(state, self._listed), strict=True)
        ):
            y = area.centery + (index - (len(self._listed) - 1) / 2) * pitch
            box, start, end = FRect(area.x, y - 19, _ACTION, 38), complex(*home.center), complex(area.x, y)
            colour, width = (
                (theme.accent, 2.8) if greedy[action] else (mix(theme.panel, theme.muted, 0.8), 1.4)
            )
            draw_curve(canvas, bezier(start, start + 55, end - 30, end, 17), colour, width)
            draw_curve(canvas, end + _ACTION + np.array([0, 20]), colour, width, 9.5)
            draw_action(canvas, box, problem.action_name(state, action), look, greedy[action], 1)
            self._boxes.append(box)
            self._paint_outcomes(
                canvas, FRect(box.right + 22, y - 19, area.right - box.right - 22, 38), reading, action
            )
        name, terminal = problem.state_name(state), not problem.standing[state]
        total = len(problem.feasible_actions(state))
        words = f"State {name}: " + ("terminal" if terminal else f"{total:,} action{'s' * (total > 1)}")
        words += f", {len(self._listed)} shown" * (total > len(self._listed))
        canvas.text(words, foot.midleft, SMALL, theme.muted, width=foot.w - 210)
        return draw_state(canvas, home, name, reading.states(here)[0], terminal, zoom)

    def _paint_outcomes(self, canvas: Canvas, row: FRect, reading: Reading, action: int) -> None:
        """The likeliest that fit."""
        problem, theme = reading.problem, canvas.theme
        arrows = sorted(arrows_of(problem.mdp, self._state, action), key=lambda arrow: -arrow.chance)
        shown = arrows[: max(int((row.w - 44 * (len(arrows) * _OUTCOME > row.w)) // _OUTCOME), 1)]
        width = min((row.w - 44 * (len(shown) < len(arrows))) / len(shown), 190)
        for arrow, look in zip(
            shown, reading.states(np.array([arrow.next_state for arrow in shown])), strict=True
        ):
            place = take_left(row, width - 4, 4)
            lines = [
                line._replace(reward=line.reward + " …" * (len(arrow.lines) > 1)) for line in arrow.lines[:1]
            ]
            box = FRect(place.x, place.y + 9 * (not lines), place.w, 21)
            corner = 10 if problem.standing[arrow.next_state] else 2
            canvas.box(box, look.ground, corner)
            canvas.box(box, theme.muted, corner, 1)
            canvas.text(
                problem.state_name(arrow.next_state),
                box.center,
                TINY + 1,
                look.ink,
                "Semibold",
                "center",
                box.w - 8,
            )
            draw_label(canvas, Vector2(place.centerx, place.y + 30), lines, 0.92)
            self._outcomes.append((arrow.next_state, box))
        if len(shown) < len(arrows):
            canvas.text(f"{len(arrows) - len(shown):,} more", row.midleft, TINY, theme.muted, width=44)

    def place(self, state: int) -> FRect | None:
        return next((box for shown, box in self._outcomes if shown == state), None)

    def animate(self, gui: Gui, rect: FRect, scene: Scene) -> None:
        problem, pointing, foot = scene.problem, scene.pointing, take_bottom(rect.copy(), 26)
        for index, (state, box) in enumerate(self._outcomes):
            visit = partial(setattr, pointing, "selected", Part(problem.state_name(state)))
            if gui.add(Control(f"{scene.name} outcome {index}", box, visit, focusable=False)):
                pointing.hovered = state
        for action, box in zip(self._listed, self._boxes, strict=False):
            if (
                scene.choose
                and self._state == scene.present
                and scene.picker.target(gui, box, action, scene.choose)
            ):
                gui.canvas.box(box.inflate(8, 8), gui.canvas.theme.gold, 11, 2.5)
        for index, actor in enumerate(scene.pane.actors):
            if scene.state_of(actor) == self._state or not (pointing.selected or scene.snapshot.pace):
                stand(
                    gui.canvas,
                    Vector2(self._home.midtop) + Vector2(22 * index - 11 * (len(scene.pane.actors) - 1), -4),
                    11,
                    actor,
                )
        actions = problem.feasible_actions(self._state)
        if len(actions) > len(self._listed):
            for index, (way, label) in enumerate(((1, "↓"), (-1, "↑"))):
                turn = partial(
                    setattr, self, "_first", actions.index(self._listed[0]) + way * len(self._listed)
                )
                button(
                    gui,
                    FRect(foot.right - 30 - 34 * index, foot.y, 30, 26),
                    label,
                    turn,
                    name=f"{scene.name} {label}",
                )
        if pointing.selected and scene.pane.actors and not pointing.edit:
            follow = partial(setattr, pointing, "selected", None)
            button(
                gui,
                FRect(foot.right - 200, foot.y, 128, 26),
                "Follow the agent",
                follow,
                name=f"{scene.name} follow",
                size=SMALL,
            )
