"""Puts what a rule reported of one watched step into the form that snapshots carry."""

from agents.method import Agent, Imagining, Method
from game.play.snapshot import Lit, Update

_LIT_ROWS = 2048


def lit_by(agent: Agent, method: Method, in_cells: bool, steered: bool) -> Lit:
    table, formula, update = agent.table, method.formula, None
    report = table.report
    if formula and report.updates:
        numbers = (report.before, report.alpha, report.reward, report.gamma, report.future, report.after)
        update = Update(formula.entry, formula.reward, formula.future, *map(float, numbers))
    explored = None if steered or method.stochastic or not method.compiled else bool(report.explored)
    if not in_cells:
        return Lit(explored, update)
    touched = table.touched[: min(report.touched, _LIT_ROWS)].tolist()
    skips_the_real_step = table.dials.replay_only and "replay_only" in method.settings
    extra = int(report.touched) - (not skips_the_real_step)
    note = f"{extra} {method.extra_updates}" if method.extra_updates and extra > 0 else ""
    paths = agent.paths() if isinstance(agent, Imagining) else ()
    return Lit(explored, update, tuple(dict.fromkeys(touched)), note, paths)
