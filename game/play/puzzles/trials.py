"""Puts a creature to the test: exactly where there is an MDP, and by playing episodes elsewhere."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from agents.exact.backup import best_actions
from agents.exact.graph import Heartbeat
from agents.exact.solution import solve
from agents.support.arrays import Bools, Floats
from agents.support.random_streams import Purpose, generator
from agents.values.estimates import Estimates
from game.play.evaluation.measures import computed_estimates, discount_of, start_value
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.goal import ROUNDING, Goal, Prospects, Walk
from game.play.puzzles.learning import Audience, film, seeds_of, train, training_steps, untrained
from game.play.puzzles.routes import painted_policy
from game.worlds.env import Pose
from game.worlds.world import World

_EPISODES = 5  # for each run in a world with physics
_LONGEST_EPISODE = 10_000
_FINES = (0.01, 0.1, 1, 1000)  # times the largest reward


@dataclass(frozen=True)
class Trial:
    seed: int
    share: float  # of episodes that succeed
    walks: Callable[[bool], tuple[Walk, ...]]  # first one that succeeds, or one that does not, as asked
    estimates: Estimates | None = None
    prospects: Prospects | None = None
    falls: float = 0.0  # times that it did what it must not, while learning
    finds: float | None = None  # times that it reached the goal, if it had to find that alone


def trials_of(
    attempt: Attempt, report: Heartbeat | None = None, audience: Audience | None = None
) -> Iterator[Trial]:
    """One for each run."""
    table = attempt.table
    if not attempt.world.problem:
        yield from _played_until_decided(attempt, report, audience)
        return
    goal = Goal(attempt.world, table)
    if table.play == "walk":
        route = attempt.route
        walk = goal.walk_of(route.episodes[-1] if route.episodes else (), route.state)
        yield Trial(table.seed, float(walk.succeeded), lambda _: (walk,))
    elif table.play == "paint":
        yield _painted(attempt, goal, report)
    elif table.steps is None:
        yield optimal_trial(attempt, report)
    else:
        yield from (_trained(attempt, goal, seed, report) for seed in seeds_of(attempt))


def optimal_trial(attempt: Attempt, report: Heartbeat | None = None) -> Trial:
    goal = Goal(attempt.world, attempt.table)
    q = solve(goal.problem.mdp, discount_of(attempt.level, attempt.world), report=report).q
    return _exact(goal, _greedy(goal, q == q.max(axis=1, keepdims=True)), computed_estimates(q), report)


def obedient_value(attempt: Attempt, report: Heartbeat | None = None) -> float | None:
    """What a start is worth to a creature that meets the goal because failure is fined.

    The lightest fine that works is used, since a heavy one makes it pay dearly for needless caution.
    """
    goal, gamma = Goal(attempt.world, attempt.table), discount_of(attempt.level, attempt.world)
    mdp = goal.problem.mdp
    fails = goal.spoils | (mdp.ended & ~goal.arrives & bool(goal.reach))
    largest = float(np.abs(mdp.reward).max()) or 1.0
    for fine in _FINES:
        q = solve(mdp._replace(reward=mdp.reward - fine * largest * fails), gamma, report=report).q
        policy = _greedy(goal, q == q.max(axis=1, keepdims=True))
        if Prospects(goal, policy, report).share >= attempt.table.share - ROUNDING:
            return start_value(goal.problem, gamma, policy, report)
    return None


def _painted(attempt: Attempt, goal: Goal, report: Heartbeat | None) -> Trial:
    policy = painted_policy(goal.problem, attempt.answer.arrows)
    values = solve(goal.problem.mdp, discount_of(attempt.level, attempt.world), policy, report).values
    return _exact(goal, policy, computed_estimates(policy, values), report)


def _trained(attempt: Attempt, goal: Goal, seed: int, report: Heartbeat | None) -> Trial:
    run, mdp = untrained(attempt, seed), goal.problem.mdp
    taught = run.estimates().tries().copy()
    estimates = train(run, training_steps(attempt), report).estimates()
    tries = estimates.tries() - taught
    # A table that has diverged prefers nothing.
    q = np.where(mdp.feasible, np.nan_to_num(estimates.q, nan=0.0, posinf=1e300, neginf=-1e300), -np.inf)
    prospects = Prospects(goal, _greedy(goal, best_actions(q)), report)
    falls, finds = (float((tries * mdp.expected(kind)).sum()) for kind in (goal.spoils, goal.arrives))
    alone = run.steps and not (attempt.table.habit or attempt.answer.moves)
    found = finds if goal.reach and alone else None
    return Trial(
        seed, prospects.share, lambda kind: prospects.walks(kind, seed), estimates, prospects, falls, found
    )


def _greedy(goal: Goal, best: Bools) -> Floats:
    """Ties are all taken, evenly."""
    best = best & goal.problem.mdp.feasible
    return best / np.maximum(best.sum(axis=1, keepdims=True), 1)


def _exact(goal: Goal, policy: Floats, estimates: Estimates, report: Heartbeat | None) -> Trial:
    prospects, seed = Prospects(goal, policy, report), goal.table.seed
    return Trial(seed, prospects.share, lambda kind: prospects.walks(kind, seed), estimates, prospects)


def _played_until_decided(
    attempt: Attempt, report: Heartbeat | None, audience: Audience | None
) -> Iterator[Trial]:
    """Each run takes seconds, so those that could not change the verdict are left out."""
    seeds, won = seeds_of(attempt), 0.0
    needed = (attempt.table.share - ROUNDING) * len(seeds)
    for done, seed in enumerate(seeds, 1):
        yield (trial := _played(attempt, seed, report, audience))
        won += trial.share
        if not won < needed <= won + len(seeds) - done:
            return


def _played(attempt: Attempt, seed: int, report: Heartbeat | None, audience: Audience | None) -> Trial:
    for frame in film(attempt, seed, report=report):
        if audience and frame.steps:  # before the first step, it may still have to compile
            audience(frame)
    estimates = frame.estimates
    assert estimates
    walks = [_episode(attempt, estimates, _EPISODES * seed + number, report) for number in range(_EPISODES)]
    share = float(np.mean([walk.succeeded for walk in walks]))
    return Trial(seed, share, lambda kind: (max(walks, key=lambda walk: walk.succeeded == kind),), estimates)


def _episode(attempt: Attempt, estimates: Estimates, seed: int, report: Heartbeat | None) -> Walk:
    """It succeeds by lasting until time is up, inside `keep` all along and inside `finish` at the end."""
    world, table, rng = attempt.world, attempt.table, generator(seed, Purpose.EVALUATION)
    env, moves = world.env(seed), []
    poses = [env.pose]
    for _ in range(table.within or _LONGEST_EPISODE):
        moves.append(move := env.step(estimates.choose(world.encode(np.array([env.observation]))[0], rng)))
        poses.append(env.pose)
        if move.terminated or move.truncated:
            break
    if report:
        report()
    states = [true_state(world, pose) for pose in poses[1:]]
    spoilt_at = next((at for at, numbers in enumerate(states) if astray(numbers, table.keep)), None)
    succeeded = spoilt_at is None and not moves[-1].terminated and not astray(states[-1], table.finish)
    return Walk(tuple(moves), tuple(poses), succeeded, spoilt_at=spoilt_at)


def true_state(world: World, pose: Pose) -> dict[str, float]:
    """Without the noise that an agent sees."""
    return dict(zip(world.variables, pose, strict=False))


def astray(numbers: dict[str, float], bounds: dict[str, tuple[float, float]]) -> str:
    """The first variable that is out of its bounds, if any is."""
    return next(
        (name for name, (low, high) in bounds.items() if numbers[name] < low or numbers[name] > high), ""
    )
