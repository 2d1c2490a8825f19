"""Puts what an agent noted of one watched step into the form that snapshots carry."""

from agents.learner import Learner
from agents.support.step import Shape
from game.play.snapshot import StepDetail, Update

_MOST_ROWS = 2048


def detail_of(learner: Learner, shape: Shape, steered: bool) -> StepDetail:
    method, notes, update, change = learner.method, learner.log.notes, None, None
    if (formula := method.formula) and notes.updates:
        numbers = notes.before, notes.alpha, notes.reward, learner.settings.gamma, notes.future, notes.after
        before, alpha, reward, gamma, future, after = map(float, numbers)
        names = formula.entry, formula.reward, formula.future
        update = Update(*names, before, alpha, reward, gamma, future, after, formula.note)
    elif notes.updates:
        change = float(notes.before), float(notes.after)
    explored = None if steered or method.stochastic or method.by_student else bool(notes.explored)
    skips_real_step = bool(method.skips_real_step(learner.settings))
    replayed = (int(notes.row), int(notes.action)) if update and skips_real_step else None
    if shape.tiled:  # a tile is no place to point at
        return StepDetail(explored, update, replayed_pair=replayed, change=change)
    rows = tuple(dict.fromkeys(learner.log.changed_rows[: min(notes.changes, _MOST_ROWS)].tolist()))
    extra = int(notes.changes) - (not skips_real_step)
    note = f"{extra} {method.extra_updates}" if method.extra_updates and extra > 0 else ""
    return StepDetail(explored, update, rows, note, method.imagined_paths(learner.agent), replayed, change)
