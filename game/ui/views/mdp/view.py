"""The view of any finite MDP whose world has no picture of its own."""

from functools import partial
from typing import ClassVar

import numpy as np
from pygame import FRect, Surface

from game.play.slides.slide import Viewpoint
from game.play.snapshot import Pane, Snapshot
from game.ui.canvas import Canvas
from game.ui.gui import Gui
from game.ui.keys import Command, Key, Press
from game.ui.layout import inset, take_right, take_top
from game.ui.theme import SMALL
from game.ui.views.card import Card, draw_card
from game.ui.views.legend import LEGEND_WIDTH, legend
from game.ui.views.mdp.board import Board, Pointing, Scene
from game.ui.views.mdp.diagram import Diagram
from game.ui.views.mdp.figure import is_small
from game.ui.views.mdp.plots import Curves, Maps, plots_for
from game.ui.views.mdp.reading import Reading
from game.ui.views.mdp.table import Table
from game.ui.views.mdp.thumbnail import draw_thumbnail
from game.ui.views.mdp.wagers import WAGERS
from game.ui.views.view import Hands, View
from game.ui.widgets.buttons import tab
from game.worlds.catalogue import world_of
from game.worlds.env import Move, Observation
from game.worlds.finite.table.edits import Part
from game.worlds.level import Level
from game.worlds.problem import Problem
from game.worlds.world import World

_TITLE = 24
_TALL = 5  # more actions in a state than this need the board's whole height
_NARROW, _LOW = 520, 260  # a diagram then needs the legend's room, and gives every number anyway
_REPAINT_SECONDS = 0.1  # while steps are too quick to follow
_FEW_NUMBERS = 250  # more whole-number names than this are taken for labels, unless neighbours are linked


class MdpView(View):
    overlays: ClassVar[tuple[str, ...]] = ("values", "policy", "q", "visits", "error")
    mouse_hint = ("Hover", "Numbers")
    picks = True

    def __init__(self, name: str, leader: View | None = None) -> None:
        super().__init__(name, leader)
        self._leader = leader if isinstance(leader, MdpView) else self
        self.pointing: Pointing = leader.pointing if isinstance(leader, MdpView) else Pointing()
        self.diagram, self._table = Diagram(), Table()
        self.diagram.opens_with = self._leader.diagram.opens_with
        self.board: Board = self._table
        self.scene: Scene | None = None
        self._world: World | None = None
        self._level: Level | None = None  # the last that was found to have that world
        self._boards: dict[str, Board] = {}  # the first is the usual one
        self._in_match: Board | None = None  # where the world has one of its own
        self._wanted = ""
        self._layer, self._figures = Surface((0, 0)), list[FRect]()
        self._painted: tuple[object, object, float] = None, None, 0.0  # the setting, the numbers, and when

    def problem(self, level: Level) -> Problem:
        world = self._world
        if world is None or not (self._level is level or world.level.same_world(level)):
            world = self._world = world_of(level)
            assert world.problem
            self._boards = self._boards_for(world.problem, level)
            self._in_match = WAGERS[level.world]() if level.world in WAGERS else None
        self._level = level
        assert world.problem
        return world.problem

    def _boards_for(self, problem: Problem, level: Level) -> dict[str, Board]:
        if is_small(problem, level):
            return {"Diagram": self.diagram}
        if not (plots := plots_for(problem)):
            return {"Table": self._table}
        mdp, boards = problem.mdp, {"Plot": plots, "Table": self._table}
        if len(problem.axes) == 1 and mdp.states > _FEW_NUMBERS:
            jumps = abs(mdp.next_state - mdp.by_outcome(np.arange(mdp.states)))[~mdp.ended]
            if jumps.max(initial=0) > mdp.states / 8 and len(problem.actions) < mdp.states / 8:
                return dict(reversed(boards.items()))
        return boards

    def draw(self, gui: Gui, rect: FRect, snapshot: Snapshot, pane: Pane, hands: Hands | None) -> None:
        canvas, problem = gui.canvas, self.problem(snapshot.level)
        if self.scene and self.scene.snapshot.steered and not snapshot.steered:
            self.picker.unmark()  # the agent has the wheel back
        scene = self.scene = Scene(
            self.name, problem, snapshot, pane, hands, self.choose, self.picker, self.pointing
        )
        if self._leader is self:
            self.pointing.hovered = None
        self._offer(scene)
        self.board = self._board(scene)
        area, head = inset(rect, 10, 8), None
        if pane.title or (len(self._boards) > 1 and not gui.still):
            head = take_top(area, _TITLE, 2)
        keyed = not (snapshot.plain or (isinstance(self.board, Curves) and "q" not in snapshot.overlays))
        keyed &= self.board is not self.diagram or (rect.w > _NARROW and rect.h > _LOW)
        margin = (
            take_right(area, LEGEND_WIDTH, 8)
            if keyed and pane.estimates and not snapshot.scoreboard
            else None
        )
        self._paint(gui, rect, area, margin, scene)
        self.board.animate(gui, area, scene)
        corner = canvas.pixels(rect).topleft
        figures = [canvas.pixels(place).move(-corner[0], -corner[1]) for place in self._figures]
        canvas.uncover(self._layer, corner, figures)  # whatever has strayed onto a number passes behind it
        if head:
            self._head(gui, head, scene)
        self._card(gui, rect, scene)

    def _offer(self, scene: Scene) -> None:
        if scene.choose and (state := scene.present) is not None:
            actions, names = scene.problem.feasible_actions(state), list(scene.problem.actions)
            for action in actions:
                names[action] = scene.problem.action_name(state, action)
            self.picker.offer(actions, names)

    def _board(self, scene: Scene) -> Board:
        """Whoever is choosing an action needs to see the actions. So does a map that has no values."""
        snapshot = scene.snapshot
        if snapshot.scoreboard and self._in_match:
            return self._in_match
        blank = isinstance(self._boards.get("Plot"), Maps) and not any(
            pane.estimates for pane in snapshot.panes
        )
        wanted = "Table" if snapshot.scoreboard or snapshot.steered or blank else self._leader._wanted
        return self._boards.get(wanted) or next(iter(self._boards.values()))

    def _paint(self, gui: Gui, rect: FRect, area: FRect, margin: FRect | None, scene: Scene) -> None:
        canvas, snapshot, pane = gui.canvas, scene.snapshot, scene.pane
        arranged, pixels = (
            self.board.prepare(gui, area, scene),
            canvas.pixels(rect).clip(canvas.surface.get_rect()),
        )
        setting = (
            self.board,
            arranged,
            scene.problem,
            pixels,
            canvas.theme,
            snapshot.overlays,
            snapshot.exact is None,
        )
        numbers = snapshot.counters, pane.title, id(pane.estimates.q) if pane.estimates else None
        fresh, recent = numbers != self._painted[1], 0 <= gui.now - self._painted[2] < _REPAINT_SECONDS
        if (
            setting == self._painted[0]
            and recent
            and not gui.still
            and not (fresh and snapshot.pace >= _REPAINT_SECONDS)
        ):
            canvas.lay(self._layer, pixels.topleft)
            gui.animating |= fresh
            return
        reading = Reading(scene.problem, snapshot, pane, canvas.theme, self.board.by_action)
        canvas.panel(rect)
        with canvas.clipped(rect):
            self._figures = self.board.paint(canvas, area, scene, reading)
        if margin and reading.fill:
            legend(canvas, inset(margin, 0, max(margin.h / 2 - 110, 0)), reading.fill.scale)
        self._layer, self._painted = canvas.keep(pixels), (setting, numbers, gui.now)

    def _head(self, gui: Gui, head: FRect, scene: Scene) -> None:
        canvas, pane = gui.canvas, scene.pane
        if len(self._boards) > 1 and self._leader is self and not (gui.still or scene.snapshot.scoreboard):
            for name, board in reversed(self._boards.items()):
                tab(
                    gui,
                    take_right(head, 56, 4),
                    name,
                    board is self.board,
                    partial(setattr, self, "_wanted", name),
                    SMALL,
                )
        colour = canvas.theme.role(pane.actors[0].role) if pane.actors else canvas.theme.text
        canvas.text(pane.title, (head.x + 2, head.centery), SMALL + 2, colour, "Semibold", width=head.w)

    def _card(self, gui: Gui, rect: FRect, scene: Scene) -> None:
        problem, pointing = scene.problem, self.pointing
        state = pointing.hovered if pointing.hovered is not None else pointing.state(problem)
        pointed_here = (
            rect.collidepoint(gui.mouse or (-1, -1)) if pointing.hovered is not None else self._leader is self
        )
        if (
            state is None
            or not pointed_here
            or gui.dragging
            or pointing.edit
            or scene.snapshot.scoreboard
            or scene.snapshot.plain
        ):
            return
        listed = self.board is self._table and pointing.hovered is None  # its numbers are on show already
        if not listed and (near := self.board.place(state)):
            actions = {
                action: problem.action_name(state, action) for action in problem.feasible_actions(state)
            }
            card = Card(state, problem.state_name(state), "" if actions else "Terminal, and worth 0", actions)
            gui.late.append(
                partial(draw_card, gui.canvas, near, rect.bottom, card, scene.pane, scene.snapshot)
            )

    def thumbnail(self, canvas: Canvas, rect: FRect, level: Level) -> None:
        draw_thumbnail(canvas, rect, level)

    def commands(self, gui: Gui, hands: Hands | None) -> list[Command]:
        commands = [Command(Key.NUDGE, on_press=partial(self.point, hands))]
        if "Table" in self._boards:
            commands.append(Command(Key.FIND, partial(self._find, gui)))
        if self.pointing.selected and not self.pointing.edit:
            commands.append(Command(Key.BACK, partial(setattr, self.pointing, "selected", None)))
        return commands

    def _find(self, gui: Gui) -> None:
        self._wanted, gui.focus = "Table", f"{self.name} find"

    def point(self, hands: Hands | None, press: Press) -> None:
        if scene := self.scene:
            state = self.pointing.state(scene.problem)
            state = (
                int(scene.problem.starts[0])
                if state is None
                else self.board.step(scene, state, press.direction)
            )
            self.pointing.selected = Part(scene.problem.state_name(state))

    @property
    def chosen_cell(self) -> Observation | None:
        if self.scene is None:
            return None
        hovered = self.pointing.hovered
        state = self.pointing.state(self.scene.problem) if hovered is None else hovered
        return None if state is None else self.scene.problem.observation_of(state)

    @property
    def viewpoint(self) -> Viewpoint:
        search, first_row = self._table.scrolled
        return Viewpoint(
            chosen=self.chosen_cell,
            board=self._wanted,
            search=search,
            first_row=first_row,
            arrangement=self.diagram.arrangement,
        )

    def look_from(self, viewpoint: Viewpoint, level: Level) -> None:
        problem, self._wanted = self.problem(level), viewpoint.board
        self.diagram.opens_with = viewpoint.arrangement
        self._table.scroll_to(problem, viewpoint.search, viewpoint.first_row)
        if viewpoint.chosen:
            self.pointing.selected = Part(problem.state_name(problem.state_of(viewpoint.chosen)))

    def aspect(self, level: Level) -> float:
        problem = self.problem(level)
        return 2.6 if "Diagram" in self._boards and problem.mdp.feasible.sum(axis=1).max() <= _TALL else 1.2

    def narrate(self, level: Level, move: Move) -> str:
        problem = self.problem(level)
        state, landing = problem.state_of(move.state), problem.state_of(move.next_state)
        onward = "stayed there" if landing == state else f"came to {problem.state_name(landing)}"
        return f"chose {self.name_pair(level, state, move.action)}, {onward}"

    def name_pair(self, level: Level, row: int, action: int) -> str:
        problem = self.problem(level)
        return f"{problem.action_name(row, action)} in {problem.state_name(row)}"

    def sound(self, level: Level, move: Move) -> str | None:
        if move.terminated and move.reward:
            return "win" if move.reward > 0 else "lose"
        return "step" if move.actor == "human" else None
