"""The numbers behind a slice: bars for the present state, and a card for any sample."""

from pygame import FRect

from game.ui.canvas import Canvas
from game.ui.layout import inset, rows, take_left, take_right, take_top
from game.ui.numbers import count, fixed, rounded
from game.ui.theme import SMALL, TINY, WHITE, Colour
from game.ui.typeface import Weight
from game.ui.views.physical.policy_marks import policy_marks
from game.ui.views.physical.slices import Slice
from game.ui.widgets.figures import size_to_fit
from game.ui.widgets.tips import floating
from game.worlds.physical.world import Physical

_ROW, _CARD_ROW, _WIDEST = 32, 18, 360


def _number(cut: Slice, worth: float) -> str:
    return f"{worth:.0%}" if cut.estimates.stochastic else rounded(worth, 4 if abs(worth) >= 10 else 3)


def worth_bars(canvas: Canvas, rect: FRect, world: Physical, cut: Slice, colour: Colour) -> None:
    """A joystick's nine actions are laid out as the stick is. Q bars run from the worst to the best."""
    theme, action_values, known, area = (
        canvas.theme,
        cut.action_values(-1).tolist(),
        cut.valued[-1],
        rect.copy(),
    )
    kind = "Chance of each action" if cut.estimates.stochastic else "Q of each action now"
    canvas.text(
        kind if known else "Never been here", take_top(area, 18).midleft, TINY, theme.muted, width=area.w
    )
    low, high = (0, 1) if cut.estimates.stochastic else (min(action_values), max(action_values))
    stick = len(action_values) == 9
    area.h = min(area.h, _ROW * (3 if stick else len(action_values)) + 8 * stick)
    area.w = min(area.w, _WIDEST)
    lines = rows(area, 3 if stick else len(action_values), 0)
    for action, (name, worth) in enumerate(zip(world.actions, action_values, strict=True)):
        best, text = known and worth == max(action_values), _number(cut, worth) if known else "?"
        ink = theme.text if best else theme.muted
        if stick:
            line = lines[2 - action // 3]
            cell = FRect(line.x + action % 3 * line.w / 3, line.y, line.w / 3 - 3, line.h - 6)
            bar = FRect(cell.x, cell.bottom, cell.w, 3)
            policy_marks(canvas, [(take_left(cell, 13, 1).center, 15, (name,), ink)])
        else:
            bar = lines[action]
            canvas.text(name, take_left(bar, 38).midleft, SMALL, ink)
            cell = take_right(bar, 42, 4)
            bar = inset(bar, 0, max(bar.h - 10, 0) / 2)
        weight: Weight = "Bold" if best else ""
        size = size_to_fit(canvas, text, SMALL - 1, cell.w - 3, weight)
        canvas.text(text, (cell.x + 3, cell.centery), size, ink, weight)
        canvas.box(bar, theme.raised, 3)
        if known:
            share = (worth - low) / (high - low) if 0 < high - low < float("inf") else 1.0
            bar.w *= max(0.04, min(1.0, share))
            canvas.box(bar, colour if best else theme.muted, 3)


def sample_card(canvas: Canvas, cell: FRect, world: Physical, cut: Slice, sample: int) -> None:
    lines = [
        (world.labels[axis], f"{fixed(cut.states[sample, axis], 2)} {world.units[axis]}") for axis in cut.axes
    ]
    if cut.valued[sample]:
        letter = "π" if cut.estimates.stochastic else "Q"
        lines.append(("V(s)", rounded(float(cut.estimates.values()[sample]), 4)))
        action_values = zip(world.actions, cut.action_values(sample).tolist(), strict=True)
        lines += [(f"{letter}({name})", _number(cut, worth)) for name, worth in action_values]
    lines.append(("Visits", count(cut.estimates.tries()[sample].sum()) if cut.known[sample] else "never"))
    card = FRect(cell.x - 208, cell.y - 20, 200, len(lines) * _CARD_ROW + 16).clamp(inset(canvas.area, 6))
    canvas.box(cell.inflate(2, 2), WHITE, 3, 1.5)
    floating(canvas, card)
    for line, (label, text) in zip(rows(inset(card, 12, 8), len(lines), 0), lines, strict=True):
        canvas.text(label, line.midleft, SMALL - 1, canvas.theme.muted)
        canvas.text(text, line.midright, SMALL - 1, None, "Semibold", "midright")
