"""Bellman's backup, with every way of getting it wrong that has a name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from operator import add

from game.play.exercises.diagnosis import GraveMistake, Mistake, fixed_setting
from game.play.exercises.tables import Outcome, Tables

Chances = Mapping[int, float]  # of each action in one state


def _mean(q: Chances, policy: Chances) -> float:
    return sum(policy[action] * value for action, value in q.items())


@dataclass(frozen=True)
class Rule:
    over_actions: Callable[[Chances, Chances], float]  # a state's value, from its Q and the policy there
    # From each outcome's probability, reward and value of the next state, and γ.
    term: Callable[[float, float, float, float], float] = lambda p, r, v, gamma: p * (r + gamma * v)
    over_outcomes: Callable[[list[float]], float] = sum
    gamma: float | None = None  # in place of the one given
    past_endings: bool = False
    unpaid_endings: bool = False
    own_state: bool = False
    in_place: bool = False
    stored: Callable[[float, float], float] = lambda old, new: new
    terminal: float = 0.0  # such a state's value
    by_position: bool = False  # a policy gives an action's place among the state's, and not the action
    signed: bool = False  # an evaluation ends once no value rises
    most_sweeps: int | None = None  # of an evaluation

    def q(self, tables: Tables, state: int, values: Sequence[float], gamma: float) -> dict[int, float]:
        def term(chance: float, landing: int, reward: float, ended: bool) -> float:
            future = 0.0 if ended and not self.past_endings else values[state if self.own_state else landing]
            return (
                0.0
                if ended and self.unpaid_endings
                else self.term(chance, reward, future, self.gamma or gamma)
            )

        def value(outcomes: list[Outcome]) -> float:
            return self.over_outcomes([term(*outcome) for outcome in outcomes])

        return {action: value(outcomes) for action, outcomes in tables[state].items()}

    def sweep(
        self, tables: Tables, policy: Sequence[Chances], old: Sequence[float], gamma: float
    ) -> list[float]:
        new = list(old)
        for state in tables:
            q = self.q(tables, state, new if self.in_place else old, gamma)
            new[state] = self.stored(old[state], self.over_actions(q, policy[state])) if q else self.terminal
        return new


BEST, EXPECTED = Rule(lambda q, policy: max(q.values())), Rule(_mean)

IN_PLACE = Mistake(
    "You sweep in place: later states read this sweep's new values, where they should read the old. "
    "Fill a new list, or values.copy(); values[:] is no copy of an array",
    in_place=True,
)
OF_STORING = (
    GraveMistake("You return the old values", stored=lambda old, new: old),
    Mistake("You add the new value to the old one, where it should replace it", stored=add),
    Mistake("Your max starts from the old value, so no value can fall", stored=max),
    Mistake(
        "Values are cut to whole numbers, as in an array made from 0 and not 0.0",
        stored=lambda old, new: int(new),
    ),
)
OF_THE_BEST = (
    Mistake(
        "Your max starts from 0, so it misses values that are all negative",
        over_actions=lambda q, _: max(0, *q.values()),
    ),
    Mistake("You take the worst action, not the best", over_actions=lambda q, _: min(q.values())),
    Mistake(
        "You take the mean over the actions, not the max", over_actions=lambda q, _: sum(q.values()) / len(q)
    ),
    Mistake(
        "You add the actions' values, where only the best counts", over_actions=lambda q, _: sum(q.values())
    ),
    Mistake("Only the last action counts", over_actions=lambda q, _: list(q.values())[-1]),
)
OF_THE_MEAN = (
    Mistake("You take the best action, where the policy's own chances count", over_actions=BEST.over_actions),
    Mistake(
        "You weigh all actions alike, whatever the policy", over_actions=lambda q, _: sum(q.values()) / len(q)
    ),
    Mistake(
        "You add the actions' values without the policy's chances", over_actions=lambda q, _: sum(q.values())
    ),
    Mistake(
        "Only the last action counts; add them up", over_actions=lambda q, pi: _mean({max(q): q[max(q)]}, pi)
    ),
)


def mistakes_in_q(gamma: float) -> list[Mistake]:
    """`gamma` is as measured."""
    return [
        Mistake("After an ending, you added γ·V(s′)", past_endings=True),
        Mistake("You skip an outcome that is an ending, though its reward still counts", unpaid_endings=True),
        *fixed_setting("γ", "gamma", gamma),
        Mistake("You look at the wrong state: V(s), where it needs the next state's", own_state=True),
        Mistake("Outcomes are not weighed by their probability", term=lambda p, r, v, g: r + g * v),
        Mistake("The reward is not weighed by its probability", term=lambda p, r, v, g: r + p * g * v),
        Mistake("V(s′) is not weighed by its probability", term=lambda p, r, v, g: p * r + g * v),
        Mistake("γ discounts the reward too", term=lambda p, r, v, g: p * g * (r + v)),
        Mistake("The reward is left out", term=lambda p, r, v, g: p * g * v),
        Mistake("Only the reward counts, and V(s′) is left out", term=lambda p, r, v, g: p * r),
        Mistake("Only an action's last outcome counts; add them up", over_outcomes=lambda terms: terms[-1]),
        Mistake("Only an action's first outcome counts; add them up", over_outcomes=lambda terms: terms[0]),
        Mistake("You take an action's best outcome, where they should be added up", over_outcomes=max),
        Mistake("You divide by the number of outcomes", over_outcomes=lambda terms: sum(terms) / len(terms)),
    ]
