"""What fits a level. Views index arrays with a snapshot's numbers, so a stranger's are checked first."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import get_args

from agents.errors import InputError
from game.play.snapshot import Chart, Pane, Snapshot
from game.worlds.catalogue import world_of
from game.worlds.level import Level, Overlay
from game.worlds.maze.level import MazeLevel
from game.worlds.maze.world import Maze
from game.worlds.physical.world import Physical
from game.worlds.world import Move

FARTHEST = 1e4  # no body gets near this, in metres, newtons or anything else
LARGEST = 1e30  # of a return or a count
_MOST_PANES, _MOST_ACTORS, _MOST_GHOSTS, _MOST_TRAILS = 4, 8, 256, 16
_MOST_SERIES, _MOST_POINTS, _MOST_LINES, _SLOWEST_PACE = 16, 10_000, 100, 3600


@dataclass(frozen=True)
class Bounds:
    rows: int  # of a table
    actions: tuple[str, ...]
    variables: tuple[str, ...]
    pose_size: int
    lanes: int = 1
    cells: tuple[int, int] | None = None  # a maze's shape

    def holds(self, place: tuple[float, ...], size: int) -> bool:
        if len(place) != size:
            return False
        if self.cells:
            row, column = place
            return 0 <= row < self.cells[0] and 0 <= column < self.cells[1] and row % 1 == column % 1 == 0
        return all(abs(number) <= FARTHEST for number in place)

    def observed(self, observations: Iterable[tuple[float, ...]]) -> bool:
        return all(self.holds(observation, len(self.variables)) for observation in observations)


def bounds_of(level: Level) -> Bounds:
    """It compiles nothing and builds no bodies."""
    if isinstance(level, MazeLevel):
        return Bounds(math.prod(level.shape), Maze.actions, Maze.variables, 2, cells=level.shape)
    world = world_of(level)
    assert isinstance(world, Physical)
    return Bounds(world.shape.rows, world.actions, world.variables, len(world.pose_type._fields), world.lanes)


def require(holds: object, what: str) -> None:
    if not holds:
        raise InputError(f"is damaged: {what} is out of range")


def check_snapshot(snapshot: Snapshot, bounds: Bounds) -> None:
    """All but its tables and its chart."""
    require(len(snapshot.panes) <= _MOST_PANES, "the number of boards")
    require(set(snapshot.overlays) <= set(get_args(Overlay)), "an overlay")
    require(0 <= snapshot.pace <= _SLOWEST_PACE, "the pace")
    if counters := snapshot.counters:
        shares = counters.epsilon, counters.optimal_moves or 0
        require(min(counters.steps, *counters.each_episodes) >= 0, "a counter")
        require(all(0 <= share <= 1 for share in shares), "a counter")
    if board := snapshot.scoreboard:
        require(all(0 <= wins < 10**6 for wins in board.wins), "the score")
        lines = len(board.detail) + sum(1 + len(table.rows) for table in board.tables)
        require(0 <= board.rounds <= _MOST_LINES and lines <= _MOST_LINES, "the scoreboard's length")
        share = board.meter[1] if board.meter else 0
        require(0 <= board.banner_age <= _SLOWEST_PACE and 0 <= share <= LARGEST, "the scoreboard")
    for move in snapshot.moves:
        _check_move(move, bounds)
    for pane in snapshot.panes:
        _check_actors(pane, bounds)
        _check_marks(pane, bounds)


def check_chart(chart: Chart) -> None:
    require(len(chart.series) <= _MOST_SERIES and abs(chart.best or 0) <= LARGEST, "a chart")
    for points in (series.points for series in chart.series):
        require(len(points) <= _MOST_POINTS, "a curve's length")
        require(all(0 <= x <= LARGEST and (abs(y) <= LARGEST or math.isinf(y)) for x, y in points), "a curve")
        require(all(first[0] <= second[0] for first, second in pairwise(points)), "a curve")


def _check_move(move: Move, bounds: Bounds) -> None:
    require(bounds.observed((move.state, move.next_state)), "a move's state")
    require(0 <= move.action < len(bounds.actions) and 0 <= move.went <= len(bounds.actions), "an action")
    require(abs(move.reward) <= LARGEST, "a reward")


def _check_actors(pane: Pane, bounds: Bounds) -> None:
    require(pane.beliefs is None, "a table")
    require(len(pane.actors) <= _MOST_ACTORS and len(pane.ghosts) <= _MOST_GHOSTS, "the number of players")
    poses = (*(actor.pose for actor in pane.actors), *pane.ghosts)
    require(all(bounds.holds(pose, bounds.pose_size) for pose in poses), "a pose")
    for actor in pane.actors:
        require(not actor.estimate or bounds.observed([actor.estimate]), "an estimate")
        require(actor.steps >= 0 and abs(actor.score) <= LARGEST, "a player's score")
        if actor.move:
            _check_move(actor.move, bounds)


def _check_marks(pane: Pane, bounds: Bounds) -> None:
    if pane.lit:
        row, action = pane.lit.replayed_pair or (0, 0)
        require(0 <= action < len(bounds.actions), "an action")
        lists = (pane.lit.rows, (row,), *pane.lit.paths)
        require(all(min(rows) >= 0 and max(rows) < bounds.rows for rows in lists if rows), "an updated row")
    require(not pane.buffer or 0 <= pane.buffer[0] <= pane.buffer[1], "the replay buffer")
    require(bounds.observed(pane.revealed or ()), "a revealed cell")
    require(len(pane.trails) <= _MOST_TRAILS, "the number of paths")
    for trail in pane.trails:
        require(bounds.observed((*trail.cells, *(cell for cell, _, _ in trail.mistakes))), "a path")
        require(all(0 <= action < len(bounds.actions) for _, action, _ in trail.mistakes), "a mistake")
