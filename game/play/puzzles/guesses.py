"""A guess before a reveal. The right one is worked out from the very run that is then shown."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from game.play.evaluation.measures import chance_of
from game.play.puzzles.attempt import Attempt
from game.play.puzzles.goal import ROUNDING
from game.play.puzzles.learning import search
from game.play.puzzles.routes import actions_in, problem_of
from game.play.puzzles.table import places
from game.play.puzzles.trials import Trial

_SEARCHES = (10, 30, 100)  # the most steps of each option but the last
_NEVER = "nowhere"


class Question(NamedTuple):
    text: str
    options: tuple[str, ...]


def question_of(attempt: Attempt) -> Question | None:
    kind, problem = attempt.table.guess, attempt.world.problem
    if not (kind and problem):
        return None
    if kind == "move":
        moves = (name for start in problem.starts.tolist() for name in actions_in(problem, start))
        return Question("Which will be its first move?", tuple(dict.fromkeys(moves)))
    if kind == "ending":
        return Question("Where will it end up?", (*_endings(attempt), _NEVER))
    name = attempt.name_of(places(problem, attempt.table.reach)[0])
    spans = [f"{low + 1} to {high}" for low, high in zip((0, *_SEARCHES), _SEARCHES, strict=False)]
    return Question(f"How many steps until it first finds the {name}?", (*spans, f"over {_SEARCHES[-1]}"))


def right_guesses(attempt: Attempt, trial: Trial) -> tuple[str, ...]:
    """The likeliest options."""
    question, problem = question_of(attempt), attempt.world.problem
    if not (question and problem):
        return ()
    if attempt.table.guess == "search":
        moves, found = search(attempt, trial.seed)
        return (question.options[bisect_left(_SEARCHES, len(moves)) if found else -1],)
    assert trial.prospects
    policy = trial.prospects.policy
    if attempt.table.guess == "move":
        chances = dict.fromkeys(question.options, 0.0)
        odds = np.ones(len(problem.starts)) if problem.start_chances is None else problem.start_chances
        for start, weight in zip(problem.starts.tolist(), odds, strict=True):
            for name, action in actions_in(problem, start).items():
                chances[name] += weight * policy[start, action]
    else:
        chances = {
            name: chance_of(problem, policy, np.isin(problem.mdp.next_state, states), None)
            for name, states in _endings(attempt).items()
        }
        chances[_NEVER] = 1 - sum(chances.values())
    return tuple(option for option, chance in chances.items() if chance >= max(chances.values()) - ROUNDING)


def _endings(attempt: Attempt) -> dict[str, list[int]]:
    """The states in which an episode can end, by their plain names."""
    problem, endings = problem_of(attempt.world), dict[str, list[int]]()
    mdp = problem.mdp
    for state in np.unique(mdp.next_state[mdp.ended & mdp.by_outcome(problem.standing)]).tolist():
        endings.setdefault(attempt.name_of(problem.place_of(state)), []).append(state)
    return endings
