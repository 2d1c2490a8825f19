"""The Bellman backup of one state, with each outcome's probability."""

import numpy as np
from pygame import FRect

from game.play.matches.review import denoised
from game.play.planning.sweeps import Outcome, Sweep
from game.ui.canvas import Canvas
from game.ui.layout import rows
from game.ui.numbers import plain, rounded
from game.ui.theme import BODY, SMALL
from game.ui.widgets.figures import size_to_fit
from game.worlds.env import Observation

_MOST_LINES, _MOST_TERMS = 4, 5


def backup_line(outcomes: list[Outcome], gamma: float) -> tuple[str, float]:
    """Σ p × (r + γ × V(next)), written out and added up."""
    terms = [
        f"{plain(p)} × ({plain(reward)} + {plain(gamma)} × {rounded(value, 4)})"
        for p, reward, value in outcomes[:_MOST_TERMS]
    ]
    terms += [f"{len(outcomes) - _MOST_TERMS:,} more"] * (len(outcomes) > _MOST_TERMS)
    total = sum(p * (reward + gamma * value) for p, reward, value in outcomes)
    size = sum(p * (abs(reward) + gamma * abs(value)) for p, reward, value in outcomes)
    return "  +  ".join(terms), denoised(total, size)


def backup(canvas: Canvas, head: FRect, body: FRect, sweep: Sweep, cell: Observation | None) -> None:
    theme, problem = canvas.theme, sweep.problem
    if cell is None or not (problem.can_act_at(cell)):
        words = "Point at a state, or move the cursor to one with Shift+arrows, to see its backup."
        canvas.text(words, body.center, BODY, theme.muted, anchor="center", width=body.w)
        return
    number, sets = problem.state_of(cell), "should set" if sweep.own else "sets"
    actions, outcomes = problem.feasible_actions(number), sweep.backup(number)
    lines = [backup_line(outcomes[action], sweep.gamma) for action in actions]
    totals = np.array([total for _, total in lines])
    if sweep.policy is None:
        value, how, used = (
            totals.max(),
            "the largest",
            np.isclose(totals, totals.max(), rtol=1e-12, atol=0),
        )
    else:
        used = sweep.policy[number, actions] > 0
        value, how = (
            np.average(totals[used], weights=sweep.policy[number, actions][used]),
            "the mean over the policy's actions" if used.sum() > 1 else "the policy's action",
        )
    name = problem.state_name(number) if len(cell) == 1 else str(cell)[1:-1]
    words = "Each action: Σ p × (r + γ × V(next)).  "
    words += f"The next sweep {sets} V({name}) to {rounded(value, 4)}, {how}."
    words += f" Shown: {_MOST_LINES} of {len(lines):,} actions." * (len(lines) > _MOST_LINES)
    canvas.text(words, head.midleft, SMALL, width=head.w)
    listed = np.sort(np.lexsort((-totals, ~used))[:_MOST_LINES]).tolist()
    names = [problem.action_name(number, actions[index]) for index in listed]
    left = 70 + min(max(40, *(canvas.measure(name, SMALL, "Semibold") for name in names)), 160)
    for index, name, row in zip(listed, names, rows(body, _MOST_LINES, 0), strict=False):
        (text, total), counts = lines[index], used[index]
        colour = theme.text if counts else theme.muted
        canvas.text(name, row.midleft, SMALL, colour, "Semibold" if counts else "", width=left - 68)
        ink = theme.good if counts else colour
        canvas.text(rounded(total, 4), (row.x + left, row.centery), SMALL, ink, "Semibold", "midright")
        size = size_to_fit(canvas, f"=  {text}", SMALL, row.w - left - 8)
        canvas.text(f"=  {text}", (row.x + left + 8, row.centery), size, colour)
