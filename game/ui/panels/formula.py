"""The last update, with its real numbers under their names."""

import math
from typing import NamedTuple

from pygame import FRect

from game.play.snapshot import Pane, Snapshot, Update
from game.ui.canvas import Canvas
from game.ui.numbers import decimals_for, fixed
from game.ui.theme import BODY, LARGE, SMALL, TINY
from game.ui.views.view import View


class Term(NamedTuple):
    name: str
    number: str = ""  # empty for a sign, which stands in both rows
    colour: str = "text"  # a theme colour's name


def terms_of(update: Update, blended: bool) -> list[Term]:
    """The formula, either as a step along the error or, `blended`, as (1 − α)·old + α·target."""
    # A small α makes a small change, which needs more digits to show.
    digits = 4 + (update.alpha < 0.1) + (update.alpha < 0.01)
    decimals = decimals_for(max(abs(update.before), abs(update.after), abs(update.future)), digits)
    old = Term(update.entry_name, fixed(update.before, decimals))
    alpha = Term("α", _short(update.alpha, digits - 1), "accent")
    target = [Term(update.reward_name, _short(update.reward, max(decimals, 2)), "gold")]
    if update.future_name:
        future = Term(update.future_name, fixed(update.future, decimals), "good")
        target += [Term("+"), Term("γ", _short(update.gamma, 4), "accent"), Term("×"), future]
    new = [Term(update.entry_name, fixed(update.after, decimals)), Term("←")]
    if blended:
        return [
            *new,
            Term("(1 −"),
            alpha,
            Term(") ×"),
            old,
            Term("+"),
            alpha,
            Term("× ("),
            *target,
            Term(")"),
        ]
    return [*new, old, Term("+"), alpha, Term("× ("), *target, Term("−"), old, Term(")")]


def _short(value: float, decimals: int) -> str:
    return fixed(value, 2 if round(value, 2) == round(value, decimals) else decimals)


def formula(canvas: Canvas, rect: FRect, update: Update, blended: bool) -> None:
    terms = terms_of(update, blended)
    # Widths come from names and not from numbers, so that nothing shifts from step to step.
    widths = [max(canvas.measure(term.name, BODY + 2), 68 * bool(term.number)) + 14 for term in terms]
    stretch = min(rect.w / sum(widths), 1.25)
    left, size = rect.x, min(stretch, 1.0)
    for term, width in zip(terms, widths, strict=True):
        middle, room = left + width * stretch / 2, width * stretch
        colour = getattr(canvas.theme, term.colour if term.number else "muted")
        canvas.text(
            term.name, (middle, rect.y + rect.h * 0.25), (BODY + 2) * size, colour, "", "center", room
        )
        number = term.number or term.name
        canvas.text(
            number, (middle, rect.y + rect.h * 0.74), (LARGE + 1) * size, colour, "Semibold", "center", room
        )
        left += room


def _unsurprising(update: Update) -> bool:
    future = update.gamma * update.future if update.future_name else 0.0
    return math.isclose(update.reward + future, update.before, rel_tol=1e-6)


def step_story(view: View, snapshot: Snapshot, pane: Pane) -> str:
    """Whether the last move explored or exploited, what came of it, and what else was learned from."""
    move = pane.actors[0].move if pane.actors else None
    if move is None:
        return ""
    explored = pane.lit.explored if pane.lit else None
    who = "You " if move.actor == "human" else {True: "Explored: ", False: "Exploited: ", None: ""}[explored]
    ending = ", episode over" if move.terminated else ", out of time" if move.truncated else ""
    story = f"{who}{view.narrate(snapshot.level, move)}, reward {_short(move.reward, 4)}{ending}"
    if pane.lit and pane.lit.update and _unsurprising(pane.lit.update):
        story += ". No surprise, so no change"
    return story[0].upper() + story[1:]


def last_step(
    canvas: Canvas, head: FRect, body: FRect, view: View, snapshot: Snapshot, blended: bool = False
) -> None:
    theme, pane = canvas.theme, snapshot.panes[0]
    right = head.right
    if pane.buffer:
        held, room = pane.buffer
        bar = FRect(right - 60, head.centery - 3, 60, 6)
        canvas.box(bar, theme.line, 3)
        canvas.box(FRect(bar.x, bar.y, bar.w * held / max(room, 1), bar.h), theme.violet, 3)
        text = f"buffer {held:,}/{room:,}"
        right = canvas.text(text, (bar.x - 8, head.centery), TINY, theme.violet, anchor="midright").left - 12
    if not snapshot.pace or not pane.lit:
        words = (
            "No step yet." if snapshot.pace else "Too fast to follow. Updates show at slower training speeds."
        )
        canvas.text(words, body.center, BODY, theme.muted, anchor="center", width=body.w)
        return
    if pane.lit.extra:
        right = (
            canvas.text(pane.lit.extra, (right, head.centery), TINY, theme.violet, anchor="midright").left
            - 12
        )
    canvas.text(step_story(view, snapshot, pane), head.midleft, SMALL, width=right - head.x)
    if pane.lit.update:
        formula(canvas, body, pane.lit.update, blended)
    else:
        words = "No update for this step. Some methods, such as Monte Carlo, wait for the episode to end."
        canvas.text(words, body.center, BODY, theme.muted, anchor="center", width=body.w)
