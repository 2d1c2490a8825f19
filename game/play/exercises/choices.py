"""Probes ε-greedy by counting what is chosen, so that it does not matter how random numbers are used."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from operator import add
from statistics import NormalDist
from typing import Any, Literal

import numpy as np

from game.play.exercises.diagnosis import (
    Crash,
    Finding,
    GraveMistake,
    Mistake,
    could_be_chance,
    diagnose,
    number,
    numbers,
    tenths,
)
from game.play.exercises.solution import ProbedAgent, Solution
from game.play.student.guard import AgentError

# Episodes of two choices: to see what is always done, whether a thing happens, and how often.
_SOME, _FEW, _MANY = 25, 100, 500
_SAME_SHARE = 0.15  # three standard errors of a difference, at the most
Row = tuple[float, ...]


def _highest(values: Sequence[float]) -> list[int]:
    return [action for action, value in enumerate(values) if value == max(values)]


@dataclass(frozen=True)
class Rule:
    explores: Callable[[float], float] = lambda epsilon: epsilon
    among: Callable[[Row], Sequence[int]] = lambda values: range(len(values))
    best: Callable[[Row], list[int] | None] = _highest  # None where it could do anything, or fail
    ties: Literal["even", "first", "last", "uneven"] = "even"
    greedy_later: bool = False  # after an episode's first step
    stale: bool = False  # it begins an episode with the action that it chose for the end of the last
    behind: bool = False  # it chooses for the next state by the values of this one


@dataclass(frozen=True, eq=False)
class Choices:
    """In episodes of two steps, since an agent may choose its next action while it learns."""

    rows: tuple[Row, Row, Row]  # of Q: for each step, and for where the episode ends
    epsilon: float
    episodes: int
    counts: Any = None  # of each action, at each step
    failure: str = ""

    def chances(self, rule: Rule, step: int) -> list[float] | None:
        state = step or 2 * rule.stale
        values = self.rows[max(state - rule.behind, 0)]
        best, among = rule.best(values), rule.among(values) or range(len(values))
        if best is None or (rule.ties == "uneven" and len(best) > 1):
            return None
        best = {"first": best[:1], "last": best[-1:]}.get(rule.ties, best)
        epsilon = 0.0 if rule.greedy_later and step else rule.explores(self.epsilon)
        return [
            epsilon * (action in among) / len(among) + (1 - epsilon) * (action in best) / len(best)
            for action in range(len(values))
        ]

    def wrong_steps(self, rule: Rule) -> list[int]:
        """One alone, or else both together, whose counts show smaller faults."""
        first, second = self.chances(rule, 0), self.chances(rule, 1)
        if first is None or second is None:
            return []
        for step, chances in enumerate((first, second)):
            if not all(map(could_be_chance, self.counts[step], repeat(self.episodes), chances)):
                return [step]
        counts, means = map(add, *self.counts), [sum(each) / 2 for each in zip(first, second, strict=True)]
        return [] if all(map(could_be_chance, counts, repeat(2 * self.episodes), means)) else [0, 1]

    def fits(self, rule: Rule) -> bool:
        return rule.best(self.rows[0]) is None if self.failure else not self.wrong_steps(rule)

    def case(self, step: int = 0) -> str:
        return f"with ε = {number(self.epsilon)} and Q(s, ·) = {numbers(self.rows[step])}"

    def shown(self, right: Rule) -> str:
        if self.failure:
            return f"{self.case()}, {self.failure}"
        step = self.wrong_steps(right)[0]
        seen = [count / self.episodes for count in self.counts[step]]
        shares = [
            ", ".join(f"{share:.0%}" for share in each or ()) for each in (self.chances(right, step), seen)
        ]
        return (
            f"{self.case(step)}, the actions should be chosen {shares[0]} of the time, and were {shares[1]}"
        )


def _always(epsilon: float) -> Callable[[float], float]:
    return lambda _: epsilon


_MISTAKES = (
    Mistake("The first of tied actions always wins, as with argmax; break ties at random", ties="first"),
    Mistake("The last of tied actions always wins; break ties at random", ties="last"),
    Mistake("ε is inverted: you act greedily with chance ε, and explore otherwise", explores=lambda e: 1 - e),
    Mistake("It never explores, whatever ε is", explores=_always(0.0)),
    GraveMistake("It always acts at random, whatever ε is", explores=_always(1.0)),
    Mistake(
        "You compare ε with a whole number, 0 or 1; draw one from anywhere between, with random()",
        explores=lambda epsilon: (epsilon > 0) / 2,
    ),
    Mistake("The last action is never explored", among=lambda values: range(len(values) - 1)),
    Mistake("The first action is never explored", among=lambda values: range(1, len(values))),
    *(
        Mistake(
            "The greedy action is never explored, though exploring may pick any action",
            among=lambda values, most=most: [
                a for a in range(len(values)) if a not in _highest(values)[:most]
            ],
        )
        for most in (None, 1)  # of those that tie
    ),
    *(
        Mistake(
            f"Actions beyond the first {count} are never explored; q.actions(state) lists them all",
            among=lambda _, count=count: range(count),
        )
        for count in (2, 3, 4)
    ),
    Mistake(
        "You look for the best among the first 4 actions alone", best=lambda values: _highest(values[:4])
    ),
    Mistake("You take the lowest value for the best", best=lambda values: _highest([-v for v in values])),
    Mistake("The next action is always greedy, though it should be ε-greedy too", greedy_later=True),
    Mistake("A new episode begins with the action that was chosen for the end of the last", stale=True),
    Mistake("The next action is chosen in the wrong state: s, where it needs the next state s′", behind=True),
    Mistake("Tied actions are not all equally likely", ties="uneven"),
    Mistake(
        "Your max starts from 0, so it misses values that are all negative",
        best=lambda values: _highest(values) if max(values) > 0 else None,
    ),
)
_BELL = Mistake(
    "You compare ε with a normal draw (randn); it needs a uniform one, from 0 to 1", explores=NormalDist().cdf
)


def _hard_coded(never: Choices, always: Choices) -> list[Mistake]:
    """That it explores as often with ε at 0 as at 1, if it does, and at the rate measured there."""
    shares = [sum(map(max, each.counts)) / (2 * each.episodes) for each in (never, always)]
    if abs(shares[0] - shares[1]) > _SAME_SHARE:
        return []
    epsilon = (1 - sum(shares) / 2) / (1 - 1 / len(never.rows[0]))
    says = "ε is hard-coded: it explores as often whatever ε is set to"
    return [Mistake(says, explores=_always(min(max(epsilon, 0.01), 0.99)))]


def _cases(rng: np.random.Generator) -> Iterator[tuple[int, Choices]]:
    """Four actions at least, so that a solution which counts on four is told so, and does not crash."""

    def case(values: Row, epsilon: float, episodes: int) -> Choices:
        """Where shares are measured finely, the steps are alike, so that their counts add up."""
        second = values if episodes == _MANY else (*values[1:], values[0])
        return Choices((values, second, values[::-1]), epsilon, episodes)

    for small in (
        case((1, 3, 2, 0), 0.0, _FEW),
        case((1, 3, 2, 0), 1.0, _FEW),
        case((-3, -1, -2, -4), 0.0, _SOME),
        case((0, 0, 0, 0), 0.0, _FEW),
        case((2, 1, 2, 2), 0.0, _MANY),
        case((1, 3, 2, 0), 0.4, _MANY),
        case((2, 1, 2, 2), 1.0, 2 * _SOME),
        case((1, 3, 2, 0, 4, 5), 0.0, _SOME),
        case((1, 3, 2, 0, 4, 5), 1.0, _FEW),
    ):
        yield 0, small
    for epsilon in (0.0, 0.0, 0.0, int(rng.integers(2, 9)) / 10):
        values = tenths(rng, int(rng.integers(4, 7)))
        values[rng.integers(len(values))] = values.max()  # mostly a tie
        yield int(rng.integers(2**31)), case(tuple(values.tolist()), epsilon, _SOME * (2 if epsilon else 1))


def _counts(agent: ProbedAgent, case: Choices) -> list[list[int]]:
    table, counts = np.array(case.rows), [[0] * len(case.rows[0]) for _ in range(2)]
    for episode in range(1 + case.episodes):
        for state in (0, 1):
            action = agent.act(state)
            counts[state][action] += episode > 0
            try:
                agent.learn(state, action, 0.0, state + 1, state == 1)
            except AgentError as error:  # which the part on learning reports
                if error.endless:
                    raise
            agent.q[:] = table
    return counts


def judge_choices(solution: Solution, rng: np.random.Generator, kind: type | None = None) -> Finding:
    trials = []
    for seed, case in _cases(rng):
        table = np.array(case.rows, np.float64)
        agent = solution.agent(table, seed, kind, epsilon=case.epsilon, alpha=0.5, gamma=0.5)
        try:
            trials.append(replace(case, counts=_counts(agent, case)))
        except AgentError as error:
            if error.endless or max(case.rows[0]) > 0:
                raise Crash(error, case.case()) from error
            # A max that starts from 0 may find no action at all.
            trials.append(replace(case, failure=f"line {error.line} failed: {error.cause.rstrip('.')}"))
    mistakes = [*_MISTAKES, *_hard_coded(*trials[:2]), _BELL]
    return diagnose(trials, Rule(), mistakes, "Your choices are not ε-greedy")


def judge_act_alone(solution: Solution, rng: np.random.Generator) -> Finding:
    theirs: Any = solution.agent_class(("act",))
    return judge_choices(solution, rng, type("Agent", (theirs,), {"learn": lambda *_: None}))
