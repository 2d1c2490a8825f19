"""Probes ε-greedy by counting what is chosen, so that it does not matter how random numbers are used."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from game.play.exercises.diagnosis import (
    Finding,
    GraveMistake,
    Mistake,
    could_be_chance,
    diagnose,
    during,
    number,
    numbers,
    tenths,
)
from game.play.exercises.solution import Solution
from game.play.student.host import AgentError

_FEW, _MANY = 300, 1800  # choices: to see whether a thing happens, and to see how often


def _highest(values: Sequence[float]) -> list[int]:
    return [action for action, value in enumerate(values) if value == max(values)]


@dataclass(frozen=True)
class Rule:
    explores: Callable[[float], float] = lambda epsilon: epsilon
    among: Callable[[Sequence[float]], Sequence[int]] = lambda values: range(len(values))
    best: Callable[[Sequence[float]], list[int] | None] = _highest  # None where it could be anything
    ties: Literal["even", "first", "last", "uneven"] = "even"
    greedy_later: bool = False  # after an episode's first step
    stale: bool = False  # it begins an episode with the action that it chose for the end of the last


@dataclass(frozen=True, eq=False)
class Choices:
    values: tuple[float, ...]
    epsilon: float
    draws: int
    later: bool = False  # these were an episode's second step
    counts: tuple[int, ...] = ()

    def chances(self, rule: Rule) -> list[float] | None:
        values = self.values[::-1] if rule.stale and not self.later else self.values
        best, among = rule.best(values), rule.among(values) or range(len(values))
        if best is None or (rule.ties == "uneven" and len(best) > 1):
            return None
        best = {"first": best[:1], "last": best[-1:]}.get(rule.ties, best)
        epsilon = 0.0 if rule.greedy_later and self.later else rule.explores(self.epsilon)
        return [
            epsilon * (action in among) / len(among) + (1 - epsilon) * (action in best) / len(best)
            for action in range(len(values))
        ]

    def fits(self, rule: Rule) -> bool:
        chances = self.chances(rule)
        return chances is None or all(map(could_be_chance, self.counts, [self.draws] * len(chances), chances))

    def case(self) -> str:
        return f"with ε = {number(self.epsilon)} and Q(s, ·) = {numbers(self.values)}"

    def shown(self, right: Rule) -> str:
        wanted, seen = self.chances(right) or [], [count / self.draws for count in self.counts]
        shares = [", ".join(f"{share:.0%}" for share in each) for each in (wanted, seen)]
        return f"{self.case()}, the actions should be chosen {shares[0]} of the time, and were {shares[1]}"


def _always(epsilon: float) -> Callable[[float], float]:
    return lambda _: epsilon


_MISTAKES = (
    Mistake("The first of tied actions always wins, as with argmax; break ties at random", ties="first"),
    Mistake("The last of tied actions always wins; break ties at random", ties="last"),
    Mistake("ε is inverted: you act greedily with chance ε, and explore otherwise", explores=lambda e: 1 - e),
    Mistake("It never explores, whatever ε is", explores=_always(0.0)),
    GraveMistake("It always acts at random, whatever ε is", explores=_always(1.0)),
    Mistake("The last action is never explored", among=lambda values: range(len(values) - 1)),
    Mistake("The first action is never explored", among=lambda values: range(1, len(values))),
    Mistake(
        "The greedy action is never explored, though exploring may pick any action",
        among=lambda values: [action for action in range(len(values)) if action not in _highest(values)],
    ),
    *(
        Mistake(
            f"Actions beyond the first {count} are never explored", among=lambda v, n=count: range(len(v))[:n]
        )
        for count in (2, 3, 4)
    ),
    Mistake("You take the lowest value for the best", best=lambda values: _highest([-v for v in values])),
    Mistake("The next action is always greedy, though it should be ε-greedy too", greedy_later=True),
    Mistake("A new episode begins with the action that was chosen for the end of the last", stale=True),
    *(
        Mistake("ε is hard-coded: it explores as often whatever ε is set to", explores=_always(epsilon))
        for epsilon in (0.02, 0.06, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
    ),
    Mistake("Tied actions are not all equally likely", ties="uneven"),
    Mistake(
        "Your max starts from 0, so it misses values that are all negative",
        best=lambda values: _highest(values) if max(values) >= 0 else None,
    ),
)


def _cases(rng: np.random.Generator) -> Iterator[tuple[int, Choices]]:
    for small in (
        Choices((1, 3, 2, 0), 0.0, _FEW),
        Choices((1, 3, 2, 0), 1.0, _FEW),
        Choices((0, 0, 0, 0), 0.0, _FEW),
        Choices((-3, -1, -2, -4), 0.0, _FEW),
        Choices((2, 1, 2, 2), 0.0, _MANY),
        Choices((1, 3, 2, 0), 0.4, _MANY),
        Choices((1, 3), 1.0, _FEW),
        Choices((1, 3, 2, 0, 5, 4), 1.0, 2 * _FEW),
    ):
        yield 0, small
    for epsilon in (0.0, 0.0, 0.0, int(rng.integers(2, 9)) / 10):
        values = tenths(rng, int(rng.integers(2, 7)))
        values[rng.integers(len(values))] = values.max()  # mostly a tie
        yield int(rng.integers(2**31)), Choices(tuple(values.tolist()), epsilon, _FEW // 2)


def judge_choices(solution: Solution, rng: np.random.Generator, kind: type | None = None) -> Finding:
    """In episodes of two steps, since an agent may choose its next action while it learns."""
    trials = []
    for seed, case in _cases(rng):
        table = np.array([case.values, case.values, case.values[::-1]], np.float64)
        agent = solution.agent(table, seed, kind, epsilon=case.epsilon, alpha=0.5, gamma=0.5)
        counts = np.zeros((2, len(case.values)), np.int64)
        with during(case.case):
            for episode in range(1 + case.draws // 2):
                for state in (0, 1):
                    action = agent.act(state)
                    counts[state, action] += episode > 0
                    try:
                        agent.learn(state, action, 0.0, state + 1, state == 1)
                    except AgentError as error:  # which the part on learning reports
                        if error.endless:
                            raise
                    agent.q[:] = table
        each = replace(case, draws=case.draws // 2)
        trials += [replace(each, later=bool(step), counts=tuple(counts[step].tolist())) for step in (0, 1)]
    return diagnose(trials, Rule(), _MISTAKES, "Your choices are not ε-greedy")


def judge_act_alone(solution: Solution, rng: np.random.Generator) -> Finding:
    theirs: Any = solution.agent_class(("act",))
    return judge_choices(solution, rng, type("Agent", (theirs,), {"learn": lambda *_: None}))
