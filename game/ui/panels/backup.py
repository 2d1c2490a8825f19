"""The Bellman backup of one cell, with each outcome's probability."""

import numpy as np
from pygame import FRect

from game.play.matches.review import denoised
from game.play.planning.sweeps import Outcome, Sweep
from game.ui.canvas import Canvas
from game.ui.layout import rows
from game.ui.numbers import plain, rounded
from game.ui.theme import BODY, SMALL
from game.ui.widgets.figures import size_to_fit


def backup_line(outcomes: list[Outcome], gamma: float) -> tuple[str, float]:
    """Σ p × (r + γ × V(next)), written out and added up."""
    terms = [
        f"{plain(p)} × ({plain(reward)} + {plain(gamma)} × {rounded(value, 4)})"
        for p, reward, value in outcomes
    ]
    total = sum(p * (reward + gamma * value) for p, reward, value in outcomes)
    size = sum(p * (abs(reward) + gamma * abs(value)) for p, reward, value in outcomes)
    return "  +  ".join(terms), denoised(total, size)


def backup(canvas: Canvas, head: FRect, body: FRect, sweep: Sweep, cell: tuple[int, int] | None) -> None:
    theme, problem = canvas.theme, sweep.problem
    if cell is None or not (problem.can_act_at(cell)):
        words = "Point at a floor cell, or move the cursor to one with Shift+arrows, to see its backup."
        canvas.text(words, body.center, BODY, theme.muted, anchor="center", width=body.w)
        return
    number = problem.state_of(cell)
    lines = [backup_line(outcomes, sweep.gamma) for outcomes in sweep.backup(number)]
    totals = np.array([total for _, total in lines])
    if sweep.policy is None:
        value, how, used = (
            totals.max(),
            "the largest",
            np.isclose(totals, totals.max(), rtol=1e-12, atol=0),
        )
    else:
        used = sweep.policy[number] > 0
        value, how = (
            totals[used].mean(),
            "the mean over the policy's actions" if used.sum() > 1 else "the policy's action",
        )
    words = (
        f"Each action: Σ p × (r + γ × V(next)).  The next sweep sets V{cell} to {rounded(value, 4)}, {how}."
    )
    canvas.text(words, head.midleft, SMALL, width=head.w)
    for name, (text, total), counts, row in zip(
        problem.actions, lines, used, rows(body, len(lines), 0), strict=True
    ):
        colour = theme.text if counts else theme.muted
        canvas.text(name, row.midleft, SMALL, colour, "Semibold" if counts else "")
        ink = theme.good if counts else colour
        canvas.text(rounded(total, 4), (row.x + 110, row.centery), SMALL, ink, "Semibold", "midright")
        size = size_to_fit(canvas, f"=  {text}", SMALL, row.w - 118)
        canvas.text(f"=  {text}", (row.x + 118, row.centery), size, colour)
