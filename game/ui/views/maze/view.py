"""The maze's view."""

from functools import partial

from pygame import FRect, Rect, Surface

from game.play.slides.slide import Viewpoint
from game.play.snapshot import Pane, Snapshot
from game.ui.canvas import Canvas
from game.ui.gui import Control, Gui
from game.ui.keys import Command, Key, Press
from game.ui.layout import take_bottom, take_right, take_top
from game.ui.theme import BLUR_SECONDS, SMALL, WHITE, Theme, miniature
from game.ui.views.fill import Fill, fill_for
from game.ui.views.legend import LEGEND_WIDTH, legend
from game.ui.views.maze.actors import Walkers, bumped, fired, slipped
from game.ui.views.maze.board import ARROWS, NUMBERS, TRIANGLES, Board
from game.ui.views.maze.breakages import Breakages, fragile
from game.ui.views.maze.camera import Camera, Frame
from game.ui.views.maze.cells import MazeCells
from game.ui.views.maze.fill import sketch
from game.ui.views.maze.handling import Handling
from game.ui.views.maze.heat import Heat
from game.ui.views.maze.inspector import inspect
from game.ui.views.maze.marks import (
    draw_fog,
    draw_mistakes,
    draw_painted,
    draw_portals,
    draw_step_detail,
    draw_trails,
    outline,
)
from game.ui.views.maze.specials import names_of
from game.ui.views.view import Hands, View
from game.ui.widgets.buttons import button
from game.worlds.env import Move, Pose
from game.worlds.finite.maze.grid import Grid, grid_of
from game.worlds.finite.maze.level import MazeLevel
from game.worlds.finite.maze.rules import ACTIONS
from game.worlds.level import Level

_TITLE, _ZOOM_ROW = 26, 34
_FEW_BANDS = 8
_SHORTEST_LEGEND = 70  # or beside a thin maze its labels would overlap


class MazeView(View):
    overlays = ("values", "policy", "q", "visits", "error")
    mouse_hint = ("Click", "Wall")

    def __init__(self, name: str, leader: View | None = None) -> None:
        super().__init__(name)
        self._leads = leader is None
        self.handling: Handling = leader.handling if isinstance(leader, MazeView) else Handling()
        self.cells = MazeCells(self.handling)
        self._walkers, self._breakages = Walkers(), Breakages()
        self._heat: Heat | None = None
        self._grid: Grid | None = None
        self._layer: Canvas | None = None
        self._fill: Fill | None = None
        self._drawn: tuple[object, float] = (None, 0.0)  # what the layer shows, and since when
        self._content: object = None
        self._figures: list[Rect] = []  # where the layer has numbers
        self._numbers = 0  # to a cell
        self._bands_left = 0

    def draw(self, gui: Gui, rect: FRect, snapshot: Snapshot, pane: Pane, hands: Hands | None) -> None:
        canvas, area, handling = gui.canvas, rect.copy(), self.handling
        grid = self.grid(snapshot.level)
        if gui.partial:
            canvas.fill(rect.inflate(6, 6), canvas.theme.background)
        take_top(area, _TITLE * bool(pane.title))
        keyed = not snapshot.plain and any(other.estimates for other in snapshot.panes)
        take_right(area, (LEGEND_WIDTH + 8) * keyed)
        frame = handling.camera.frame(canvas.pixels(area), grid.shape, canvas.scale)
        heat = self._heat_for(grid, canvas.theme, frame)
        window = canvas.units(Rect(frame.window))
        if self._leads:
            handling.fit(frame, grid.position(grid.starts[0]))
        if pane.actors and pane.actors[-1].role == "human":
            handling.camera.reveal(pane.actors[-1].pose, frame)
        hovered = self._add_control(gui, window, frame, hands)
        canvas.lay(self._refreshed_layer(gui, frame, heat, snapshot, pane), frame.window[:2])
        with canvas.clipped(area.inflate(6, 6).clip(window.inflate(24, 24))):
            self._draw_over_cells(gui, frame, snapshot, pane, hands)
        if pane.title:
            colour = canvas.theme.role(pane.actors[0].role) if pane.actors else canvas.theme.text
            at = (window.x + 2, window.y - _TITLE / 2)
            canvas.text(pane.title, at, SMALL + 2, colour, "Semibold", width=rect.right - window.x)
        zooms = self._leads and not gui.still and (frame.units < NUMBERS or handling.camera.zoom > 1)
        margin = FRect(window.right + 10, window.y + 2, LEGEND_WIDTH, window.h - 4)
        margin.inflate_ip(0, max(_SHORTEST_LEGEND + _ZOOM_ROW * zooms - margin.h, 0))
        if zooms:
            beside = margin.right <= rect.right + 4  # else over the board, which then has no values
            row = (
                take_bottom(margin, 26, _ZOOM_ROW - 26)
                if beside
                else FRect(area.x + 4, area.bottom - 30, 0, 0)
            )
            self._zoom_buttons(gui, FRect(row.topleft, (26, 26)))
        if keyed and self._fill and pane.revealed is None:
            legend(canvas, margin, self._fill.scale)
        gui.ring(self.name, window)
        pointed = (
            handling.cursor if self._leads and handling.cursor else handling.hovered if hovered else None
        )
        if (
            pointed
            and handling.tool.inspects
            and not (gui.dragging or snapshot.plain)
            and pane.revealed is None
        ):
            near = frame.rect(pointed)
            gui.late.append(partial(inspect, canvas, near, rect.bottom, grid, pointed, pane, snapshot))

    def _add_control(self, gui: Gui, window: FRect, frame: Frame, hands: Hands | None) -> bool:
        handling = self.handling
        control = Control(self.name, window, focusable=self._leads)
        control.pointer = lambda pointer: handling.pointer(
            hands, handling.frame if self._leads and handling.frame else frame, pointer
        )
        control.key, control.wheel = partial(handling.key, hands), partial(handling.wheel, gui, frame)
        hovered = gui.add(control)
        if hovered and gui.mouse is not None:
            handling.hover(frame, gui.mouse)
        if gui.focus == self.name and not handling.cursor:
            handling.cursor = handling.home
        return hovered

    def _refreshed_layer(self, gui: Gui, frame: Frame, heat: Heat, snapshot: Snapshot, pane: Pane) -> Surface:
        if self._layer is None or self._layer.surface.size != frame.window[2:]:
            self._layer = gui.canvas.layer(frame.window[2:])
        names = names_of(snapshot.level)
        broken = self._breakages.after(heat.grid, names, pane, snapshot.pace)
        setting = (
            frame,
            heat,
            snapshot.overlays,
            snapshot.exact is None,
            pane.estimates is None,
            names,
            broken,
        )
        content = setting, snapshot.counters, pane.title, id(pane.estimates.q) if pane.estimates else None
        fresh, self._content = content != self._content, content
        unread = not (snapshot.pace and fresh)  # too quick to follow, or the same as in the last frame
        hurried = unread and not gui.still and 0 <= gui.now - self._drawn[1] < BLUR_SECONDS
        if setting == self._drawn[0] and hurried:
            self._bands_left = max(self._bands_left, fresh)
        else:
            self._drawn = setting, gui.now
            self._recolour(gui, frame, heat, snapshot, pane, fresh)
            board = Board(self._layer, frame, heat, self._fill, names, plain=snapshot.plain, broken=broken)
            board.draw(
                pane.estimates, "policy" in snapshot.overlays, heat.theme.background, bool(pane.actors)
            )
            one = (
                frame.units >= NUMBERS
                and self._fill is not None
                and self._fill.name != "q"
                and not snapshot.plain
            )
            self._figures, self._numbers = board.figures, 4 if board.four_numbers else int(one)
        gui.animating |= self._bands_left > 0
        return self._layer.surface

    def _recolour(
        self, gui: Gui, frame: Frame, heat: Heat, snapshot: Snapshot, pane: Pane, fresh: bool
    ) -> None:
        """Where cells are specks, a stroke has the frame to itself and their colours wait."""
        stroked, heat.repainted = heat.repainted and not gui.still, False
        if stroked and frame.units < ARROWS and heat.bands(frame.rows) > _FEW_BANDS:
            self._bands_left = heat.bands(frame.rows)
            return
        self._fill = fill_for(snapshot, pane.estimates, heat.grid.standing, frame.units >= TRIANGLES)
        bands = heat.refresh(self._fill, frame.rows, gui.still)
        self._bands_left = bands - 1 if fresh else max(self._bands_left - 1, 0)

    def _draw_over_cells(
        self, gui: Gui, frame: Frame, snapshot: Snapshot, pane: Pane, hands: Hands | None
    ) -> None:
        canvas, grid = gui.canvas, self.grid(snapshot.level)
        if pane.revealed is None and frame.units >= TRIANGLES:
            draw_portals(canvas, frame, grid)
        if pane.revealed is not None:
            draw_fog(canvas, frame, grid, pane.revealed)
        readable = snapshot.pace or (gui.single and pane.step_detail)
        if pane.step_detail and readable and pane.actors and (move := pane.actors[0].move):
            replayed = pane.step_detail.replayed_pair
            draw_step_detail(
                canvas, frame, grid, pane.step_detail, grid.position(replayed[0]) if replayed else move.state
            )
        draw_trails(canvas, frame, pane.trails)
        if snapshot.plain and pane.trails and pane.revealed is None:
            self._uncover(canvas, frame, None)  # from the trail, but never through the creature's face
        self._walkers.draw(gui, frame, grid, snapshot, pane, self._numbers)
        if pane.revealed is None and not snapshot.plain:
            marked = readable or pane.trails or grid.teleports
            self._uncover(canvas, frame, None if marked else [actor.pose for actor in pane.actors])
        if snapshot.plain and (answer := snapshot.level.answer):
            draw_painted(canvas, frame, answer.arrows, pane)
        draw_mistakes(canvas, frame, pane.trails)
        if hands:
            self.handling.tool.draw(gui, frame)
        if chosen := self.handling.chosen:
            outline(
                canvas,
                frame,
                chosen,
                canvas.theme.gold if self.handling.cursor else WHITE,
                3 if self.handling.cursor else 1.5,
            )

    def _uncover(self, canvas: Canvas, frame: Frame, cells: list[Pose] | None) -> None:
        """Whatever has strayed onto a number passes behind it. Only some `cells` may need looking at."""
        (left, top), figures = frame.window[:2], self._figures
        if cells is not None:
            places = (canvas.pixels(frame.rect(cell)).move(-left, -top) for cell in cells)
            figures = [figures[index] for place in places for index in place.collidelistall(figures)]
        assert self._layer
        canvas.uncover(self._layer.surface, (left, top), figures)

    def _zoom_buttons(self, gui: Gui, rect: FRect) -> None:
        for name, steps in (("minus", -1), ("plus", 1)):
            tip = "Zoom. The wheel zooms too, and the middle button pans."
            button(gui, rect, "", partial(self.handling.zoom, steps), icon=name, name=f"zoom {name}", tip=tip)
            rect = rect.move(28, 0)

    def grid(self, level: Level) -> Grid:
        assert isinstance(level, MazeLevel)
        if self._grid is None or not (self._grid.level is level or self._grid.level.same_world(level)):
            self._grid = grid_of(level)
        return self._grid

    def _heat_for(self, grid: Grid, theme: Theme, frame: Frame) -> Heat:
        theme = theme if frame.units >= ARROWS else miniature(theme)
        if self._heat is None or self._heat.grid is not grid or self._heat.theme is not theme:
            self._heat = Heat(grid, theme, self._heat)
        return self._heat

    def thumbnail(self, canvas: Canvas, rect: FRect, level: Level) -> None:
        frame = Camera().frame(canvas.pixels(rect), self.grid(level).shape, canvas.scale)
        heat = Heat(self.grid(level), miniature(canvas.theme) if frame.units < TRIANGLES else canvas.theme)
        layer = canvas.layer(frame.window[2:])
        fill = sketch(heat.grid)
        heat.refresh(fill, frame.rows, whole=True)
        Board(layer, frame, heat, fill, names_of(level), numbers=False).draw(
            None, False, canvas.theme.background
        )
        canvas.lay(layer.surface, frame.window[:2])

    def commands(self, gui: Gui, hands: Hands | None) -> list[Command]:
        handling = self.handling
        dismiss = [Command(Key.BACK, partial(setattr, handling, "cursor", None))]
        # The cursor's card covers part of the board, so Esc puts it away before it leaves the screen.
        inspecting = handling.cursor and handling.tool.inspects and gui.focus != self.name
        return [*handling.commands(hands), *(dismiss if inspecting else [])]

    def point(self, hands: Hands | None, press: Press) -> None:
        self.handling.move_cursor(hands, press)

    @property
    def chosen_cell(self) -> tuple[int, int] | None:
        return self.handling.chosen

    @property
    def viewpoint(self) -> Viewpoint:
        camera = self.handling.camera
        return Viewpoint(camera.zoom, (camera.centre.x, camera.centre.y), self.chosen_cell)

    def look_from(self, viewpoint: Viewpoint, level: Level) -> None:
        handling, chosen = self.handling, viewpoint.chosen
        handling.camera.zoom, handling.cursor = (
            viewpoint.zoom,
            (int(chosen[0]), int(chosen[1])) if chosen else None,
        )
        handling.camera.centre.update(viewpoint.centre)

    def aspect(self, level: Level) -> float:
        rows, columns = self.grid(level).shape
        return columns / rows

    def narrate(self, level: Level, move: Move) -> str:
        grid, went = self.grid(level), (*ACTIONS, "in place")[move.went]
        start = f"chose {ACTIONS[move.action]} from {grid.position(grid.number(move.state))}"
        if grid.on_leave[grid.number(move.state)]:
            return f"{start}, left the cell"
        if bumped(grid, move):
            return (
                f"{start}, slipped {went} into a wall" if slipped(grid, move) else f"{start}, bumped a wall"
            )
        return f"{start}, {'slipped' if slipped(grid, move) else 'moved'} {went}"

    def name_pair(self, level: Level, row: int, action: int) -> str:
        return f"{ACTIONS[action]} from {self.grid(level).position(row)}"

    def sound(self, level: Level, move: Move) -> str | None:
        grid = self.grid(level)
        if fragile(grid, names_of(level), move.next_state) and move.next_state != move.state:
            return "smash"
        if fired(grid, move):
            return "win" if move.reward > 0 or grid.goals[grid.number(move.next_state)] else "lose"
        return (
            "slip"
            if slipped(grid, move)
            else "bump"
            if bumped(grid, move)
            else "step"
            if move.actor == "human"
            else None
        )
