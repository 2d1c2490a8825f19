"""The panel under the board: the lesson, the last step, the planner's backup, or the coach."""

from collections.abc import Sequence
from functools import partial

from pygame import FRect

from game.play.session.live import Live
from game.play.session.pacer import FASTEST_WATCHED
from game.play.snapshot import Snapshot
from game.ui.gui import Control, Gui
from game.ui.keys import Command
from game.ui.layout import inset, take_left, take_right, take_top
from game.ui.panels.backup import backup
from game.ui.panels.formula import caption, last_step
from game.ui.theme import BODY, PADDING, SMALL
from game.ui.views.view import View
from game.ui.widgets.buttons import button, tab
from game.ui.widgets.scroll import scrolling

LESSON, STEP, BACKUP, COACH, FAULT, CHECK = "Lesson", "Last step", "Backup", "Coach", "Your code", "Check"


class Explainer:
    """Turns to whichever page has just become the most useful, and otherwise stays where it was put."""

    def __init__(self) -> None:
        self.blended = False
        self._page = self._suggested = ""
        self._pages: list[str] = []
        self._single_steps: int | None = None
        self._feedback: object = None

    def turn(self) -> None:
        if self._page in self._pages:
            self._page = self._pages[(self._pages.index(self._page) + 1) % len(self._pages)]

    def toggle_form(self) -> None:
        self.blended, self._page = not self.blended, STEP

    def _show(self, page: str) -> None:
        self._page = page

    def _suggest(self, live: Live, snapshot: Snapshot, view: View, advice: str | None) -> None:
        inside = BACKUP if live.planning else STEP
        present = (LESSON, snapshot.level.lesson), (inside, True), (COACH, advice), (FAULT, live.fault)
        self._pages = [page for page, wanted in present if wanted] + [CHECK] * bool(live.feedback)
        stepped = self._single_steps not in (None, live.single_steps)
        self._single_steps = live.single_steps
        watched = live.pacer.chosen is not None and live.rate <= FASTEST_WATCHED
        close_up = view.chosen_cell is not None if live.planning else stepped or live.steered or watched
        resting = COACH if advice and not snapshot.level.lesson else self._pages[0]
        resting = CHECK if live.feedback else resting
        suggested = FAULT if live.fault else inside if close_up else resting
        if live.feedback is not self._feedback:  # they have just saved, to see it
            self._feedback, self._page, self._suggested = live.feedback, CHECK, suggested
        # Whoever pauses may be doing it to read, so only a fault or their own act turns the page.
        reading = live.pacer.paused and not (live.planning or live.fault or stepped or live.steered)
        if reading and self._page in self._pages:
            return
        asked = stepped and not live.planning
        if asked or suggested != self._suggested or self._page not in self._pages:
            self._page = self._suggested = suggested

    def draw(
        self,
        gui: Gui,
        rect: FRect,
        live: Live,
        snapshot: Snapshot,
        view: View,
        onward: Sequence[Command] = (),
    ) -> None:
        canvas, theme = gui.canvas, gui.canvas.theme
        self._suggest(live, snapshot, view, live.advice)
        canvas.panel(rect)
        body = inset(rect, PADDING, 8)
        head = take_top(body, 26, 4)
        head.x, head.w = head.x - 8, head.w + 8
        for page in self._pages:
            place = take_left(head, canvas.measure(page, SMALL, "Semibold") + 20, 2)
            tab(gui, place, page, page == self._page, partial(self._show, page), SMALL)
            if page in (COACH, FAULT):
                canvas.disc((place.right - 4, place.y + 4), 4, theme.gold if page == COACH else theme.bad)
        take_left(head, 12)
        for command in onward if self._page == LESSON else ():
            place, tip = take_right(head, 112, 10), command.key.cap
            button(gui, place, command.hint, command.action, name="next lesson", tip=tip, size=SMALL)
        if self._page == LESSON and live.advice:  # beside the lesson, which may have asked for this trouble
            caption(canvas, head, live.advice, theme.gold)
        if self._page == STEP:
            gui.add(
                Control(
                    "formula",
                    body,
                    self.toggle_form,
                    focusable=False,
                    tip="Click, or press F, for the other form",
                )
            )
            last_step(canvas, head, body, view, snapshot, self.blended)
        elif self._page == BACKUP and live.planning:
            backup(canvas, head, body, live.planning.sweep, view.chosen_cell)
        else:
            pages = {LESSON: (snapshot.level.lesson, theme.text), COACH: (live.advice, theme.gold)}
            passed, feedback = live.feedback or (None, "")
            pages[CHECK] = feedback, theme.good if passed else theme.text
            text, colour = pages.get(self._page, (live.fault, theme.bad))
            with scrolling(gui, f"page {self._page}", body, focusable=True) as rest:
                take_top(rest, canvas.paragraph(text or "", rest, BODY, colour))
