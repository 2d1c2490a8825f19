"""The creature's training in a puzzle. A screen that shows these runs shows the very ones that are judged."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from agents.exact.graph import Heartbeat
from agents.support.arrays import Floats
from agents.support.random_streams import MAX_SEED
from agents.values.estimates import Estimates
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.routes import route_of
from game.play.puzzles.table import places
from game.play.training.from_demo import teach
from game.play.training.run import Run
from game.worlds.env import Move, Pose

_PHYSICAL_RUNS = 3
_STEPS_BETWEEN_REPORTS = 50_000
_FILM_BYTES = 2**26
LONGEST_SEARCH = 5000  # steps


@dataclass(frozen=True)
class Frame:
    steps: int
    episodes: int
    pose: Pose
    ghosts: Floats | None
    estimates: Estimates | None  # left out of some frames of a large table


Audience = Callable[[Frame], object]


def seeds_of(attempt: Attempt) -> list[int]:
    """Physics differs in its last digits between systems, so one run is not enough there."""
    table = attempt.table
    runs = table.runs or (1 if attempt.world.problem else _PHYSICAL_RUNS)
    return [(table.seed + run) % (MAX_SEED + 1) for run in range(runs)]


def training_steps(attempt: Attempt) -> int:
    """Where the optimal policy is judged, training is only for show."""
    steps = attempt.table.steps
    return attempt.world.tuning.budget if steps is None else steps


def untrained(attempt: Attempt, seed: int) -> Run:
    """With its habit and whatever the player taught it."""
    run, table = Run(attempt.level, seed), attempt.table
    if table.habit:
        teach(run, route_of(run.world, table.habit, table.seed).moves)
    if table.play == "teach" and attempt.answer.moves:
        teach(run, attempt.route.moves)
    return run


def train(run: Run, last_step: int, report: Heartbeat | None = None) -> Run:
    while run.steps < last_step:
        run.advance(min(_STEPS_BETWEEN_REPORTS, last_step - run.steps))
        if report:
            report()
    return run


def film(attempt: Attempt, seed: int, count: int = 60, report: Heartbeat | None = None) -> Iterator[Frame]:
    """Moments of one run from its first step to its last. Most are early, when most is learned."""
    run, last = untrained(attempt, seed), training_steps(attempt)
    moments = np.unique(np.round(np.linspace(0, 1, count) ** 3 * last).astype(np.int64))
    every = 1 + 2 * run.estimates().q.nbytes * count // _FILM_BYTES
    for index, moment in enumerate(moments.tolist()):
        train(run, moment, report)
        kept = index % every == 0 or moment == last
        ghosts = None if run.driver.ghosts is None else run.driver.ghosts.copy()
        yield Frame(
            run.steps, run.episodes, run.driver.pose, ghosts, run.estimates().copy() if kept else None
        )


def search(attempt: Attempt, seed: int) -> tuple[list[Move], bool]:
    """The first moves of a run, up to its first discovery of the goal, and whether it made one."""
    run, moves, problem = untrained(attempt, seed), [], attempt.world.problem
    reach = places(problem, attempt.table.reach) if problem else ()
    for _ in range(min(training_steps(attempt), LONGEST_SEARCH) if reach else 0):
        moves.append(move := run.step())
        if problem and move.terminated and problem.place_of(problem.state_of(move.next_state)) in reach:
            return moves, True
    return moves, False
