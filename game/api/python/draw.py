"""`draw`: a level, with a result's numbers or with the caller's own."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from agents.exact.backup import ranked_action_values
from agents.support.arrays import Bools, Floats, row_max
from agents.support.errors import InputError
from agents.values.estimates import Estimates
from agents.values.given_policy import preferences_for
from game.api.python.arguments import File, numbers, one_of, only_one
from game.api.python.calls import public
from game.api.python.drawing import THEMES, Drawing
from game.api.python.levels import Level, level_in
from game.api.python.policies import chances_of
from game.api.python.results import Values
from game.play.evaluation.measures import computed_estimates, discount_of
from game.play.snapshot import Pane

_OVERLAYS = ("values", "policy", "q", "visits")


@public
def draw(
    level: Level | Values | File,
    *,
    values: ArrayLike | None = None,
    q: ArrayLike | None = None,
    policy: ArrayLike | None = None,
    overlays: tuple[str, ...] | list[str] | str | None = None,
    theme: str = "dark",
) -> Drawing:
    """A level, or a solution or a trained agent on its level.

    Your own `values` are by state number, or laid out as the maze is. `q` is (states, actions). `policy` has
    an action for each state, or is (states, actions) chances. `overlays` are among values, policy, q, visits.
    """
    only_one(q=q, policy=policy)
    found = level.level if isinstance(level, Values) else level_in(level)
    if any(each is not None for each in (values, q, policy)):
        pane = Pane(estimates=_estimates(found, values, q, policy))
        shown = ["values"] * (values is not None or q is not None)
        shown += ["policy"] * (q is not None or policy is not None)
    elif isinstance(level, Values):
        pane, shown = level._pane(), ["values", "policy"]
    else:
        pane, shown = found._at_the_start(), []
    if overlays is not None:
        listed = overlays if isinstance(overlays, list | tuple) else [overlays]
        shown = [one_of("each of overlays", each, _OVERLAYS) for each in listed]
    if shown and not pane.estimates:
        raise InputError("overlays need something to show: a result, or values, q or policy")
    if "values" in shown and policy is not None and values is None:
        raise InputError("a policy has no values to show; give them too, as from solve(level, policy=...)")
    if "visits" in shown and pane.estimates and pane.estimates.computed:
        raise InputError("only a trained agent has visits to show")
    return found._drawing(pane, tuple(shown), one_of("theme", theme, THEMES))


def _estimates(
    level: Level, values: ArrayLike | None, q: ArrayLike | None, policy: ArrayLike | None
) -> Estimates:
    problem = level._problem("states to give numbers for; draw a trained agent")
    feasible, standing, grid = problem.mdp.feasible, problem.standing, level._opened.level.shape
    worth = None if values is None else _checked("values", values, standing, grid)
    if q is not None:
        table = _checked("q", q, feasible & standing[:, None], grid)
        table = np.where(feasible, table, -np.inf)
        return computed_estimates(table, np.where(standing, row_max(table), 0.0) if worth is None else worth)
    worth = np.zeros(len(standing)) if worth is None else worth
    if policy is not None:
        if grid and not hasattr(policy, "dtype"):
            policy = numbers("policy", policy)
        if grid and np.shape(policy)[:2] == grid != feasible.shape:
            policy = np.reshape(policy, (-1, *np.shape(policy)[2:]))
        preferences = np.where(feasible, preferences_for(chances_of(policy, problem)), -np.inf)
        return replace(computed_estimates(preferences, worth), stochastic=True)
    # A diagram writes a number on each action, which for bare values is one step of lookahead.
    gamma = discount_of(level._opened.level, level._world)
    return computed_estimates(ranked_action_values(problem.mdp, gamma, worth), worth)


def _checked(name: str, given: ArrayLike, used: Bools, grid: tuple[int, int] | None) -> Floats:
    """Entries that are not used, such as a wall's, may hold anything."""
    array, shapes = numbers(name, given), [used.shape, *([(*grid, *used.shape[1:])] if grid else [])]
    if array.shape not in shapes:
        raise InputError(f"{name} has shape {array.shape}, but must be {' or '.join(map(str, shapes))}")
    used = used.reshape(array.shape)
    for place in np.argwhere(np.isnan(array) & used)[:1].tolist():
        raise InputError(f"{name}{place} is NaN")
    return np.where(used, array, 0.0).reshape(shapes[0])
