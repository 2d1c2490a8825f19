"""What fits a level. Views index arrays with a snapshot's numbers, so a stranger's are checked first."""

import math
from itertools import pairwise
from typing import get_args

from agents.support.errors import InputError
from game.play.snapshot import Chart, Pane, Snapshot
from game.worlds.env import Move
from game.worlds.level import Overlay
from game.worlds.outline import Outline

LARGEST = 1e30  # of a return or a count
_MOST_PANES, _MOST_ACTORS, _MOST_GHOSTS, _MOST_TRAILS = 4, 8, 256, 16
_MOST_SERIES, _MOST_POINTS, _MOST_LINES, _SLOWEST_PACE = 16, 10_000, 100, 3600


def require(holds: object, what: str) -> None:
    if not holds:
        raise InputError(f"is damaged: {what} is out of range")


def check_snapshot(snapshot: Snapshot, bounds: Outline) -> None:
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


def _check_move(move: Move, bounds: Outline) -> None:
    require(bounds.observed((move.state, move.next_state)), "a move's state")
    require(0 <= move.action < len(bounds.actions) and 0 <= move.went <= len(bounds.actions), "an action")
    require(abs(move.reward) <= LARGEST, "a reward")


def _check_actors(pane: Pane, bounds: Outline) -> None:
    require(pane.estimates is None, "a table")
    require(len(pane.actors) <= _MOST_ACTORS and len(pane.ghosts) <= _MOST_GHOSTS, "the number of players")
    poses = (*(actor.pose for actor in pane.actors), *pane.ghosts)
    require(all(bounds.holds(pose, bounds.pose_size) for pose in poses), "a pose")
    for actor in pane.actors:
        require(not actor.estimate or bounds.observed([actor.estimate]), "an estimate")
        require(actor.steps >= 0 and abs(actor.score) <= LARGEST, "a player's score")
        if actor.move:
            _check_move(actor.move, bounds)


def _check_marks(pane: Pane, bounds: Outline) -> None:
    if pane.step_detail:
        row, action = pane.step_detail.replayed_pair or (0, 0)
        require(0 <= action < len(bounds.actions), "an action")
        lists = (pane.step_detail.rows, (row,), *pane.step_detail.paths)
        require(all(min(rows) >= 0 and max(rows) < bounds.rows for rows in lists if rows), "an updated row")
    require(not pane.buffer or 0 <= pane.buffer[0] <= pane.buffer[1], "the replay buffer")
    require(bounds.observed(pane.revealed or ()), "a revealed cell")
    require(len(pane.trails) <= _MOST_TRAILS, "the number of paths")
    for trail in pane.trails:
        require(bounds.observed((*trail.cells, *(cell for cell, _, _ in trail.mistakes))), "a path")
        require(all(0 <= action < len(bounds.actions) for _, action, _ in trail.mistakes), "a mistake")
