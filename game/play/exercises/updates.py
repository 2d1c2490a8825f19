"""Probes one step of Q-learning or SARSA: the table before it, and the table after."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from agents.support.arrays import Floats
from game.play.exercises.diagnosis import (
    Finding,
    GraveMistake,
    Mistake,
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
from game.play.exercises.solution import ProbedAgent, Solution
from game.play.student.guard import AgentError

_AGENTS, _STEPS_EACH = 8, 6


@dataclass(frozen=True)
class Rule:
    future: Callable[["Update"], Sequence[float]]  # each value of the next state that it may have used
    # The new Q, from the old one, α, r, γ and that value.
    formula: Callable[..., float] = lambda q, alpha, r, gamma, v: q + alpha * (r + gamma * v - q)
    alpha: float | None = None  # in place of the setting
    gamma: float | None = None
    ending: Literal["stops", "goes on", "skipped", "unpaid", "inverted", "assigned", "runs on"] = "stops"
    time_limit: Literal["goes on", "stops", "skipped", "runs on"] = "goes on"
    writes: Literal["entry", "next state", "row", "zeros too"] = "entry"


@dataclass(frozen=True, eq=False)
class Update:
    q: Floats
    reward: float
    alpha: float
    gamma: float
    epsilon: float = 0.0
    state: int = 0
    next_state: int = 1
    terminated: bool = False
    truncated: bool = False
    # What the agent did:
    action: int = 0
    next_action: int | None = None  # None if it was not asked for one
    changes: tuple[tuple[tuple[int, int], float], ...] = ()  # each entry of Q that changed, and its new value

    @property
    def here(self) -> list[float]:
        return self.q[self.state].tolist()

    @property
    def there(self) -> list[float]:
        return self.q[self.next_state].tolist()

    @property
    def start(self) -> int:
        """Of the step after this one."""
        over = self.terminated or self.truncated
        return min({0, 1, 2} - {self.state, self.next_state}) if over else self.next_state

    def results(self, rule: Rule) -> list[float]:
        """Each value that Q(s, a) could now have."""
        old, reward = self.here[self.action], self.reward
        way = rule.ending if self.terminated else rule.time_limit if self.truncated else "goes on"
        if rule.ending == "inverted":
            way = "goes on" if self.terminated else "stops"
        if way in ("skipped", "assigned"):
            return [old if way == "skipped" else reward]
        futures = rule.future(self) if way == "goes on" else self.q[self.start] if way == "runs on" else [0.0]
        alpha, gamma = rule.alpha or self.alpha, rule.gamma or self.gamma
        return [rule.formula(old, alpha, reward * (way != "unpaid"), gamma, future) for future in futures]

    def fits(self, rule: Rule) -> bool:
        entry, changes = (self.state, self.action), dict(self.changes)
        if rule.writes == "next state":
            return changes.keys() <= {(self.next_state, self.action)}
        if rule.writes == "row":
            return len(changes) != 1 and all(state == self.state for state, _ in changes)
        if rule.writes == "zeros too" and self.terminated:
            changes = {at: new for at, new in changes.items() if new or at[0] != self.next_state}
        now = changes.pop(entry, self.q[entry])
        return not changes and any(close(now, result) for result in self.results(rule))

    @property
    def new_value(self) -> float:
        return dict(self.changes).get((self.state, self.action), self.here[self.action])

    def case(self, *more: str) -> str:
        facts = [f"r = {number(self.reward)}", f"α = {number(self.alpha)}"]
        if any(self.there):
            facts += [f"γ = {number(self.gamma)}", f"Q(s′, ·) = {numbers(self.there)}"]
        if len(set(self.here)) > 1:
            facts += [f"Q(s, ·) = {numbers(self.here)}", f"a = {self.action}"]
        else:
            facts += [f"Q(s, a) = {number(self.here[0])}"]
        facts += [f"ε = {number(self.epsilon)}"] * bool(self.epsilon) + [*more]
        facts += ["s′ = s"] * (self.state == self.next_state)
        when = "at an ending " if self.terminated else "at a time limit " if self.truncated else ""
        return f"{when}with {listed(facts)}"

    def shown(self, right: Rule) -> str:
        wanted = self.results(right)[0]
        others = [entry for entry, _ in self.changes if entry != (self.state, self.action)]
        if others:
            state, action = others[0]
            name = {self.next_state: "s′", self.state: "s"}.get(state, "another state")
            return f"{self.case()}, only Q(s, a) should change, but Q({name}, {action}) did"
        taken = [f"a′ = {self.next_action}"] * bool(
            right is SARSA and self.epsilon and self.next_action is not None
        )
        return (
            f"{self.case(*taken)}, Q(s, a) should become {number(wanted)}, and was {number(self.new_value)}"
        )


def _taken(step: Update) -> list[float]:
    """At the end of an episode no next action is seen, so it could be any."""
    return sorted(step.there, reverse=True) if step.next_action is None else [step.there[step.next_action]]


def _expected(step: Update) -> list[float]:
    return [(1 - step.epsilon) * max(step.there) + step.epsilon * float(np.mean(step.there))]


def _any_choice(step: Update) -> list[float]:
    return step.there if step.epsilon or step.next_action is None else [max(step.there)]


Q_LEARNING, SARSA = Rule(lambda step: [max(step.there)]), Rule(_taken)

_OF_Q_LEARNING = (
    ("Your max starts from 0, so it misses values that are all negative", lambda s: [max(0, *s.there)]),
    (
        "Your target is on-policy: it uses the mean of Q(s′, ·) under ε, where Q-learning takes the max",
        _expected,
    ),
    ("Your target is on-policy, as SARSA's is: it uses an action that is chosen, not the max", _any_choice),
)
_OF_SARSA = (
    (
        "Your target is off-policy, as Q-learning's is: it uses max Q(s′, ·), not the next action",
        Q_LEARNING.future,
    ),
    ("Your target is Expected SARSA's: it uses the mean of Q(s′, ·), not the next action", _expected),
    (
        "Your target uses one next action, and `act` then chooses another; remember it, and take it",
        _any_choice,
    ),
)
_OF_BOTH: tuple[tuple[str, Callable[[Update], Sequence[float]]], ...] = (
    ("Your target looks at the wrong state: s, where it needs the next state s′", lambda s: [max(s.here)]),
    (
        "Your target uses the wrong action: Q(s′, a), with the action just taken",
        lambda s: [s.there[s.action]],
    ),
    (
        "Your target uses the wrong action: the best in s, and not in s′",
        lambda s: [s.there[np.argmax(s.here)]],
    ),
    (
        "Your target uses the best action's number (argmax), not its value",
        lambda s: [int(np.argmax(s.there))],
    ),
    ("Your target uses the lowest of Q(s′, ·)", lambda s: [min(s.there)]),
    ("Your target uses the mean of Q(s′, ·)", lambda s: [float(np.mean(s.there))]),
    ("Your target takes the max over the whole table, not over the next state's row", lambda s: [s.q.max()]),
    ("Your target uses the wrong action: always the first of s′", lambda s: s.there[:1]),
    ("Your target uses the wrong action: always the last of s′", lambda s: s.there[-1:]),
    ("Your max leaves out the last action", lambda s: [max(s.there[:-1])]),
    ("Your max leaves out the first action", lambda s: [max(s.there[1:])]),
    ("Your target is the reward alone, and leaves out the next state", lambda s: [0.0]),
    ("Your target looks at the wrong state: s, where it needs the next state s′", lambda s: s.here),
)
FORMULAS: tuple[tuple[str, Callable[..., float]], ...] = (
    ("Your error does not subtract the old Q(s, a)", lambda q, a, r, g, v: q + a * (r + g * v)),
    ("Your error has the wrong sign", lambda q, a, r, g, v: q - a * (r + g * v - q)),
    ("Q is set to the change, and the old Q is lost; add to it", lambda q, a, r, g, v: a * (r + g * v - q)),
    ("Q is set to α × target, and the old Q is lost", lambda q, a, r, g, v: a * (r + g * v)),
    (
        "The old Q is counted twice; use = where you have +=",
        lambda q, a, r, g, v: 2 * q + a * (r + g * v - q),
    ),
    ("α and 1 − α have changed places", lambda q, a, r, g, v: q + (1 - a) * (r + g * v - q)),
    ("α and γ have changed places", lambda q, a, r, g, v: q + g * (r + a * v - q)),
    ("γ discounts the reward too", lambda q, a, r, g, v: q + a * (g * (r + v) - q)),
    ("γ discounts the old Q too; check your brackets", lambda q, a, r, g, v: q + a * (r + g * (v - q))),
    ("α scales only the reward; check your brackets", lambda q, a, r, g, v: a * r + g * v),
    ("Your target leaves out the reward", lambda q, a, r, g, v: q + a * (g * v - q)),
)


def mistakes_of(right: Rule, alpha: float, gamma: float) -> list[Mistake]:
    """`alpha` and `gamma` are as measured."""
    future = "Q(s′, a′)" if right is SARSA else "max Q(s′, ·)"
    futures: Any = (*(_OF_SARSA if right is SARSA else _OF_Q_LEARNING), *_OF_BOTH)
    return [
        GraveMistake("Nothing is learned, since Q stays as it was", formula=lambda q, *_: q),
        Mistake(f"After an ending, your target added γ·{future}", ending="goes on"),
        Mistake("The step that ends an episode is not learned from", ending="skipped"),
        Mistake("At an ending your whole target is 0, though the reward still counts", ending="unpaid"),
        Mistake("At an ending you set Q to the reward, where it should move there by α", ending="assigned"),
        Mistake("Your test of an ending is the wrong way round", ending="inverted"),
        Mistake("You took a time limit for an ending, though s′ still has a future", time_limit="stops"),
        Mistake("The step that meets the time limit is not learned from", time_limit="skipped"),
        *fixed_setting("γ", "gamma", gamma),
        *fixed_setting("α", "alpha", alpha),
        *(Mistake(says, future=used) for says, used in futures),
        *(Mistake(says, formula=formula) for says, formula in FORMULAS),
        Mistake("After an ending, your target added the next episode's first Q", ending="runs on"),
        Mistake(
            "After a time limit, your target used the next episode's first Q, not Q in s′",
            time_limit="runs on",
        ),
        Mistake("You update the wrong state: s′, where it should be s", writes="next state"),
        Mistake(
            "At an ending you set Q(s′, ·) to 0, though s′ may be in use, or be s itself; "
            "just leave it out of the target",
            writes="zeros too",
        ),
        Mistake("You update every action of s, and not just the one that was taken", writes="row"),
    ]


def _small_cases() -> list[Update]:
    """The first shows α alone, and the second γ. Each of the rest adds one thing that can go wrong."""

    def case(here: tuple[int, int], there: tuple[int, int], **facts: Any) -> Update:
        usual: dict[str, Any] = {"reward": 1.0, "alpha": 1.0, "gamma": 0.9}
        table = np.array([here, there, (0, 0)], np.float64)
        return Update(table, **usual | facts)

    return [
        case((0, 0), (0, 0), alpha=0.25, terminated=True),
        case((0, 0), (4, 4), reward=0.0, gamma=0.75),
        case((0, 0), (5, 5), terminated=True),
        case((0, 0), (5, 5)),
        case((0, 0), (5, 5), truncated=True),
        case((2, 2), (0, 0), alpha=0.25, terminated=True),
        case((2, 2), (5, 5), alpha=0.25),
        case((1, 0), (2, 5)),
        case((0, 1), (5, 2)),
        case((0, 0), (-2, -5)),
    ]


def _groups(rng: np.random.Generator) -> Iterator[tuple[int, list[Update]]]:
    """Each has its own agent and seed. Those of the small cases are fixed, so their feedback is too."""
    small = _small_cases()
    yield from ((0, [case]) for case in small)
    yield 0, [replace(small[7], epsilon=1.0)] * 24
    for _ in range(_AGENTS):
        states, actions = int(rng.integers(3, 8)), int(rng.integers(2, 7))
        rates = some_rate(rng), some_rate(rng), float(rng.choice([0, 0.5, 1]))
        steps = []
        for kind in rng.permutation(_STEPS_EACH).tolist():
            state, next_state = rng.permutation(states)[:2].tolist()
            table, reward = tenths(rng, states, actions), float(rng.integers(-5, 6))
            late = kind == 1
            steps.append(
                Update(table, reward, *rates, state, state if kind == 2 else next_state, kind == 0, late)
            )
        yield int(rng.integers(2**31)), steps


def action_of(agent: ProbedAgent, state: int) -> int:
    """A fault in `act` is reported by its own part, and must not hide what `learn` does."""
    try:
        return agent.act(state)
    except AgentError as error:
        if error.endless:
            raise
        return 0


def changes_of(before: Floats, after: Floats) -> dict[tuple[int, int], float]:
    moved = np.argwhere(np.abs(after - before) > 1e-9).tolist()
    return {(state, action): float(after[state, action]) for state, action in moved}


def tried(agent: ProbedAgent, case: Update) -> Update | None:
    """Plays the step as the game would, and then one that ends the episode and has nothing to teach.

    So a solution may put its update off until it knows the next action. None if that hides the update.
    """
    agent.q[:], over, start = case.q, case.terminated or case.truncated, case.start
    case = replace(case, action=action_of(agent, case.state))
    with during(case.case):
        agent.learn(case.state, case.action, case.reward, case.next_state, case.terminated, case.truncated)
        changes = changes_of(case.q, agent.q)
        action = action_of(agent, start)
        agent.learn(start, action, float(case.q[start, action]), case.next_state, True)
    if not changes:
        if start == case.state:
            return None
        changes = {at: value for at, value in changes_of(case.q, agent.q).items() if at != (start, action)}
    return replace(case, next_action=None if over else action, changes=tuple(changes.items()))


def judge_updates(right: Rule, solution: Solution, rng: np.random.Generator) -> Finding:
    trials: list[Update] = []
    for seed, cases in _groups(rng):
        first = cases[0]
        agent = solution.agent(first.q, seed, alpha=first.alpha, gamma=first.gamma, epsilon=first.epsilon)
        fair = (case for case in cases if solution.hears_of_time_limits or not case.truncated)
        trials += filter(None, (tried(agent, case) for case in fair))
    alpha, second = trials[0].new_value, trials[1]
    used = second.alpha if close(alpha, trials[0].alpha) or not alpha else alpha
    gamma = second.new_value / (used * second.there[0])
    method = "SARSA" if right is SARSA else "Q-learning"
    return diagnose(trials, right, mistakes_of(right, alpha, gamma), f"Your update is not {method}'s")


def follows_settings(solution: Solution, right: Rule) -> bool:
    """Whether a solution that is right for fixed settings also notices when they change."""
    case = _small_cases()[7]
    agent = solution.agent(case.q, 0, alpha=0.5, gamma=0.5, epsilon=1.0)
    agent.settings.alpha, agent.settings.gamma, agent.settings.epsilon = case.alpha, case.gamma, 0.0
    return all((seen := tried(agent, case)) and seen.fits(right) and not seen.action for _ in range(20))
