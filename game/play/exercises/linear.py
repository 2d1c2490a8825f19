"""Probes Q-learning with linear features: its value, its update, and what its weights do in a new maze."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

import numpy as np

from agents.support.arrays import Floats
from game.play.exercises.diagnosis import (
    RIGHT,
    Finding,
    GraveMistake,
    Mistake,
    all_close,
    close,
    diagnose,
    during,
    fixed_setting,
    listed,
    number,
    numbers,
    some_rate,
    tenths,
)
from game.play.exercises.features import Linear, episodes, features_of
from game.play.exercises.solution import Solution
from game.play.exercises.tables import Tables, tables_of
from game.play.exercises.updates import FORMULAS
from game.worlds.catalogue import level_from, world_of

_RANDOM, _EPISODES, _GAMMA = 12, 80, 0.9


@dataclass(frozen=True)
class Rule:
    future: Callable[["Update"], float] = lambda step: max(step.after @ step.weights)
    # As for a table. What it would add to Q is shared among the weights.
    formula: Callable[..., float] = lambda q, alpha, r, gamma, v: q + alpha * (r + gamma * v - q)
    share: Callable[["Update"], Any] = lambda step: step.features
    alpha: float | None = None
    gamma: float | None = None
    past_endings: bool = False
    one_by_one: Literal["", "Q", "both"] = ""  # which of Q and the target see the weights already changed
    keeps: bool = True  # the old weights


@dataclass(frozen=True, eq=False)
class Update:
    weights: Floats
    features: Floats
    reward: float
    after: Floats
    terminated: bool
    alpha: float
    gamma: float
    got: Any = None

    def wanted(self, rule: Rule) -> Floats:
        new = self.weights.copy()
        for index in range(len(new)):
            step = replace(self, weights=new) if rule.one_by_one else self
            q = float(step.weights @ self.features)
            future = (
                0.0
                if self.terminated and not rule.past_endings
                else rule.future(step if rule.one_by_one == "both" else self)
            )
            change = (
                rule.formula(q, rule.alpha or self.alpha, self.reward, rule.gamma or self.gamma, future) - q
            )
            new[index] += change * rule.share(self)[index]
        return new if rule.keeps else new - self.weights

    def fits(self, rule: Rule) -> bool:
        return all_close(self.got, self.wanted(rule))

    def case(self) -> str:
        facts = [f"weights {numbers(self.weights)}", f"features {numbers(self.features)}"]
        facts += [f"r = {number(self.reward)}", f"α = {number(self.alpha)}", f"γ = {number(self.gamma)}"]
        facts += [f"next features {', '.join(map(numbers, self.after))}"]
        return f"{'at an ending ' * self.terminated}with {listed(facts)}"

    def shown(self, right: Rule) -> str:
        wanted, got = numbers(self.wanted(right)), numbers(self.got)
        return f"{self.case()}, the weights should become {wanted}, and were {got}"


def _cases(rng: np.random.Generator) -> Iterator[Update]:
    def small(weights: Any, features: Any, reward: float, after: Any, *rest: Any) -> Update:
        return Update(
            np.array(weights, float), np.array(features, float), reward, np.array(after, float), *rest
        )

    yield small([0], [1], 1.0, [[0]], True, 0.25, 0.9)  # which shows α alone
    yield small([0, 4], [1, 0], 0.0, [[0, 1]], False, 0.25, 0.75)  # and γ
    yield small([0, 5], [1, 0], 1.0, [[0, 1]], True, 1.0, 0.9)
    yield small([2], [1], 1.0, [[0]], True, 0.25, 0.9)
    yield small([0, 0], [1, 2], 1.0, [[0, 0]], True, 0.25, 0.9)
    yield small([0, 1], [1, 0], 1.0, [[0, 2], [0, 5], [0, 3]], False, 1.0, 0.9)
    yield small([0, 1], [1, 0], 1.0, [[0, -2], [0, -5]], False, 1.0, 0.9)
    for index in range(_RANDOM):
        size, actions = rng.integers(2, 6, 2).tolist()
        vectors = tenths(rng, size), tenths(rng, size), float(rng.integers(-5, 6)), tenths(rng, actions, size)
        yield Update(*vectors, index % 3 == 0, some_rate(rng), some_rate(rng))


def judge_values(solution: Solution, rng: np.random.Generator) -> Finding:
    for case in islice(_cases(rng), 3, None):
        given = f"with weights {numbers(case.weights)} and features {numbers(case.features)}"
        with during(given.__str__):
            got = Linear(solution).value(case.weights, case.features)
        wanted = float(case.weights @ case.features)
        if not close(got, wanted):
            shown = f"{given}, it should be {number(wanted)}, and was {number(got)}"
            return Finding(0.0, (("Q is not the sum of each weight times its feature", shown),))
    return RIGHT


def judge_weights(solution: Solution, rng: np.random.Generator) -> Finding:
    trials = []
    for case in _cases(rng):
        with during(case.case):
            step = case.weights, case.features, case.reward, case.after, case.terminated
            trials.append(replace(case, got=Linear(solution).update(*step, case.alpha, case.gamma)))
    alpha = float(trials[0].got[0])
    mistakes = [
        GraveMistake("Nothing is learned, since the weights stay as they were", formula=lambda q, *_: q),
        Mistake("After an ending, your target added γ·max Q(s′, ·)", past_endings=True),
        *fixed_setting("γ", "gamma", trials[1].got[0] / (4 * (alpha or 1))),
        *fixed_setting("α", "alpha", alpha),
        Mistake(
            "The change is not multiplied by each weight's feature", share=lambda s: np.ones_like(s.weights)
        ),
        Mistake(
            "The change is multiplied by the weights, and not by the features", share=lambda s: s.weights
        ),
        *(
            Mistake("You update in place: each weight's error uses those already changed", one_by_one=which)
            for which in ("Q", "both")
        ),
        Mistake("You return the change alone; add it to the weights", keeps=False),
        Mistake(
            "Your target takes the max of each feature, where it needs the max of Q over the actions",
            future=lambda s: s.after.max(axis=0) @ s.weights,
        ),
        Mistake(
            "Your max starts from 0, so it misses values that are all negative",
            future=lambda s: max(0, *s.after @ s.weights),
        ),
        Mistake(
            "Your target looks at the wrong state: s, where it needs the next state s′",
            future=lambda s: s.features @ s.weights,
        ),
        Mistake(
            "Your target uses the wrong action: always the first of s′",
            future=lambda s: s.after[0] @ s.weights,
        ),
        Mistake(
            "Your target uses the wrong action: always the last of s′",
            future=lambda s: s.after[-1] @ s.weights,
        ),
        Mistake(
            "Your target uses the mean of Q(s′, ·), not the max",
            future=lambda s: np.mean(s.after @ s.weights),
        ),
        Mistake(
            "Your target uses the best action's number (argmax), not its value",
            future=lambda s: int(np.argmax(s.after @ s.weights)),
        ),
        *(Mistake(says, formula=formula) for says, formula in FORMULAS),
    ]
    return diagnose(trials, Rule(), mistakes, "Your update is not linear Q-learning's")


def _maze(rng: np.random.Generator, rows: int, columns: int) -> tuple[str, Tables]:
    """Its top row and right column are clear, so the goal can be reached. The start is state 0."""
    cells = rng.choice([".", "#", "H"], (rows, columns), p=[0.7, 0.2, 0.1])
    cells[0], cells[:, -1] = ".", "."
    cells[0, 0], cells[-1, -1], cells[1, 1] = "S", "G", "H"
    drawn = "\n".join(map("".join, cells))
    problem = world_of(level_from({"map": drawn, "slip": {}})).problem
    assert problem
    return drawn, tables_of(problem)


def _shortfall(value: Callable[..., float], update: Callable[..., Floats], seed: int) -> str | None:
    """Trains in one maze, and says how the greedy walk through another failed, if it did."""
    rng = np.random.default_rng(seed)
    (_, known), (drawn, unseen) = _maze(rng, 4, 5), _maze(rng, 6, 8)
    weights = next(islice(episodes(known, features_of(known), _GAMMA, update, seed), _EPISODES, None))
    features, state, ending = features_of(unseen), 0, "went round in circles"
    for _ in unseen:
        slot = int(np.argmax([value(weights, each) for each in features[state]]))
        _, state, reward, ended = unseen[state][slot][0]
        if ended:
            if reward > 0:
                return None
            ending = "fell into a pit"
            break
    return f"with the weights {numbers(weights)}, in the maze {' / '.join(drawn.split())}, it {ending}"


def judge_transfer(solution: Solution, rng: np.random.Generator) -> Finding:
    """On a pair of mazes where the right rule succeeds, so that luck fails nobody."""

    def right(*step: Any) -> Floats:
        return Update(*step).wanted(Rule())

    seeds = (int(rng.integers(2**31)) for _ in iter(int, 1))
    seed, theirs = next(seed for seed in seeds if not _shortfall(np.dot, right, seed)), Linear(solution)
    with during(lambda: "while learning a maze"):
        failure = _shortfall(theirs.value, theirs.update, seed)
    says = "What it learned in one maze does not take it through another"
    return Finding(0.0, ((says, failure),)) if failure else RIGHT
