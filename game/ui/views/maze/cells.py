"""Where a maze's cells are on screen, for tools that know nothing of mazes."""

from pygame import FRect, Vector2

from game.play.puzzles.table import name_of
from game.ui.numbers import reward_label
from game.ui.theme import Colour, Theme
from game.ui.views.maze.camera import Frame
from game.ui.views.maze.handling import Handling
from game.ui.views.maze.specials import look_of
from game.worlds.finite.maze.level import START, WALL, MazeLevel, Position
from game.worlds.level import Level


class MazeCells:
    def __init__(self, handling: Handling) -> None:
        self._handling = handling

    @property
    def _frame(self) -> Frame:
        assert self._handling.frame, "the board is drawn first"
        return self._handling.frame

    def window(self) -> FRect:
        return FRect(*(pixels / self._frame.scale for pixels in self._frame.window))

    def cell_rect(self, cell: tuple[float, ...]) -> FRect:
        return self._frame.rect(cell)

    def cell_at(self, point: Vector2) -> Position:
        return self._frame.cell(point)

    def reveal(self, cell: Position) -> None:
        self._handling.camera.reveal(cell, self._frame)

    def first_cell(self, level: Level) -> Position:
        assert isinstance(level, MazeLevel)
        return divmod(max(level.map.find(START), 0), level.shape[1] + 1)

    def look(self, level: Level, symbol: str, theme: Theme) -> tuple[str, Colour]:
        assert isinstance(level, MazeLevel)
        if cell := level.legend.get(symbol):
            return look_of(cell, False, theme, name_of(level, symbol))
        return ("bricks", theme.muted) if symbol == WALL else ("start", theme.accent)

    def small_print(self, level: Level) -> list[str]:
        assert isinstance(level, MazeLevel)
        lines = [
            f"Each step pays {reward_label(level.step_reward)}" if level.step_reward else "Steps are free"
        ]
        return lines + [level.randomness] * bool(level.slip.total) + ["The wind pushes it"] * any(level.wind)

    def effect(self, level: Level, symbol: str) -> str:
        assert isinstance(level, MazeLevel)
        if not (cell := level.legend.get(symbol)):
            return "It cannot pass" if symbol == WALL else "It may start here"
        then = {"continue": " each time", "end": ", and ends the walk"}.get(str(cell.then), ", and moves it")
        return f"Pays {reward_label(cell.reward)}{then}"
