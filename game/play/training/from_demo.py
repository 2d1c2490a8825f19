"""Teaching: an agent studies the moves that it is shown, makes them its own, and learns on from there."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from agents.agent import Agent
from agents.support.errors import InputError
from agents.support.jit import kernel, unsigned
from agents.support.step import Step
from agents.values.values import Values
from game.play.training.demonstration import (
    Demonstration,
    Walk,
    best_exits,
    demonstration_of,
    least_good_ending,
    walks_of,
)
from game.play.training.run import Run
from game.worlds.env import Move

Report = Callable[[float], None]  # is told the share done

_ROUNDS = 3  # each is a pass forwards and a pass backwards
_CHUNK = 4096  # moves between progress reports
_MARGIN = 0.1  # of a route's largest return, by which other actions are put below it
_DOOMED_SECONDS = 0.5  # before a fall, in which the moves are no example
_STEADY_ALPHA = 0.3
_COPYING_MARGIN = 0.02  # of the range of values, by which an action never shown is put below the usual one
_TICKS_A_MOVE = 100  # in real time, so many steps tell about as much as one move through a maze


@dataclass(frozen=True)
class Taught:
    """What an agent took from a demonstration."""

    moves: int = 0  # that could happen in its level
    route: tuple[Move, ...] = ()  # those that it now makes itself, where the task is to get somewhere
    arrives: bool = False  # the route reaches a good ending
    copied: int = 0  # those that it now copies, where the task is to carry on

    @property
    def sentence(self) -> str:
        if not self.moves:
            return "None of those moves could happen in this level."
        if self.arrives:
            return f"It learned a route of {_moves(len(self.route))}. It walks that, then looks for better."
        if self.route:
            return f"It learned {_moves(len(self.route))}. It follows them, and explores from there."
        if self.copied:
            return f"It copies {_moves(self.copied)}, and practises from there."
        return "That walk got nowhere good, so it learned only what the moves cost."


def _moves(count: int) -> str:
    return f"{count:,} move{'s' * (count != 1)}"


def teach(run: Run, moves: Sequence[Move], report: Report | None = None) -> Taught:
    """Put `moves` through the method's own rule, and make them what it does next, whatever it knew.

    Only settings that were left automatic are changed. The counters are left alone.
    """
    if run.method.predicts:
        raise InputError("This agent evaluates the level's policy, so it cannot be taught another.")
    shown, problem = demonstration_of(run.world, moves), run.world.problem
    if not len(shown.action):
        return Taught()
    good = least_good_ending(problem) if problem else None
    if good is None:
        taught = Taught(len(shown.action), copied=_copy(run, shown, report))
    else:
        walks = list(walks_of(shown, run.gamma, good, run.estimates().values()))
        taught = _follow(run, moves, shown, walks, report)
    _explore_less(run, taught)
    if problem:
        run.driver.begin_like(run.world.env(run.seed + run.steps))
    return taught


def _follow(
    run: Run, moves: Sequence[Move], shown: Demonstration, walks: list[Walk], report: Report | None
) -> Taught:
    if not walks:
        _study(run, shown, report)
        return Taught(len(shown.action))
    problem, learner = run.world.problem, run.learner
    assert problem
    exits, returns = best_exits(shown, walks)
    states, starts = shown.state[exits, 0], set(problem.starts.tolist())

    def merit(walk: Walk) -> tuple[bool, bool, bool, float]:
        whole = shown.state[walk.moves[0], 0] in starts
        return (
            walk.arrives,
            walk.by_person,
            whole,
            walk.returns[0] if walk.arrives and whole else len(walk.moves),
        )

    best = max(walks, key=merit)
    margin = _MARGIN * (float(np.abs(returns).max()) or run.tuning.reward_size)
    if best.arrives and run.level.agent.initial_q is None:
        learner.expect_at_most(returns.min() - margin)
    # Or planning and replay would bring an old habit back before it had tried the route.
    learner.drop_false_memories(lambda state, *_: ~np.isin(state, states))
    _study(run, shown, report)
    learner.take_route(states, shown.action[exits], returns, margin)
    run.after_this_episode(partial(learner.explore_around, states))
    by_chance = run.method.on_policy or (problem.mdp.probability % 1).any()
    if run.settings.alpha_fade and by_chance:  # or one slip, or one random move, would wipe the route out
        run.settings.alpha = min(run.settings.alpha, _STEADY_ALPHA)
    return Taught(len(shown.action), tuple(moves[shown.source[move]] for move in best.moves), best.arrives)


def _copy(run: Run, shown: Demonstration, report: Report | None) -> int:
    """Returns how many of the moves were worth copying: all but those that led to a fall."""
    _study(run, shown, report)
    doomed = max(1, round(_DOOMED_SECONDS / (run.world.step_seconds or np.inf)))
    sound = np.ones(len(shown.action), np.bool_)
    for episode in shown.episodes():
        sound[max(episode.start, episode.stop - doomed) : episode.stop] = not shown.terminated[episode[-1]]
    if sound.any():
        lowest, highest = run.tuning.possible_values
        margin = _COPYING_MARGIN * (
            highest - lowest if np.isfinite(highest - lowest) else run.tuning.reward_size
        )
        run.learner.imitate(shown.state[sound], shown.action[sound], margin)
    return int(sound.sum())


def _explore_less(run: Run, taught: Taught) -> None:
    """The more it was shown, the less. After one episode, ε is back at its floor at least."""
    given = run.level.agent
    if given.epsilon is None and given.epsilon_decay is None:
        shown = len(taught.route) or taught.copied / (_TICKS_A_MOVE if run.world.real_time else 1)
        epsilon = 0.0 if taught.arrives else 1 / (1 + shown**2)
        run.settings.epsilon = min(run.settings.epsilon, epsilon)


def _study(run: Run, shown: Demonstration, report: Report | None) -> None:
    count = len(shown.action)
    # Forwards, traces and returns see whole episodes. Backwards, one-step rules carry a reward all the way.
    passes = [shown, shown._replace(truncated=~shown.terminated).at(slice(None, None, -1))] * _ROUNDS
    q, run.last = run.learner.stepper.tried, None
    with run.learner.studying(shown.state, shown.action) as agent:
        for number, order in enumerate(passes):
            for first in range(0, count, _CHUNK):
                arguments = agent, q, order.at(slice(first, first + _CHUNK))
                _feed.unchecked(*arguments)(*arguments)
                if report:
                    report((number + min(1, (first + _CHUNK) / count)) / len(passes))


@kernel
def _feed(agent: Agent, q: Values, shown: Demonstration) -> None:
    for move in range(len(shown.action)):
        state, next_state = q.state_of(shown.state[move]), q.state_of(shown.next_state[move])
        action, reward = unsigned(shown.action[move]), shown.reward[move]
        agent.learn(Step(state, action, reward, next_state, shown.terminated[move], shown.truncated[move], 0))
