"""What Run shows: the search, the practice and the test walks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from agents.exact.graph import Heartbeat
from agents.support.jit import seconds_uncompiled
from agents.values.estimates import Estimates
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.goal import Walk
from game.play.puzzles.learning import Audience, Frame, film, search, training_steps
from game.play.puzzles.routes import problem_of, route_of
from game.play.puzzles.verdict import Verdict, judge
from game.play.snapshot import Actor, Feeling, Pane, Role, Snapshot, Trail
from game.worlds.env import Move, Pose

_MOVE_SECONDS, _REST_SECONDS = 0.24, 0.45
_SEARCH_SECONDS, _PRACTICE_SECONDS, _TEST_SECONDS = 7.0, 2.4, 5.0  # the longest that each may take
_UNCOMPILED_SECONDS = 0.25  # then practice that is only for show is cut short, and the player need not wait
Kind = Literal["search", "discovery", "practice", "test"]


@dataclass(frozen=True)
class Moment:
    kind: Kind
    snapshot: Snapshot
    steps: int
    feeling: Feeling
    paid: float = 0.0  # so far, in a test walk


@dataclass(frozen=True)
class _Part:
    count: int
    seconds: float  # for each of its moments
    moment: Callable[[int], Moment]
    waits: bool = False  # at its end, for the player


def _board(attempt: Attempt, pane: Pane, pace: float = 0.0) -> Snapshot:
    overlays = attempt.table.overlays or (("values",) if attempt.level.shape else ())
    return Snapshot(attempt.level, (pane,), overlays, pace=pace, plain=True)


def _trail(attempt: Attempt, role: Role, moves: Sequence[Move]) -> tuple[Trail, ...]:
    cells = (*(move.state for move in moves[:1]), *(move.next_state for move in moves))
    return (Trail(role, cells),) if attempt.level.shape and moves else ()


def at_rest(attempt: Attempt) -> Snapshot:
    """The board while the player works on it."""
    table, problem = attempt.table, attempt.world.problem
    if not problem:
        return _board(attempt, Pane(actors=(Actor("", "agent", attempt.world.env(table.seed).pose),)))
    habit = _trail(attempt, "agent", route_of(attempt.world, table.habit, table.seed).moves)
    if table.play not in ("walk", "teach"):
        starts = problem.starts.tolist()
        shown = starts if attempt.level.shape and len(starts) <= 4 else starts[:1]
        actors = tuple(Actor("", "agent", problem.first_pose(at)) for at in shown)
        return _board(attempt, Pane(actors=actors, trails=habit))
    route = attempt.route
    episode = route.episodes[-1] if route.episodes else ()
    last = episode[-1] if episode else None
    pose = last.next_state if last and last.terminated and attempt.level.shape else route.pose
    you = Actor("", "human", pose, last, len(attempt.answer.moves), len(episode))
    if table.play == "walk":
        seen = {route.pose, *_seen(attempt, route.moves)}
        return _board(attempt, Pane(actors=(you,), revealed=tuple(seen)), _MOVE_SECONDS / 2)
    taught = sum((_trail(attempt, "human", each) for each in route.episodes), ())
    return _board(attempt, Pane(actors=(you,), trails=taught or habit), _MOVE_SECONDS / 2)


def _seen(attempt: Attempt, moves: Iterable[Move]) -> set[Pose]:
    problem = problem_of(attempt.world)
    return {place for move in moves for place in (move.state, *problem.touched(move))}


def feeling_after(verdict: Verdict) -> Feeling:
    """It knows nothing of the goal, so after a failure it feels what it was paid."""
    moves = verdict.walks[0].moves if verdict.walks else ()
    if verdict.solved or not moves:
        return "proud" if verdict.solved else "calm"
    if moves[-1].terminated:
        return "delighted" if moves[-1].reward > 0 else "hurt"
    if sum(move.reward for move in moves) > 0:
        return "greedy"
    return "dizzy" if len({move.next_state for move in moves}) < len(moves) else "calm"


def practising(attempt: Attempt, frame: Frame, estimates: Estimates | None = None) -> Moment:
    actor = Actor("", "agent", frame.pose, serial=-frame.steps, feeling="curious")
    ghosts = () if frame.ghosts is None else tuple(map(tuple, frame.ghosts.tolist()))
    pane = Pane(actors=(actor,), estimates=estimates, ghosts=ghosts)
    return Moment("practice", _board(attempt, pane), frame.steps, "curious")


class Showing:
    """Making one is slow, so do that in a Job. After that it only replays.

    Practice with physics takes too long to do twice, so `audience` sees it as it happens.
    """

    def __init__(
        self, attempt: Attempt, report: Heartbeat | None = None, audience: Audience | None = None
    ) -> None:
        self.attempt, self.verdict = attempt, judge(attempt, report, audience)
        self._parts = [] if attempt.table.play == "walk" else [*self._learning(report), *self._tests()]
        self._clock = 0.0  # within the first part that is left

    @property
    def over(self) -> bool:
        return not self._parts

    @property
    def waiting(self) -> bool:
        return not self.over and self._parts[0].waits

    def update(self, seconds: float) -> None:
        self._clock += seconds
        if not (self.over or self.waiting) and self._clock >= self._parts[0].count * self._parts[0].seconds:
            self.go_on()

    def go_on(self) -> None:
        self._parts, self._clock = self._parts[1:], 0.0

    def skip(self) -> None:
        self._parts = []

    def now(self) -> Moment:
        part = self._parts[0]
        return part.moment(min(int(self._clock / part.seconds), part.count - 1))

    def outcome(self) -> Snapshot:
        """Each test walk as a trail, with the creature at the end of the telling one."""
        attempt, verdict = self.attempt, self.verdict
        if attempt.table.play == "walk":
            fogged = at_rest(attempt)
            if not verdict.solved:
                return fogged
            trail = _trail(attempt, "human", verdict.walks[0].moves)
            return _board(attempt, Pane(actors=fogged.panes[0].actors, trails=trail), fogged.pace)
        walk = verdict.walks[0]
        last, steps = walk.moves[-1] if walk.moves else None, len(walk.moves)
        actor = Actor("", "agent", walk.poses[-1], last, steps, steps, feeling=feeling_after(verdict))
        trails = sum((_trail(attempt, "agent", each.moves) for each in verdict.walks), ())
        return _board(attempt, Pane(actors=(actor,), estimates=verdict.estimates, trails=trails))

    def _learning(self, report: Heartbeat | None) -> Iterator[_Part]:
        attempt = self.attempt
        if attempt.table.play == "paint" or not (attempt.world.problem and training_steps(attempt)):
            return
        searched = 0
        if attempt.table.guess == "search":
            moves, found = search(attempt, self.verdict.seed)
            searched = len(moves)
            yield from self._search(moves, found)
        frames, patience = [], seconds_uncompiled() + _UNCOMPILED_SECONDS
        for frame in film(attempt, self.verdict.seed, report=report):
            if frame.steps >= searched:
                frames.append(frame)
                if attempt.table.steps is None and seconds_uncompiled() > patience:
                    break
        tables: list[Estimates | None] = []
        for frame in frames:
            tables.append(frame.estimates or (tables[-1] if tables else None))

        def moment(index: int) -> Moment:
            return practising(attempt, frames[index], tables[index])

        yield _Part(len(frames), _PRACTICE_SECONDS / len(frames), moment)

    def _search(self, moves: list[Move], found: bool) -> Iterator[_Part]:
        if not moves:
            return
        pace = min(_MOVE_SECONDS / 2, _SEARCH_SECONDS / len(moves))

        def moment(index: int, kind: Kind = "search", feeling: Feeling = "curious") -> Moment:
            move = moves[index]
            feeling = "hurt" if move.terminated and kind == "search" else feeling
            actor = Actor("", "agent", move.next_state, move, index + 1, index + 1, feeling=feeling)
            seen = (
                tuple(_seen(self.attempt, dict.fromkeys(moves[: index + 1])))
                if self.attempt.level.shape
                else None
            )
            pane = Pane(actors=(actor,), revealed=seen)
            return Moment(kind, _board(self.attempt, pane, pace), index + 1, feeling)

        yield _Part(len(moves), pace, moment)
        if found:
            yield _Part(1, 1.0, lambda _: moment(len(moves) - 1, "discovery", "delighted"), waits=True)

    def _tests(self) -> Iterator[_Part]:
        """The telling walk comes last, since the verdict speaks of it."""
        walks = self.verdict.walks
        steps = max(sum(len(walk.moves) for walk in walks), 1)
        pace = min(self.attempt.world.step_seconds or _MOVE_SECONDS, _TEST_SECONDS / steps)
        for walk in reversed(walks):
            yield from self._test(walk, self.verdict.estimates, pace)

    def _test(self, walk: Walk, estimates: Estimates | None, pace: float) -> Iterator[_Part]:
        attempt, paid = self.attempt, list(accumulate((move.reward for move in walk.moves), initial=0.0))

        def moment(steps: int) -> Moment:
            move = walk.moves[steps - 1] if steps else None
            actor = Actor("", "agent", walk.poses[steps], move, steps, steps, paid[steps])
            pane = Pane(
                actors=(actor,),
                estimates=estimates,
                trails=_trail(attempt, "agent", walk.moves[: max(steps - 1, 0)]),
            )
            feeling: Feeling = "calm"
            if move and move.terminated:
                feeling = "delighted" if move.reward > 0 else "hurt"
            elif paid[steps] > 0:
                feeling = "greedy"
            return Moment("test", _board(attempt, pane, pace), steps, feeling, paid[steps])

        last = len(walk.moves)
        yield _Part(1, _REST_SECONDS, moment)
        yield _Part(last, pace, lambda index: moment(max(index, 0) + bool(last)))
        yield _Part(1, _REST_SECONDS, lambda _: moment(last))
