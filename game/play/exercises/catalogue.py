"""The exercises, and the mark that a solution gets."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from agents.support.errors import InputError
from game.play.exercises.backups import BEST, EXPECTED
from game.play.exercises.choices import judge_act_alone, judge_choices
from game.play.exercises.diagnosis import Crash, Finding
from game.play.exercises.linear import judge_transfer, judge_values, judge_weights
from game.play.exercises.planners import judge_evaluation, judge_greedy, judge_solving, judge_sweeps
from game.play.exercises.replay import judge_own_update, judge_replay
from game.play.exercises.solution import Solution
from game.play.exercises.updates import Q_LEARNING, SARSA, Rule, follows_settings, judge_updates
from game.play.student.guard import AgentError

Part = Callable[[Solution, np.random.Generator], Finding]
_BUILT_ON_THE_REST = judge_solving, judge_transfer  # so they are tried only once those are right
_UNWRITTEN = "NotImplementedError"
_DEAF = (
    "It reads α, γ or ε only once, though. Read `settings` at each step, or it will miss the game's sliders, "
    "and an ε that falls."
)


class Exercise(NamedTuple):
    name: str
    about: str
    parts: tuple[Part, ...]  # of equal weight
    rule: Rule | None = None  # of its agent's update


_ALL = (
    Exercise("policy-evaluation", "one sweep towards a policy's values", (partial(judge_sweeps, EXPECTED),)),
    Exercise(
        "value-iteration",
        "one sweep towards the best values, and their policy",
        (partial(judge_sweeps, BEST), judge_greedy),
    ),
    Exercise(
        "policy-iteration",
        "evaluate a policy, improve it, and repeat",
        (judge_evaluation, judge_greedy, judge_solving),
    ),
    Exercise("epsilon-greedy", "explore now and then, and break ties at random", (judge_act_alone,)),
    Exercise(
        "q-learning",
        "learn the value of acting best, while exploring",
        (partial(judge_updates, Q_LEARNING), judge_choices),
        Q_LEARNING,
    ),
    Exercise(
        "sarsa",
        "learn the value of what you really do",
        (partial(judge_updates, SARSA), judge_choices),
        SARSA,
    ),
    Exercise(
        "replay",
        "Q-learning that also learns again from a buffer",
        (judge_own_update, judge_replay, judge_choices),
    ),
    Exercise(
        "linear-q-learning",
        "a few weights in place of a table, tried in a new maze",
        (judge_values, judge_weights, judge_transfer),
    ),
)
EXERCISES = {exercise.name: exercise for exercise in _ALL}


class Result(NamedTuple):
    passed: bool
    score: float  # from 0 to 1
    feedback: tuple[str, ...]  # sentences


def exercise_named(name: str) -> Exercise:
    if name not in EXERCISES:
        raise InputError(f"there is no exercise called {name!r}; choose from {', '.join(EXERCISES)}")
    return EXERCISES[name]


def check(exercise: Exercise, solution: Solution, seed: int) -> Result:
    """The same code and seed give the same result."""
    faults: dict[str, str] = {}  # the first case that showed each
    scores, endless = [0.0] * len(exercise.parts), False
    for index, part in enumerate(exercise.parts):
        if faults and part in _BUILT_ON_THE_REST:
            continue
        try:
            scores[index], found = part(solution, np.random.default_rng([seed, index]))
        except (AgentError, Crash) as failure:
            error, case = (failure.error, failure.case) if isinstance(failure, Crash) else (failure, "")
            told = case and error.cause != _UNWRITTEN
            found = ((in_words(error, solution.file), f"that was {case}" if told else ""),)
            endless = error.endless
        for says, case in found:
            if not says.startswith(tuple(faults)):
                faults[says] = f"{says}. {case[0].upper()}{case[1:]}." if case else f"{says}."
        if endless:
            break
    if faults:
        return Result(False, round(float(np.mean(scores)), 2), tuple(faults.values()))
    deaf = exercise.rule and not follows_settings(solution, exercise.rule)
    return Result(True, 1.0, ("It does what the task asks on every probe.", *([_DEAF] if deaf else [])))


def in_words(error: AgentError, file: str) -> str:
    """Without the solution's own path, which stands beside its feedback."""
    line = f"Line {error.line}" + f" of {Path(error.file).name}" * (error.file != file)
    if error.cause == _UNWRITTEN:
        return f"{line}: this part is not written yet"
    cause = "this ran for too long; perhaps a loop never ends" if error.endless else error.cause.rstrip(".")
    return f"{line}: {cause}" if error.line else cause if cause[:1].isupper() else f"It {cause}"
