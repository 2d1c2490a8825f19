"""The last update, with its real numbers under their names."""

import math
from typing import NamedTuple

from pygame import FRect

from game.play.snapshot import Pane, Snapshot, StepDetail, Update
from game.ui.canvas import Canvas
from game.ui.layout import take_bottom
from game.ui.numbers import rounded, setting
from game.ui.theme import BODY, LARGE, SMALL, TINY, Colour
from game.ui.views.view import View


class Term(NamedTuple):
    name: str
    number: str = ""  # empty for a sign, which stands in both rows
    colour: str = "text"  # a theme colour's name


def digits_for(alpha: float) -> int:
    """A small α makes a small change, which needs more digits to show."""
    return 4 + (alpha < 0.1) + (alpha < 0.01) + (alpha < 0.001)


def terms_of(update: Update, blended: bool) -> list[Term]:
    """The formula, either as a step along the error or, `blended`, as (1 − α)·old + α·target."""
    digits = digits_for(update.alpha)
    largest = max(abs(update.before), abs(update.after), abs(update.future))

    def number(value: float) -> str:
        return rounded(value, digits, largest)

    old = Term(update.entry_name, number(update.before))
    alpha = Term("α", alpha_text(update.alpha), "accent")
    target = [Term(update.reward_name, setting(update.reward), "gold")]
    if update.future_name:
        future = Term(update.future_name, number(update.future), "good")
        target += [Term("+"), Term("γ", setting(update.gamma), "accent"), Term("×"), future]
    new = [Term(update.entry_name, number(update.after)), Term("←")]
    step, close = [Term("+"), alpha, Term("× ("), *target], Term(")")
    if blended:
        return [*new, Term("(1 −"), alpha, Term(") ×"), old, *step, close]
    return [*new, old, *step, Term("−"), old, close]


def alpha_text(alpha: float) -> str:
    return setting(float(f"{alpha:.{3 + (alpha >= 0.1)}g}"))


def formula(canvas: Canvas, rect: FRect, update: Update, blended: bool) -> None:
    terms, rect = terms_of(update, blended), rect.copy()
    if update.note:
        canvas.text(update.note, take_bottom(rect, 12).center, TINY, canvas.theme.muted, "", "center", rect.w)
    # All but the longest numbers get the same room, so that nothing shifts from step to step.
    needed = [canvas.measure(term.number, LARGE + 1, "Semibold") - 10 for term in terms]
    widths = [
        max(canvas.measure(term.name, BODY + 2), 68 * bool(term.number), room) + 14
        for term, room in zip(terms, needed, strict=True)
    ]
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
    explored = pane.step_detail.explored if pane.step_detail else None
    who = "You " if move.actor == "human" else {True: "Explored: ", False: "Exploited: ", None: ""}[explored]
    ending = ", episode over" if move.terminated else ", out of time" if move.truncated else ""
    story = f"{who}{view.narrate(snapshot.level, move)}, reward {setting(move.reward)}{ending}"
    if pane.step_detail and pane.step_detail.replayed_pair:
        replayed = view.name_pair(snapshot.level, *pane.step_detail.replayed_pair)
        story = f"Replayed: {replayed}. The real step ({view.narrate(snapshot.level, move)}) was only stored"
    elif pane.step_detail and pane.step_detail.update and _unsurprising(pane.step_detail.update):
        story += ". No surprise" + ", so no change" * (not pane.step_detail.extra)
    return story[0].upper() + story[1:]


def change_story(step_detail: StepDetail) -> str:
    """What became of the table in a step that has no formula."""
    if step_detail.change is None:
        return "No update for this step. Some methods, such as Monte Carlo, wait for the episode to end."
    moved, largest = step_detail.change[0] != step_detail.change[1], max(map(abs, step_detail.change))
    versions = ([rounded(value, digits, largest) for value in step_detail.change] for digits in range(4, 18))
    before, after = next(texts for texts in versions if not moved or texts[0] != texts[1])
    story = (
        f"Your agent changed Q(s, a) from {before} to {after}." if moved else f"Q(s, a) is still {before}."
    )
    if len(step_detail.rows) > moved:
        count = len(step_detail.rows)
        story += f" It changed Q in {count:,} state{'s' * (count > 1)}, outlined above."
    return story


def caption(canvas: Canvas, head: FRect, text: str, colour: Colour | None = None) -> None:
    """One line beside the tabs, or two small ones."""
    if canvas.measure(text, SMALL - 1) > head.w:
        canvas.paragraph(text, FRect(head.x, head.y - 4, head.w, 2.8 * TINY), TINY, colour)
    else:
        canvas.text(text, head.midleft, SMALL, colour, width=head.w)


def no_step(snapshot: Snapshot) -> str:
    return (
        "The next step will show here."
        if snapshot.pace
        else "Too fast to follow. Updates show at slower training speeds."
    )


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
    if not snapshot.pace or not pane.step_detail:
        canvas.text(no_step(snapshot), body.center, BODY, theme.muted, anchor="center", width=body.w)
        return
    if pane.step_detail.extra:
        right = (
            canvas.text(
                pane.step_detail.extra, (right, head.centery), TINY, theme.violet, anchor="midright"
            ).left
            - 12
        )
    story = step_story(view, snapshot, pane)
    if sum(bool(other.actors) for other in snapshot.panes) > 1:
        story = f"{pane.title} · {story}"
    caption(canvas, FRect(head.x, head.y, right - head.x, head.h), story)
    if pane.step_detail.update:
        formula(canvas, body, pane.step_detail.update, blended)
    else:
        size, colour = (LARGE, theme.text) if pane.step_detail.change else (BODY, theme.muted)
        canvas.text(change_story(pane.step_detail), body.center, size, colour, anchor="center", width=body.w)
