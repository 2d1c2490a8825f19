"""A small MDP's parts, measured for its layout."""

from typing import NamedTuple

import numpy as np

from game.ui.canvas import Canvas
from game.ui.views.mdp.board import LABEL, LABEL_PITCH
from game.ui.views.mdp.layout import ActionSpec, Spec
from game.ui.views.mdp.outcomes import Arrow, arrows_of, chance_text
from game.ui.views.mdp.placing import free_place, places_of
from game.worlds.finite.table.level import TableLevel
from game.worlds.level import Level
from game.worlds.problem import Problem

_MOST_STATES, _MOST_ACTIONS, _MOST_ARROWS, _MOST_OUTCOMES = 24, 40, 56, 20_000
_NAMED_STARTS = 3
_NUMBER = 38  # room for an action's


class Action(NamedTuple):
    state: int
    number: int
    name: str
    arrows: list[Arrow]


def _positions(level: Level) -> dict[str, tuple[float, float]]:
    return level.positions if isinstance(level, TableLevel) else {}


def is_small(problem: Problem, level: Level) -> bool:
    """One that was arranged by hand may be twice the size, so that an edit seldom takes its diagram away."""
    mdp, room = problem.mdp, 2 if _positions(level) else 1
    if mdp.states > room * _MOST_STATES or len(mdp.reward) > _MOST_OUTCOMES:
        return False
    if np.count_nonzero(mdp.layout.size) > room * _MOST_ACTIONS:
        return False
    return sum(len(action.arrows) for action in actions_of(problem)) <= room * _MOST_ARROWS


def actions_of(problem: Problem, zeros: bool = False) -> list[Action]:
    return [
        Action(
            state, action, problem.action_name(state, action), arrows_of(problem.mdp, state, action, zeros)
        )
        for state, action in np.argwhere(problem.mdp.layout.size).tolist()
    ]


def state_places(problem: Problem, level: Level, actions: list[Action]) -> tuple[complex, ...]:
    """The level's own, where it has them, as shares of the board."""
    count, positions = problem.mdp.states, _positions(level)
    given = {
        state: positions[name] for state in range(count) if (name := problem.state_name(state)) in positions
    }
    ends = [(action.state, arrow.next_state) for action in actions for arrow in action.arrows]
    if not given:
        links = tuple(pair for pair in ends if pair[0] != pair[1])
        return places_of(count, links, int(problem.starts[0]), len(links) < len(ends))
    points = np.array(list(given.values())).clip(-1e9, 1e9)
    if points.min() < 0 or points.max() > 1:  # typed in units of the user's own
        span = np.ptp(points, axis=0)
        points = 0.5 + 0.74 * (points - points.min(axis=0) - span / 2) / np.where(span, span, 1)
    places = {state: complex(*point) for state, point in zip(given, points.tolist(), strict=True)}
    joined = [(places[first], places[second]) for first, second in ends if {first, second} <= places.keys()]
    on_arrows = [start + (end - start) * share for start, end in joined for share in (0.25, 0.5, 0.75)]
    for state in range(count):
        if state not in places:
            places[state] = free_place([*places.values(), *on_arrows])
    return tuple(places[state] for state in range(count))


def start_labels(problem: Problem) -> dict[int, str]:
    """Where all states are starts alike, the key says so instead."""
    starts, chances = problem.starts.tolist(), problem.start_chances
    if chances is not None and len(starts) > 1:
        return {state: f"start {chance_text(p)}" for state, p in zip(starts, chances.tolist(), strict=True)}
    everywhere = len(starts) == problem.standing.sum() and (len(starts) > 1 or problem.mdp.states == 1)
    return {} if everywhere else dict.fromkeys(starts, "start" * (len(starts) <= _NAMED_STARTS))


def spec_of(
    canvas: Canvas, problem: Problem, actions: list[Action], places: tuple[complex, ...], board: complex
) -> Spec:
    def half(texts: list[str]) -> complex:
        widest = max((canvas.measure(text, LABEL, "Semibold") for text in texts if text), default=0)
        return complex(widest / 2 + 3, LABEL_PITCH * len(texts) / 2) if widest else 0j

    names = [canvas.measure(problem.state_name(state), 15, "Semibold") for state in range(len(places))]
    radius = min(max(max(names) * 0.55, 29), 42)
    radii = tuple(
        radius if stands else min(max(name * 0.58, 21), 38)
        for name, stands in zip(names, problem.standing, strict=True)
    )
    crowded, specs = problem.mdp.feasible.sum(axis=1) > 5, []
    for action in actions:
        named = (
            [other.name for other in actions if other.state == action.state]
            if crowded[action.state]
            else [action.name]
        )
        name = min(max(canvas.measure(each, 13.5, "Bold") for each in named), 110)
        size = (
            complex(name + _NUMBER + 22, 24)
            if crowded[action.state]
            else complex(max(name, _NUMBER) + 16, 38)
        )
        labels = tuple(half([line.text for line in arrow.lines]) for arrow in action.arrows)
        alike = [other for other in actions if other.state == action.state and other.arrows == action.arrows]
        leaves = all(arrow.next_state != action.state for arrow in action.arrows)
        bundled = leaves and len(alike) > max(3, sum(other.state == action.state for other in actions) / 2)
        if bundled and action is not alike[0]:
            labels = (0j,) * len(labels)
        specs.append(
            ActionSpec(
                action.state, size / 2, tuple(arrow.next_state for arrow in action.arrows), labels, bundled
            )
        )
    starts = tuple((state, half([text])) for state, text in start_labels(problem).items())
    return Spec(places, radii, tuple(specs), starts, board)
