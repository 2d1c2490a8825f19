"""The moves in a demo: where some are missing, which make a run to race, and which an agent can study."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from game.play.snapshot import Snapshot
from game.worlds.catalogue import outline_of, world_of
from game.worlds.env import Move
from game.worlds.level import Level
from game.worlds.world import World

Moments = Iterable[tuple[float, Snapshot]]
_MOST_KEPT = 200_000  # moves, in a lesson or in one episode


@dataclass(frozen=True)
class Gap:
    """Training that went too fast to be shown move by move."""

    steps: int


@dataclass(frozen=True)
class Episode:
    level: Level
    moves: tuple[Move, ...]

    @property
    def score(self) -> float:
        return sum(move.reward for move in self.moves)


def transitions(
    moments: Moments, start: float = 0.0, end: float = math.inf
) -> Iterator[tuple[float, Level, Move | Gap]]:
    """Every move in order, and one Gap, timed at its end, for each stretch of unrecorded training."""
    before: Snapshot | None = None
    gap: tuple[float, Level, Gap] | None = None
    for seconds, snapshot in moments:
        if seconds > end:
            break
        if seconds < start:
            before = snapshot
            continue
        if before and (skipped := _skipped(before, snapshot)):
            gap = seconds, snapshot.level, Gap(skipped + (gap[2].steps if gap else 0))
        if gap and snapshot.moves:
            yield gap
            gap = None
        yield from ((seconds, snapshot.level, move) for move in snapshot.moves)
        before = snapshot
    if gap:
        yield gap


def _skipped(before: Snapshot, now: Snapshot) -> int:
    # At a watched pace the counter also jumps, but only when looking back or changing agents.
    if not (before.counters and now.counters) or (before.pace and now.pace):
        return 0
    shown = len(now.moves) * outline_of(now.level).lanes if now.moves else 0
    return max(now.counters.steps - before.counters.steps - shown, 0)


def lesson_for(level: Level, moments: Moments) -> list[Move]:
    """The latest moves that were made in the same kind of world. Those of a match's two sides are parted."""
    moves: deque[Move] = deque(maxlen=_MOST_KEPT)
    for _, snapshot in moments:
        if snapshot.level.world == level.world:
            moves += snapshot.moves
    return sorted(moves, key=lambda move: move.actor)


def best_run(moments: Moments) -> Episode | None:
    """A player's best episode, or else the agent's, in the last maze in which they finished one."""
    best: dict[bool, Episode] = {}
    for episode in _episodes(moments):
        played = episode.moves[0].actor in ("human", "scripted")
        rival = best.get(played)
        if not rival or not rival.level.same_world(episode.level) or episode.score > rival.score:
            best[played] = episode
    return best.get(True) or best.get(False)


def _episodes(moments: Moments) -> Iterator[Episode]:
    """Those that one actor took from a start to an ending, with no move missing and no edit on the way."""
    world: World | None = None
    walks: dict[str, list[Move]] = {}
    for _, level, move in transitions(moments):
        if isinstance(move, Gap):
            walks = {}
            continue
        if not world or not (world.level is level or world.level.same_world(level)):
            world, walks = world_of(level), {}
        if move.actor == "ghost" or not world.problem:
            continue
        walk = walks.pop(move.actor, [])
        if walk and walk[-1].next_state == move.state:
            walk.append(move)
        elif world.problem.state_of(move.state) in world.problem.starts:
            walk = [move]
        else:
            continue
        if move.terminated:
            yield Episode(level, tuple(walk))
        elif not move.truncated and len(walk) < _MOST_KEPT:
            walks[move.actor] = walk
