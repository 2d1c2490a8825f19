"""Notation for one state: its row of P and R, and its value."""

import math
from collections import Counter

import numpy as np

from agents.support.arrays import Floats, row_max
from agents.values.estimates import softmax
from game.play.matches.review import denoised
from game.ui.numbers import plain
from game.ui.panels.notation.sheet import Cell, Sheet, Word, Writer, figure, muted, product, remainder, result
from game.ui.panels.notation.subject import Subject

_MOST_ACTIONS = 64


def total(terms: list[float]) -> float:
    """Terms that cancel leave 0, and not a rounding error."""
    size = sum(map(abs, terms))
    return denoised(sum(terms), size) if math.isfinite(size) else sum(terms)


def transitions(subject: Subject) -> Writer:
    problem, place = subject.world.problem, subject.state
    assert problem
    state, rows = problem.state_of(place), []
    actions = problem.feasible_actions(state)
    for action in actions[:_MOST_ACTIONS]:
        merged = Counter[tuple[int, float, bool]]()
        for chance, landing, reward, ended in problem.mdp.outcomes(state, action):
            merged[landing, reward, ended] += chance  # type: ignore[assignment]
        expected = total([chance * reward for (_, reward, _), chance in merged.items()])
        rows.append((subject.action_name(place, action), expected, merged.most_common()))
    caption = f"From {subject.name(place)}: each P(s′ | s, a) → s′, with its reward r.  R = Σ P × r."
    caption += f" The first {len(rows)} of {len(actions):,} actions." * (len(actions) > len(rows))

    def write(room: int) -> Sheet:
        lines = []
        for name, expected, outcomes in rows:
            line: list[Cell] = [(Word(name, weight="Semibold"),), (muted("R = "), result(expected, "gold"))]
            for (landing, reward, ended), chance in outcomes[:room]:
                where = f" → {subject.numbered(landing)}{' end' * ended}"
                line.append((Word(f"  {plain(chance)}", "accent"), Word(where), muted(", r "), _paid(reward)))
            if rest := outcomes[room:]:
                share = sum(chance for _, chance in rest)
                mean = total([chance * reward for (_, reward, _), chance in rest]) / share
                others = muted(f" → {len(rest):,} more, mean r ")
                line.append((Word(f"  {plain(share)}", "accent"), others, _paid(mean)))
            lines.append(line)
        return Sheet(caption, lines)

    return write


def _paid(reward: float) -> Word:
    return Word(plain(reward), "gold")


def _backed_up(subject: Subject, state: int, actions: list[int], values: Floats) -> Floats:
    problem, gamma = subject.world.problem, subject.gamma
    assert problem
    terms = (
        [
            chance * (reward + (0.0 if ended or not gamma else gamma * float(values[landing])))
            for chance, landing, reward, ended in problem.mdp.outcomes(state, action)
        ]
        for action in actions
    )
    return np.array(list(map(total, terms)))


def _even_over_best(q: Floats) -> Floats:
    best = q == q.max()
    return best / max(best.sum(), 1)


def _q_and_policy(subject: Subject, actions: list[int]) -> tuple[Floats, Floats, str] | None:
    """And where they come from. None until the exact values of a given policy are known."""
    snapshot, sweep, estimates = subject.snapshot, subject.sweep, subject.snapshot.panes[0].estimates
    rows = subject.world.encode(np.array([subject.state], float))
    state = int(rows[0, 0])
    assert estimates and snapshot.counters
    if sweep:
        q = _backed_up(subject, state, actions, sweep.values)
        if sweep.policy is None:
            return q, _even_over_best(q), "Q is backed up from this sweep's V, and π is greedy"
        return q, sweep.policy[state, actions], "Q is backed up from this sweep's V, and π is being evaluated"
    if snapshot.level.agent.policy:
        if snapshot.exact is None:
            return None
        q = _backed_up(subject, state, actions, row_max(snapshot.exact))
        policy = np.where(snapshot.exact[state] > -np.inf, softmax(estimates.q[state]), 0.0)
        return q, policy[actions], "π is the given policy, and Q is its exact Q, not a learned one"
    q, epsilon = estimates.at(rows).q[0, actions], snapshot.counters.epsilon
    policy = epsilon / len(actions) + (1 - epsilon) * _even_over_best(q)
    return q, policy, f"Q as learned so far, and π ε-greedy with ε = {plain(epsilon)}"


def values(subject: Subject) -> Writer | str:
    problem, place = subject.world.problem, subject.state
    every = list(range(len(subject.world.actions)))
    actions = problem.feasible_actions(problem.state_of(place)) if problem else every
    if not (found := _q_and_policy(subject, actions)):
        return "The exact values of the policy are not known yet."
    q, policy, source = found
    terms = [
        chance * value if chance else 0.0 for chance, value in zip(policy.tolist(), q.tolist(), strict=True)
    ]
    ranked = list(dict.fromkeys([int(q.argmax()), *np.lexsort((-q, -policy)).tolist()]))

    def write(room: int) -> Sheet:
        names: list[Cell] = [(muted("a"),)]
        mean: list[Cell] = [(Word("V = Σ π·Q"),)]
        best: list[Cell] = [(Word("V = max Q"),)]
        for column, index in enumerate(sorted(ranked[:room])):
            text, highest = figure(q[index]), q[index] == q.max()
            names.append((Word(subject.action_name(place, actions[index]), weight="Semibold"),))
            term = product(policy[index], text, "good", first=True)
            mean.append((muted("+ " if column else "= "), *term))
            shown = Word(text, "good", "Semibold") if highest else muted(text)
            best.append((muted(", " if column else "= max ( "), shown))
        if rest := ranked[room:]:
            names.append((muted(f"{len(rest):,} more"),))
            mean.append(remainder(total([terms[index] for index in rest])))
            best.append((muted(", …"),))
        best[-1] += (muted(" )"),)
        mean.append((muted("= "), result(total(terms))))
        best.append((muted("= "), result(q.max())))
        return Sheet(f"In {subject.name(place)}: {source}.", [names, mean, best])

    return write
