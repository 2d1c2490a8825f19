"""Probes the functions of the planning exercises on small MDPs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from operator import sub
from typing import Any

import numpy as np

from agents.support.arrays import Floats
from game.play.exercises.backups import (
    BEST,
    EXPECTED,
    IN_PLACE,
    OF_STORING,
    OF_THE_BEST,
    OF_THE_MEAN,
    Rule,
    mistakes_in_q,
)
from game.play.exercises.diagnosis import (
    RIGHT,
    USUAL,
    Finding,
    Mistake,
    all_close,
    close,
    diagnose,
    during,
    listed,
    number,
    numbers,
    some_rate,
    tenths,
)
from game.play.exercises.solution import Solution, brief
from game.play.exercises.tables import (
    Actions,
    Tables,
    actions_of,
    copied,
    entries_of,
    in_words,
    literal,
    random_tables,
    row_in_words,
)

_RANDOM = 12
_WITHIN = 0.01  # of an evaluation, as its task says
_SETTLED, _MOST_SWEEPS = 1e-6, 400
_ABOVE_ZERO = 1e-4
_ONCE = "You stop after one sweep; go on until the values settle"
_TOO_FEW_SWEEPS = (
    Mistake(_ONCE, most_sweeps=1),
    Mistake(_ONCE, most_sweeps=1, in_place=True),
    Mistake("You stop too soon; go on until the values settle, to well within 0.01", most_sweeps=0),
    *(
        Mistake(
            "You stop while values are still falling; test the size of a change, with abs",
            signed=True,
            in_place=way,
        )
        for way in (False, True)
    ),
)
_FALSY = Mistake(
    "You take action 0 for a terminal state's None; test with `is None`",
    over_actions=lambda q, policy: 0.0 if policy.get(0) else EXPECTED.over_actions(q, policy),
)
Policy = list[dict[int, float]]


@dataclass(frozen=True, eq=False)
class Sweep:
    tables: Tables
    values: list[float]
    gamma: float
    policy: Policy
    got: Any = None

    def wanted(self, rule: Rule) -> Any:
        return rule.sweep(self.tables, self.policy, self.values, self.gamma)

    def wrong_states(self, rule: Rule) -> list[int]:
        return [state for state, value in enumerate(self.wanted(rule)) if not close(self.got[state], value)]

    def fits(self, rule: Rule) -> bool:
        return not self.wrong_states(rule)

    def case(self) -> str:
        return f"with γ = {number(self.gamma)}, {in_words(self.tables)}"

    def facts(self, state: int, *more: str) -> str:
        given = f"γ = {number(self.gamma)}", f"V = {numbers(self.values)}", row_in_words(self.tables, state)
        return f"with {listed([*given, *more])}"

    def shown(self, right: Rule) -> str:
        state = self.wrong_states(right)[0]
        chances = self.policy[state]
        policy = [f"policy[{state}] = {chances}"] * (right is EXPECTED and len(chances) > 1)
        wanted, got = number(self.wanted(right)[state]), number(self.got[state])
        return f"{self.facts(state, *policy)}, V[{state}] should become {wanted}, and was {got}"


class Greedy(Sweep):
    def wanted(self, rule: Rule) -> list[list[int]]:
        """The best actions of each state. None if the rule's value is no action's, and then anything fits."""
        best = []
        for state in self.tables:
            q = rule.q(self.tables, state, self.values, self.gamma)
            top = rule.over_actions(q, self.policy[state]) if q else 0.0
            named = enumerate(q.values()) if rule.by_position else q.items()
            best.append([action for action, value in named if close(value, top)])
        return best

    def wrong_states(self, rule: Rule) -> list[int]:
        return [state for state, best in enumerate(self.wanted(rule)) if best and self.got[state] not in best]

    def shown(self, right: Rule) -> str:
        state = self.wrong_states(right)[0]
        wanted = self.wanted(right)[state][0]
        return (
            f"{self.facts(state)}, `greedy` should choose {wanted} there, and chose {brief(self.got[state])}"
        )


class Evaluation(Sweep):
    def wanted(self, rule: Rule) -> list[float]:
        return _settled(rule, self.tables, self.policy, self.gamma)

    def fits(self, rule: Rule) -> bool:
        if rule.most_sweeps == 0:  # any number that is too few
            wanted = np.array(self.wanted(replace(rule, most_sweeps=None)))
            return all_close(self.got, wanted, 0.1 * self.gamma / (1 - self.gamma))
        return all_close(self.got, np.array(self.wanted(rule)), _WITHIN)

    def shown(self, right: Rule) -> str:
        ragged = any(len(row) > 1 for row in self.tables.values())
        policy = f", under the policy {_actions(self.policy)}" * ragged
        values = f"should give {numbers(self.wanted(right))}, and gave {numbers(self.got)}"
        return f"{self.case()}{policy}, `evaluate` {values}"


def _settled(rule: Rule, tables: Tables, policy: Policy, gamma: float) -> list[float]:
    values = [0.0] * len(tables)
    for _ in range(rule.most_sweeps or _MOST_SWEEPS):
        before, values = values, rule.sweep(tables, policy, values, gamma)
        change = max(map(sub, values, before) if rule.signed else map(abs, map(sub, values, before)))
        if not _SETTLED < change < 1e6:
            break
    return values


def _actions(policy: Policy) -> Actions:
    return [max(chances, key=chances.__getitem__, default=None) for chances in policy]


def _sure(tables: Tables, actions: Actions) -> Policy:
    return [{action: float(action == actions[state]) for action in row} for state, row in tables.items()]


def _cases(
    kind: type[Sweep], rng: np.random.Generator, *small: tuple[Tables, list[float], float]
) -> Iterator[Sweep]:
    def some_policy(tables: Tables, rng: np.random.Generator) -> Policy:
        weights = [dict(zip(row, rng.permutation(4).tolist(), strict=False)) for row in tables.values()]
        return [{a: (1 + w) / (len(row) + sum(row.values())) for a, w in row.items()} for row in weights]

    for tables, values, gamma in small:
        chances = [
            dict(zip(row, (0.25, 0.75) if len(row) > 1 else (1.0,), strict=False)) for row in tables.values()
        ]
        yield kind(tables, values, gamma, chances)
    for tables in random_tables(rng, _RANDOM):
        values = [
            value * bool(tables[state]) for state, value in enumerate(tenths(rng, len(tables)).tolist())
        ]
        yield kind(tables, values, some_rate(rng), some_policy(tables, rng))


def _ends(*rewards: float) -> list[list[tuple[float, int, float, bool]]]:
    """An action for each reward, which ends the episode in state 1."""
    return [[(1.0, 1, reward, True)] for reward in rewards]


def judge_sweeps(right: Rule, solution: Solution, rng: np.random.Generator) -> Finding:
    sweep, trials = solution.function("sweep"), []
    for case in _cases(
        Sweep,
        rng,
        (literal([[(1.0, 0, 0.0, False)]]), [4.0], 0.75),  # which shows γ alone
        (literal([[(1.0, 0, 1.0, True)]]), [5.0], 0.9),
        (literal([[(1.0, 0, 1.0, False)]]), [5.0], 0.9),
        (literal(_ends(-1.0), []), [0.0, 0.0], 0.9),
        (literal(_ends(3.0, 1.0), []), [0.0, 0.0], 0.9),
        (literal([[(0.75, 0, 1.0, False), (0.25, 0, 2.0, False)]]), [4.0], 0.5),
        (literal([[(1.0, 0, 1.0, False)]], [[(1.0, 0, 0.0, False)]]), [0.0, 0.0], 0.9),
        (literal([[(1.0, 1, 0.0, False)]], [[(1.0, 1, 1.0, False)]]), [0.0, 2.0], 0.9),
    ):
        policy = [[dict(chances) for chances in case.policy]] * (right is EXPECTED)
        with during(case.case):
            returned = sweep(copied(case.tables), *policy, np.array(case.values), case.gamma)
            trials.append(replace(case, got=solution.vector("sweep", returned, len(case.tables), "states")))
    of_actions = OF_THE_MEAN if right is EXPECTED else OF_THE_BEST
    terminal = Mistake("A terminal state is not given the value 0", terminal=trials[3].got[1])
    mistakes = [IN_PLACE, *mistakes_in_q(trials[0].got[0] / 4), *of_actions, *OF_STORING, terminal]
    return diagnose(trials, right, mistakes, "Your sweep is not Bellman's backup")


def judge_greedy(solution: Solution, rng: np.random.Generator) -> Finding:
    def now_or_later(now: float, gamma: float, ended: bool = False) -> tuple[Tables, list[float], float]:
        start = [[(1.0, 2, now, True)], [(1.0, 1, 0.0, ended)]]
        return literal(start, [[(1.0, 2, 10.0, True)]], []), [0.0, 10.0, 0.0], gamma

    # Between them, these find any γ that is not the one given.
    brackets = [
        now_or_later(10 * gamma + side, gamma) for gamma in (0.25, *USUAL["gamma"]) for side in (-0.05, 0.05)
    ]
    small = [
        (literal(_ends(*rewards), []), [0.0, 0.0], 0.9) for rewards in ((1, 3), (3, 1), (-3, -1), (-1, -3))
    ]
    # A sure gain against a gamble on the reward alone, and against one on V(s′) alone.
    gamble = literal([[(0.75, 1, 0.0, True), (0.25, 1, 4.0, True)], *_ends(2.0)], [])
    on_values = literal(
        [[(0.5, 1, 0.0, False), (0.5, 2, 0.0, False)], [(1.0, 2, 3.0, True)]], [[(1.0, 2, 8.0, True)]], []
    )
    gambles = (gamble, [0.0, 0.0], 0.9), (on_values, [0.0, 8.0, 0.0], 0.5)
    greedy, trials = solution.function("greedy"), []
    for case in _cases(Greedy, rng, *small, now_or_later(1.0, 0.9, True), *gambles, *brackets):
        with during(case.case):
            returned = greedy(copied(case.tables), np.array(case.values), case.gamma)
            trials.append(replace(case, got=entries_of(solution, "greedy", returned, case.tables)))
    position = Mistake("You return an action's place in a list, and not the action itself", by_position=True)
    # Those two rank the actions alike.
    undiscounted = Mistake("In `greedy`, γ is missing, or it discounts the reward too", gamma=1.0)
    # Where the best is just 0, it may or may not be found.
    from_zero = Mistake(OF_THE_BEST[0].says, over_actions=lambda q, _: max(_ABOVE_ZERO, *q.values()))
    mistakes = [from_zero, OF_THE_BEST[1], OF_THE_BEST[-1], undiscounted, position, *mistakes_in_q(0.0)]
    return diagnose(trials, BEST, mistakes, "Your policy is not greedy")


def judge_evaluation(solution: Solution, rng: np.random.Generator) -> Finding:
    """MDPs with no loop come first and alone, since many mistakes would keep the others from settling."""
    last = [[(1.0, 2, 4.0, True)]]
    loopless: Any = (
        (literal([[(1.0, 1, 0.0, False)]], last, []), [], 0.75),  # which shows γ alone
        (literal([[(1.0, 1, 1.0, True)]], last, []), [], 0.5),
        (literal([[(0.75, 1, 1.0, False), (0.25, 2, 2.0, True)]], last, []), [], 0.5),
        (literal(last, [[(1.0, 0, -3.0, False)]], []), [], 0.5),
        (literal(_ends(3.0, 1.0), []), [], 0.5),
    )
    loops: Any = (
        (literal([[(1.0, 0, reward, False)]]), [], gamma) for reward in (1.0, -1.0) for gamma in (0.5, 0.9)
    )
    evaluate, trials, finding = solution.function("evaluate"), [], RIGHT
    cases = list(_cases(Evaluation, rng, *loopless, *loops))
    for case in cases:
        actions = _actions(case.policy)
        with during(case.case):
            returned = evaluate(copied(case.tables), list(actions), case.gamma)
            got = solution.vector("evaluate", returned, len(case.tables), "states")
        trials.append(replace(case, policy=_sure(case.tables, actions), got=got))
        if len(trials) in (len(loopless), len(cases)):
            mistakes = [*_TOO_FEW_SWEEPS, *mistakes_in_q(trials[0].got[0] / 4), OF_THE_MEAN[0], _FALSY]
            if (finding := diagnose(trials, EXPECTED, mistakes, "Those are not the policy's values")).faults:
                break
    return finding


def _corridor(length: int, onwards: int) -> Tables:
    """Stopping pays 1, and the far end much more. Each improvement mends just one more state."""
    pays = 2 ** (length + 1)
    stop, last = [(1.0, length, 1.0, True)], [(1.0, length, float(pays), True)]
    go = [*([(1.0, state + 1, 0.0, False)] for state in range(length - 1)), last]
    return literal(*([each, stop] if onwards == 0 else [stop, each] for each in go), [])


def judge_solving(solution: Solution, rng: np.random.Generator) -> Finding:
    solve = solution.function("solve")
    corridors: Any = [
        (_corridor(length, onwards), [], 0.75) for length in (1, 2, 3, 12) for onwards in (1, 0)
    ]
    for case in _cases(Greedy, rng, *corridors):
        with during(case.case):
            got = actions_of(solution, "solve", solve(copied(case.tables), case.gamma), case.tables)
        best: Floats = np.array(_settled(BEST, case.tables, case.policy, case.gamma))
        earned = np.array(_settled(EXPECTED, case.tables, _sure(case.tables, got), case.gamma))
        # Values that are right to within the task's tolerance may rank two near actions either way.
        if not all_close(earned, best, 2 * _WITHIN / (1 - case.gamma)):
            state = int(np.argmax(best - earned))
            worth = (
                f"makes state {state} worth {number(earned[state])}, where {number(best[state])} is possible"
            )
            says = "Your policy is not optimal; evaluate and improve until it no longer changes"
            return Finding(0.0, ((says, f"{case.case()}, `solve` gave {got}, which {worth}"),))
    return RIGHT
