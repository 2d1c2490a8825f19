"""The card that gives one state's numbers."""

from typing import NamedTuple

from pygame import FRect

from agents.support.arrays import Floats
from agents.values.estimates import Estimates
from game.play.snapshot import Pane, Snapshot
from game.ui.canvas import Canvas
from game.ui.layout import inset
from game.ui.numbers import count, rounded
from game.ui.theme import SMALL, TINY
from game.ui.typeface import Weight
from game.ui.views.fill import per_action
from game.ui.widgets.figures import size_to_fit
from game.ui.widgets.tips import floating

_WIDTH, _PITCH = 262, 19
_MOST_WIDER = 130  # for long names
_MOST_ACTIONS = 10


class Card(NamedTuple):
    state: int
    title: str
    note: str
    actions: dict[int, str]  # the feasible ones, with their names


def _table(
    estimates: Estimates, exact: Floats | None, about: Card, digits: int
) -> list[tuple[list[str], bool]]:
    """Rows of text, and whether each is a greedy action."""
    number = about.state
    values, tries, greedy = per_action(estimates, number), estimates.tries(number), estimates.greedy(number)
    counted = not estimates.computed
    rows = [
        (
            [
                "",
                "π(a|s)" if estimates.stochastic else "Q",
                "exact Q*" * (exact is not None),
                "visits" * counted,
            ],
            False,
        )
    ]
    listed = sorted(sorted(about.actions, key=lambda action: -values[action])[:_MOST_ACTIONS])
    for action in listed:
        best = "" if exact is None else rounded(exact[number, action], digits)
        texts = [
            about.actions[action],
            rounded(values[action], digits),
            best,
            count(tries[action], 1e5) * counted,
        ]
        rows.append((texts, bool(greedy[action])))
    left_out = len(about.actions) - len(listed)
    return rows + [([f"and {left_out:,} more", "", "", ""], False)] * bool(left_out)


def draw_card(canvas: Canvas, near: FRect, floor: float, about: Card, pane: Pane, snapshot: Snapshot) -> None:
    """It stays above `floor`, under which are the formula and the notation."""
    if snapshot.counters and snapshot.counters.sweeps is not None:
        return  # a planner's backup gives these numbers, and sums the neighbours that a card would cover
    theme, number, estimates, digits = canvas.theme, about.state, pane.estimates, snapshot.digits
    exact = None if snapshot.level.agent.policy else snapshot.exact  # a given policy's is not Q*
    table = _table(estimates, exact, about, digits) if estimates and about.actions else []
    names = max((canvas.measure(texts[0], SMALL, "Semibold") for texts, _ in table), default=0)
    wider = min(max(names - 40, canvas.measure(about.title, SMALL, "Semibold") - 90, 0), _MOST_WIDER)
    card = FRect(near.right + 8, near.y, _WIDTH + wider, 20 + _PITCH * (1 + bool(about.note) + len(table)))
    if card.right > canvas.area.right - 8:
        card.right = near.left - 8
    card.bottom = min(card.bottom, floor)
    card.clamp_ip(inset(canvas.area, 8))
    floating(canvas, card)
    inner = inset(card, 12, 10)
    y = inner.y + _PITCH / 2
    canvas.text(about.title, (inner.x, y), SMALL, weight="Semibold", width=inner.w - 130 * bool(table))
    if estimates and table:
        worth, shown, learned = estimates.appraise(number)
        value = (
            f"V = {rounded(float(worth), digits)}{', a guess' * (not learned)}" if shown else "never visited"
        )
        canvas.text(value, (inner.right, y), SMALL, theme.accent, "Semibold", "midright")
    if about.note:
        y += _PITCH
        canvas.text(about.note, (inner.x, y), SMALL, theme.gold, width=inner.w)
    for index, (texts, greedy) in enumerate(table):
        y += _PITCH
        colour, size = theme.text if greedy else theme.muted, SMALL if index else TINY
        canvas.text(texts[0], (inner.x, y), size, colour, "Semibold" if greedy else "", width=42 + wider)
        for text, right in zip(texts[1:], (108 + wider, 180 + wider, inner.w), strict=True):
            weight: Weight = "Semibold" if greedy else ""
            fitting = size_to_fit(canvas, text, size, 68, weight)
            canvas.text(text, (inner.x + right, y), fitting, colour, weight, "midright")
