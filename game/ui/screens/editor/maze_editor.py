"""The maze's editor: a pen on the board, a palette under it, and pages beside it."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from pygame import FRect

from agents.support.arrays import Bools, Ints
from game.play.jobs import Job
from game.ui.gui import Gui
from game.ui.keys import Command, Key, Press
from game.ui.layout import take_bottom
from game.ui.numbers import count
from game.ui.screens.editor import preview
from game.ui.screens.editor.editor import Editor, Remark
from game.ui.screens.editor.latest import Latest
from game.ui.screens.editor.maze_page import MazePage
from game.ui.screens.editor.palette import Palette
from game.ui.screens.editor.pen import Pen
from game.ui.screens.editor.rules_page import RulesPage
from game.ui.screens.editor.tool import KINDS, Tool
from game.ui.screens.level_screen import LevelScreen
from game.ui.theme import BOTTOM_PANEL, GAP
from game.ui.views.maze.camera import Frame
from game.ui.views.maze.tools import WallToggle
from game.ui.views.maze.view import MazeView
from game.ui.views.view import Hands
from game.worlds.catalogue import world_of
from game.worlds.finite.maze.brushes import with_treat_and_mud
from game.worlds.finite.maze.diagnosis import Diagnosis, diagnose
from game.worlds.finite.maze.level import MAX_SIDE, MazeLevel, Position
from game.worlds.finite.maze.strokes import flood
from game.worlds.finite.maze.world import Maze
from game.worlds.level import Level

_EDGES = {"home": "left", "end": "right", "pageup": "up", "pagedown": "down"}
_SHORTEST_JUMP, _JUMPS_ACROSS = 5, 12
_QUICK_TO_DIAGNOSE = 200_000  # cells


def _diagnosis(level: MazeLevel) -> Diagnosis:
    maze = world_of(level)  # and not kept with the answer, since the next edit needs its table's memory
    assert isinstance(maze, Maze)
    return diagnose(maze.grid, maze.moves)


def _area(question: tuple[MazeLevel, Position]) -> Bools:
    return preview.mask_of(flood(*question), question[0].shape)


class MazeEditor(Editor):
    def __init__(self, screen: LevelScreen) -> None:
        super().__init__(screen)
        assert isinstance(screen.view, MazeView)
        self.handling, self.tool = screen.view.handling, Tool()
        self.pen = Pen(self.tool, self._find_area, self._draw_marks)
        self._palette, self._maze_page = Palette(screen, self.pen), MazePage(screen)
        self._diagnoses, self._areas = Latest(_diagnosis), Latest(_area)
        self._heard = self.maze.level.map
        self.pages = {
            "Rules": RulesPage(screen).draw,
            "Maze": self._maze_page.draw,
            "Level": self.level_page.draw,
        }

    @property
    def maze(self) -> Maze:
        assert isinstance(self.live.run.world, Maze)
        return self.live.run.world

    @property
    def diagnosis(self) -> Diagnosis | None:
        """The latest, which during a stroke may be behind."""
        answered = self._diagnoses.answered
        return answered[1] if answered and answered[0].shape == self.maze.grid.shape else None

    @property
    def busy(self) -> bool:
        return self._diagnoses.busy or self._areas.busy

    def opened(self) -> None:
        if self.handling.tool is not self.pen:
            self.handling.tool, maze = self.pen, self.maze
            Job(lambda job: maze.prepare_edits())
            if not self.handling.chosen:
                self.handling.cursor = maze.grid.position(maze.starts[0])

    def closed(self) -> None:
        self.pen.cancel()
        self.handling.tool, self.handling.cursor = WallToggle(), None

    def cancel(self) -> bool:
        return self.pen.cancel()

    def update(self) -> None:
        self._maze_page.update()
        if self.pen.tracing and self.pen.anchor and not self.handling.cursor:
            self.pen.release(self.live, self.pen.anchor)  # the mouse has taken over
        if (painted := self.maze.level.map) != self._heard:
            self._heard = painted
            self.screen.shell.sounds.play("step")
        # A search of a large maze takes several frames, and would compete with the stroke for them.
        if not (self.gui.dragging and self._diagnoses.answered and len(painted) > _QUICK_TO_DIAGNOSE):
            self._diagnoses.ask(self.maze.level)
        cell = self.handling.chosen
        if self.tool.shape == "fill" and cell and self._area_around(cell) is None:
            self._areas.ask((self.maze.level, cell))
        else:
            self._areas.drop()

    def commands(self) -> list[Command]:
        pen, choose = self.pen, self._palette.choose
        return [
            Command(Key.BRUSH, on_press=lambda press: choose(KINDS[int(press.chord) - 1])),
            Command(Key.SHAPE, partial(choose, self.tool.next_shape)),
            Command(Key.MOVE, hint="Cursor", on_press=partial(self.handling.move_cursor, self.live)),
            Command(Key.JUMP, on_press=self._jump),
            Command(Key.EDGE, on_press=self._to_edge),
            Command(Key.USE, partial(self._at_cursor, pen.enter)),
            Command(Key.PEN, partial(self._at_cursor, pen.trace), "Pen up" if pen.tracing else "Pen down"),
            Command(Key.ERASE, partial(self._at_cursor, pen.erase)),
            Command(Key.GENERATE, self._generate, "Generate"),
        ]

    def mouse_hints(self) -> Sequence[tuple[str, str]]:
        return (("Wheel", "Zoom"),)

    def tray(self, rect: FRect) -> None:
        self._palette.draw(take_bottom(rect, BOTTOM_PANEL, GAP))

    def stocked(self, level: Level) -> Level:
        assert isinstance(level, MazeLevel)
        return with_treat_and_mud(level)

    def remark(self) -> Remark | None:
        found = self.diagnosis
        if found and found.problems:
            return Remark(" ".join(found.problems), serious=True)
        cells = int(np.count_nonzero(found.cut_off)) if found else 0
        subject = f"{count(cells)} shaded cells are" if cells > 1 else "1 shaded cell is"
        return Remark(f"{subject} cut off", serious=False) if cells else None

    def _generate(self) -> None:
        self.pen.cancel()
        self.page = "Maze"
        self._maze_page.another()

    def _at_cursor(self, act: Callable[[Hands, Position], None]) -> None:
        """With no cell chosen it only shows the cursor, or a stray Enter would paint over the start."""
        cell = self.handling.chosen
        self.handling.cursor = cell or self.handling.home
        if self.tool.shape == "pan":
            self.tool.shape = "paint"
        if cell:
            act(self.live, cell)

    def _jump(self, press: Press) -> None:
        """A share of what is on screen, so that zooming in makes jumps finer."""
        if frame := self.handling.frame:
            across = max(frame.window[2:]) / frame.size
            self.handling.move_cursor(self.live, press, max(_SHORTEST_JUMP, round(across / _JUMPS_ACROSS)))

    def _to_edge(self, press: Press) -> None:
        self.handling.cursor = self.handling.chosen or self.handling.home
        self.handling.move_cursor(self.live, Press(_EDGES[press.chord]), MAX_SIDE)

    def _area_around(self, cell: Position) -> Bools | None:
        """The fill's preview, if it is ready."""
        if answered := self._areas.answered:
            (level, _), mask = answered
            if level == self.maze.level and all(np.less(cell, mask.shape)) and mask[cell]:
                return mask
        return None

    def _find_area(self, cell: Position, then: Callable[[Ints], None]) -> None:
        if self._areas.answered:  # the search has been compiled
            then(flood(self.maze.level, cell))
        else:
            self.screen.work_on_level(partial(flood, self.maze.level, cell), then)

    def _draw_marks(self, gui: Gui, frame: Frame) -> None:
        canvas, pen, tool, cell = gui.canvas, self.pen, self.tool, self.handling.chosen
        if frame.shape != self.maze.grid.shape:
            return
        if self.diagnosis:
            preview.cut_off(canvas, frame, self.diagnosis.cut_off)
        if len(pen.entrances):
            preview.ghost(canvas, frame, preview.mask_of(pen.entrances, frame.shape), tool, False)
        if cell is None or tool.shape == "pan":
            return
        if pen.aiming:
            row, column = pen.entrances[-1].tolist()
            preview.link(canvas, frame, (row, column), cell)
        elif pen.anchor is not None and tool.shape != "paint":
            preview.ghost(canvas, frame, self._covered(cell), tool, pen.erasing)
            preview.measure(canvas, frame, pen.anchor, cell)
        else:
            if tool.shape == "fill" or tool.kind == "wind":
                preview.reach(canvas, frame, self._covered(cell), tool)
            gui.late.append(partial(preview.badge, canvas, frame, cell, tool, pen.erasing))

    def _covered(self, cell: Position) -> Bools:
        single = self.tool.moves_start and not self.pen.erasing
        area = self._area_around(cell) if self.tool.shape == "fill" and not single else None
        cells = np.array([cell]) if single else self.pen.outline(cell)
        return preview.mask_of(cells, self.maze.grid.shape) if area is None else area
