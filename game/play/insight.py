"""Puts what a rule reported of one watched step into the form that snapshots carry."""

import numpy as np

from agents.method import Agent, Imagining, Method
from agents.table import learning_rate
from game.play.parts import learner_of
from game.play.snapshot import Lit, Update

_LIT_ROWS = 2048
_SAMPLED_PAIRS = 2000


def lit_by(agent: Agent, method: Method, in_cells: bool, steered: bool) -> Lit:
    table, formula, update, change = agent.table, method.formula, None, None
    report = table.report
    if formula and report.updates:
        numbers = (report.before, report.alpha, report.reward, report.gamma, report.future, report.after)
        update = Update(formula.entry, formula.reward, formula.future, *map(float, numbers))
    elif report.updates:
        change = float(report.before), float(report.after)
    explored = None if steered or method.stochastic or not method.compiled else bool(report.explored)
    skips_the_real_step = bool(table.dials.replay_only) and "replay_only" in method.settings
    replayed = (int(report.row), int(report.action)) if update and skips_the_real_step else None
    if not in_cells:
        return Lit(explored, update, replayed_pair=replayed, change=change)
    touched = table.touched[: min(report.touched, _LIT_ROWS)].tolist()
    extra = int(report.touched) - (not skips_the_real_step)
    note = f"{extra} {method.extra_updates}" if method.extra_updates and extra > 0 else ""
    paths = agent.paths() if isinstance(agent, Imagining) else ()
    return Lit(explored, update, tuple(dict.fromkeys(touched)), note, paths, replayed, change)


def usual_alpha(agent: Agent) -> float:
    """The α of the median step. Where it falls with visits, that is far below the median pair's."""
    table = learner_of(agent)
    stride = (table.visits.size // _SAMPLED_PAIRS) | 1
    visits = table.visits.ravel()[::stride]
    order = np.argsort(visits)
    steps = np.cumsum(visits[order])
    row, action = divmod(int(order[np.searchsorted(steps, steps[-1] / 2)]) * stride, table.visits.shape[1])
    return float(learning_rate(table, (row,), action))
