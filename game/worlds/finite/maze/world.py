"""The maze as a world."""

from collections.abc import Callable
from copy import copy
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from agents.exact.mdp import MDP, with_shared_chances
from agents.support.arrays import Bools, Floats, Ints
from agents.support.schedule import Tuning
from agents.support.step import Shape
from game.worlds.env import Move, Observation
from game.worlds.finite.maze.arenas import crossroads, secret_maze
from game.worlds.finite.maze.diagnosis import NO_WAY, diagnose
from game.worlds.finite.maze.grid import grid_of
from game.worlds.finite.maze.level import MazeLevel
from game.worlds.finite.maze.move_table import MoveTable, repriced
from game.worlds.finite.maze.reach import connected
from game.worlds.finite.maze.rules import ACTIONS, OFFSETS, Moves, affected_states, chances_of, landing_of
from game.worlds.finite.world import FiniteWorld
from game.worlds.level import Level
from game.worlds.outline import Outline
from game.worlds.problem import Sampler
from game.worlds.world import MatchOffer, World

T = TypeVar("T")
_WALL_CHANGES = 3
_MOST_CELLS_TO_REBUILD = 900  # a rival needs too long to learn more again


class Maze(FiniteWorld):
    level_type = MazeLevel
    level: MazeLevel
    variables = ("row", "column")
    actions = ACTIONS
    action_marks = tuple("↑→↓←")

    def __init__(self, level: MazeLevel) -> None:
        self.level = level
        self.grid = grid_of(level)
        self._chances, self._probability = chances_of(level.slip)

    @classmethod
    def outline(cls, level: Level) -> Outline:
        assert isinstance(level, MazeLevel)
        rows, columns = level.shape
        return Outline(
            f"a {rows}×{columns} maze", rows * columns, ACTIONS, cls.variables, 2, counts=level.shape
        )

    @cached_property
    def _table(self) -> MoveTable:
        return MoveTable(self.grid)

    @property
    def moves(self) -> Moves:
        return Moves(self._table.next_state, self._table.reward, self._table.ended, self._probability)

    @cached_property
    def mdp(self) -> MDP:
        moves = self.moves
        return with_shared_chances(moves.probability, moves.next_state, moves.reward, moves.ended)

    @property
    def sampler(self) -> Sampler:
        return self._chances

    @property
    def starts(self) -> Ints:
        return self.grid.starts

    @property
    def standing(self) -> Bools:
        return self.grid.standing

    def edited(self, level: Level) -> "Maze":
        assert isinstance(level, MazeLevel)
        if level.same_world(self.level):
            maze = copy(self)
            maze.level = level
            return maze
        numbers = {key: getattr(level, key) for key in ("slip", "step_reward", "bump_reward")}
        same_map = level.same_world(self.level.replace(**numbers))
        grid = self.grid.with_numbers(level) if same_map else grid_of(level)
        maze = Maze(level)  # which finds that grid
        if same_map:
            maze.practice_starts, maze._route = self.practice_starts, self._route
        if grid.shape == self.grid.shape:
            rows, other_prices = affected_states(grid, self.grid), repriced(grid, self.grid)
            maze._table = MoveTable(grid, self._table) if len(rows) or other_prices else self._table
            maze.edited_rows = None if other_prices or level.slip != self.level.slip else rows
        return maze

    def prepare_edits(self) -> None:
        self._table.add_spare()

    @property
    def shape(self) -> Shape:
        return Shape(rows=len(self.grid.kind), actions=len(ACTIONS), uniform=True)

    @cached_property
    def tuning(self) -> Tuning:
        cells = max(int(np.count_nonzero(self.grid.standing)), 1)
        # Values must travel the whole route before α fades, and α must fade for them to settle.
        route = self._route
        return Tuning(
            budget=min(max(500_000, cells * max(15_000, 40 * route)), 2_000_000_000),
            alpha_patience=max(20.0, 3.0 * route),
            episode_limit=max(200, 20 * cells),
            epsilon_decay=0.1 ** (1 / min(100 + 5 * cells, 1000)),
            epsilon_floor=0.1,
            worth_remembering=min(max(2000, 40 * cells), 200_000),
            reward_size=self._reward_size(route),
        )

    @cached_property
    def _route(self) -> int:
        return _typical_route(self.grid.standing.reshape(self.grid.shape))

    def _reward_size(self, route: float) -> float:
        """The prize or the cost of a step. Hazards are soon avoided, so they count only if alone."""
        grid, level = self.grid, self.level
        special = grid.kinds.reward[grid.kind[grid.special_cells]]
        # Over a long route, each step brings only a little of the prize nearer.
        usual = max(special.max(initial=0.0) / max(1.0, route / 10), abs(level.step_reward))
        return max(float(usual or -special.min(initial=level.bump_reward or 0.0) or 1.0), 1e-300)

    def flaw(self) -> tuple[str, str] | None:
        grid = self.grid
        if not grid.goals.any():
            if self.level.step_reward >= 0:
                return None  # staying alive is the task
            return f"There is no goal, and every step costs {-self.level.step_reward:g}", "add one"
        problems, cut_off = diagnose(grid, self.moves)
        if NO_WAY not in problems:
            return None
        reached, cells = np.count_nonzero(grid.standing & ~cut_off), np.count_nonzero(grid.standing)
        facts = (
            f"No goal can be reached, since the start leads to only {reached:,} cell{'s' * int(reached != 1)}"
        )
        return facts + f" of {cells:,}" * int(reached < cells), "open a way through to it"

    @cached_property
    def practice_starts(self) -> Ints:
        """Sealed pockets are left out: a whole episode there teaches nothing."""
        grid = self.grid
        anchors = np.concatenate([grid.starts, grid.special_cells, grid.kinds.target])
        joined = connected(grid.walls.reshape(grid.shape), anchors[anchors >= 0])
        cells = np.flatnonzero(joined.ravel() & grid.standing)
        return cells if len(cells) else grid.starts

    def encode(self, observations: Floats) -> Ints:
        return (observations[:, :1] * self.grid.shape[1] + observations[:, 1:]).astype(np.int32)

    def steer(self, horizontal: int, vertical: int) -> int | None:
        offset = (-vertical, horizontal)
        return OFFSETS.index(offset) if offset in OFFSETS[:4] else None

    def could_observe(self, observations: Floats) -> Bools:
        return ((observations >= 0) & (observations < self.grid.shape) & (observations % 1 == 0)).all(axis=1)

    def rows_kept_from(self, other: World) -> tuple[Ints, Ints] | None:
        if not isinstance(other, Maze):
            return None
        ours, theirs = self.grid.shape, other.grid.shape
        row, column = np.indices(tuple(map(min, ours, theirs))).reshape(2, -1)
        return row * ours[1] + column, row * theirs[1] + column

    def matches(self) -> list[MatchOffer]:
        level, offer = self.level, partial(MatchOffer, "Race")
        roomy = min(level.shape) > 1 and len(self.grid.kind) <= _MOST_CELLS_TO_REBUILD
        race = offer(
            "Race", "Same start, same luck, one move a key press.", level, changes=_WALL_CHANGES * roomy
        )
        ends = any(cell.then == "end" and symbol in level.map for symbol, cell in level.legend.items())
        return [
            *(
                []
                if ends
                else [offer("Sprint", "A short race, since this maze has no exit.", level, brisk=True)]
            ),
            race,
            offer(
                "Crossroads race",
                "The short way or the safe way? New each time.",
                None,
                made_up=crossroads,
                changes=_WALL_CHANGES,
            ),
            MatchOffer(
                "BlindDuel",
                "Blind duel, secret maze",
                "A hidden goal, a lesser prize and pits.",
                None,
                made_up=secret_maze,
            ),
            MatchOffer(
                "BlindDuel", "Blind duel, this maze", "Only where you have been, and the rewards.", level
            ),
        ]

    def goal_outcomes(self) -> Bools:
        moves, grid, level = self.moves, self.grid, self.level
        # Nobody lands on a paying teleport, so it is known by its reward.
        paying = moves.reward > max(0.0, level.step_reward, level.bump_reward or 0.0)
        possible = moves.probability.any(axis=0) & grid.standing[:, None]
        return ((paying | grid.goals[moves.next_state]) & possible).ravel()

    def place_of(self, state: int) -> str:
        return chr(self.grid.symbols[state])

    def places_in(self, text: str) -> tuple[str, ...]:
        return tuple(text.replace(" ", ""))

    def states_at(self, place: str) -> Bools:
        return self.grid.symbols == (ord(place) if len(place) == 1 else 0)

    @cached_property
    def entered(self) -> Ints:
        grid, states = self.grid, np.arange(len(self.grid.kind), dtype=np.int32)
        # A teleport is entered, though the move ends somewhere else.
        landing = np.column_stack([landing_of(grid, states, move)[0] for move in range(len(OFFSETS))])
        landing = np.where(grid.on_leave[:, None], self.moves.next_state, landing)
        return np.where(landing == states[:, None], -1, landing).ravel()

    def exists(self, state: int) -> bool:
        return not self.grid.walls[state]

    def state_of(self, observation: Observation) -> int:
        return self.grid.number(observation)

    def observation_of(self, state: int) -> Observation:
        return self.grid.position(state)

    def state_name(self, state: int) -> str:
        row, column = self.grid.position(state)
        return f"{row},{column}"

    def went(self, action: int, outcome: int) -> int:
        return outcome % len(OFFSETS)

    def move_mark(self, move: Move) -> str:
        marks = (*self.action_marks, "·")
        return marks[move.action] + f" slip {marks[move.went]}" * (move.went != move.action)

    def touched(self, move: Move) -> tuple[Observation, ...]:
        """With any wall that it bumped into."""
        (row, column), (rows, columns) = map(int, np.add(move.state, OFFSETS[move.went])), self.grid.shape
        bumped = 0 <= row < rows and 0 <= column < columns and self.grid.walls[row * columns + column]
        return ((row, column), move.next_state) if bumped else (move.next_state,)

    @property
    def odds(self) -> str:
        level = self.level
        slips = f", and {level.randomness}" * (level.slip.total > 0)
        return f"A step pays {level.step_reward:zg}{slips}.".replace(" -", " −")

    def laid_out(self, entries: list[T], vacant: Callable[[str], T]) -> list[list[T]]:
        columns, cells = (
            self.grid.shape[1],
            zip(entries, self.standing.tolist(), self.grid.symbols.tolist(), strict=True),
        )
        shown = [entry if stands else vacant(chr(symbol)) for entry, stands, symbol in cells]
        return [shown[start : start + columns] for start in range(0, len(shown), columns)]


def _typical_route(floor: Bools) -> int:
    """A rough number of moves across a map, with no search. The fewer its loops, the more its routes wind."""
    cells = np.count_nonzero(floor)
    joins = np.count_nonzero(floor[1:] & floor[:-1]) + np.count_nonzero(floor[:, 1:] & floor[:, :-1])
    loops = max(int(joins - cells) + 1, 1)
    return int(min(cells / loops**0.5, cells**0.8))
