"""The panel under the board: the lesson, the last step or backup, a notation, or the coach."""

from collections.abc import Sequence
from functools import partial

from pygame import FRect

from game.play.session.live import Live
from game.play.session.pacer import FASTEST_WATCHED
from game.play.snapshot import Snapshot
from game.ui.gui import Control, Gui
from game.ui.keys import Command, Key
from game.ui.layout import inset, take_left, take_right, take_top
from game.ui.panels.backup import backup
from game.ui.panels.formula import last_step
from game.ui.panels.notation.page import TITLES, NotationPage, offered
from game.ui.panels.notation.subject import Subject
from game.ui.theme import BODY, BOTTOM_PANEL, PADDING, SMALL
from game.ui.views.view import View
from game.ui.widgets.buttons import button, tab
from game.ui.widgets.scroll import scrolling
from game.worlds.catalogue import world_of
from game.worlds.level import Notation

# Slides store a page by its title.
LESSON, STEP, BACKUP, COACH, FAULT, CHECK = "Lesson", "Last step", "Backup", "Coach", "Your code", "Check"
NOTATION = "Notation"
_NOTATION_TAB = 88


class Explainer:
    """Turns to whichever page has just become the most useful, and otherwise stays where it was put."""

    def __init__(self, live: Live) -> None:
        self._live = live
        self.notation: Notation | None = live.level.view.notation
        self.notation_page = NotationPage()
        self._held = False  # the page was turned to by hand, or by a slide
        self.blended = False
        self._page = self._suggested = ""
        self._pages: list[str] = []
        self._single_steps: int | None = None
        self._feedback: object = None
        self.height: float = BOTTOM_PANEL  # that it would like
        self._measured = ""  # the page that the height is for

    @property
    def page(self) -> str:
        return self._page

    def turn(self) -> None:
        if self._page in self._pages:
            self.show(self._pages[(self._pages.index(self._page) + 1) % len(self._pages)])

    def toggle_form(self) -> None:
        self.blended = not self.blended
        self.show(STEP)

    def next_notation(self) -> None:
        if self._page == NOTATION and self.notation in (notations := offered(self._live)):
            self.notation = notations[(notations.index(self.notation) + 1) % len(notations)]
        self.show(NOTATION)

    def show(self, page: str) -> None:
        self._page, self._held = page, True

    def _suggest(self, live: Live, snapshot: Snapshot, view: View, advice: str | None) -> None:
        inside = BACKUP if live.planning else STEP
        present = (LESSON, snapshot.level.lesson), (inside, True), (NOTATION, True)
        troubles = (COACH, advice), (FAULT, live.fault), (CHECK, live.feedback)
        self._pages = [page for page, wanted in (*present, *troubles) if wanted]
        notations, of_lesson = offered(live), snapshot.level.view.notation
        if self.notation not in notations and self._page == NOTATION:
            self.notation = of_lesson if of_lesson in notations else notations[0]
        # It is about what the lesson opens with, and not a person's own moves, or a planner that they chose.
        as_opened = not live.steered and bool(live.planning) == bool(snapshot.level.view.plan)
        if (
            self.notation in notations
            and of_lesson
            and as_opened
            and not (self._held and self._page == inside)
        ):
            inside = NOTATION
        first = self._single_steps is None
        stepped = self._single_steps not in (None, live.single_steps)
        self._single_steps = live.single_steps
        watched = live.pacer.chosen is not None and live.rate <= FASTEST_WATCHED
        close_up = view.chosen_cell is not None if live.planning else stepped or live.steered or watched
        resting = (
            COACH if advice and not snapshot.level.lesson else LESSON if snapshot.level.lesson else inside
        )
        resting = CHECK if live.feedback else resting
        suggested = FAULT if live.fault else inside if close_up else resting
        if live.feedback is not self._feedback:  # they have just saved, to see it
            self._feedback, self._page, self._suggested = live.feedback, CHECK, suggested
        if (
            self._held
            and self._page in self._pages
            and (first or (self._page == NOTATION and not live.fault))
        ):
            self._suggested = suggested
            return
        # Whoever pauses may be doing it to read, so only a fault or their own act turns the page.
        reading = live.pacer.paused and not (live.planning or live.fault or stepped or live.steered)
        if reading and self._page in self._pages:
            return
        asked = stepped and not live.planning
        if asked or suggested != self._suggested or self._page not in self._pages:
            self._held &= self._page == suggested
            self._page = self._suggested = suggested

    def _notation_tab(self, gui: Gui, rect: FRect) -> None:
        """One for them all. Pressing it again turns to the next."""
        notations, active = offered(self._live), self._page == NOTATION
        title = TITLES[self.notation] if self.notation in notations else NOTATION
        listed = ", ".join(TITLES[notation] for notation in notations)
        tip = f"Press again, or {Key.NOTATION.cap}, for the next of: {listed}"
        tab(gui, rect, f"{title}{' ›' * active}", active, self.next_notation, SMALL, tip, name="notation")

    def draw(
        self,
        gui: Gui,
        rect: FRect,
        snapshot: Snapshot,
        view: View,
        onward: Sequence[Command] = (),
    ) -> None:
        canvas, theme, live = gui.canvas, gui.canvas.theme, self._live
        self._suggest(live, snapshot, view, live.advice)
        height = self.height
        if self._page != self._measured:
            self.height, self._measured = BOTTOM_PANEL, self._page
        canvas.panel(rect)
        body = inset(rect, PADDING, 8)
        head = take_top(body, 26, 4)
        head.x, head.w = head.x - 8, head.w + 8
        for page in self._pages:
            if page == NOTATION:
                self._notation_tab(gui, take_left(head, _NOTATION_TAB, 2))
                continue
            place = take_left(head, canvas.measure(page, SMALL, "Semibold") + 20, 2)
            tab(gui, place, page, page == self._page, partial(self.show, page), SMALL)
            if page in (COACH, FAULT):
                canvas.disc((place.right - 4, place.y + 4), 4, theme.gold if page == COACH else theme.bad)
        take_left(head, 12)
        for command in onward if self._page == LESSON else ():
            place, tip = take_right(head, 112, 10), command.key.cap
            button(gui, place, command.hint, command.action, name="next lesson", tip=tip, size=SMALL)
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
        elif self._page == NOTATION and self.notation:
            # A step from before an edit belongs to the world as it was then.
            world = live.run.world if snapshot.level is live.level else world_of(snapshot.level)
            sweep = live.planning.sweep if live.planning else None
            subject = Subject(world, snapshot, live.run.gamma, sweep, view.chosen_cell)
            self.notation_page.draw(gui, head, body, self.notation, subject)
        elif self._page == BACKUP and live.planning:
            backup(canvas, head, body, live.planning.sweep, view.chosen_cell)
        else:
            pages = {LESSON: (snapshot.level.lesson, theme.text), COACH: (live.advice, theme.gold)}
            passed, feedback = live.feedback or (None, "")
            pages[CHECK] = feedback, theme.good if passed else theme.text
            text, colour = pages.get(self._page, (live.fault, theme.bad))
            with scrolling(gui, f"page {self._page}", body, focusable=True) as rest:
                top = rest.y
                if self._page == LESSON and live.advice:  # with the lesson, which may have asked for it
                    take_top(rest, canvas.paragraph(live.advice, rest, BODY, theme.gold))
                take_top(rest, canvas.paragraph(text or "", rest, BODY, colour))
            # It only grows, so that the board does not jump as advice comes and goes.
            self.height = max(self.height, round(rect.h - body.h + rest.y - top))
        gui.animating |= self.height != height
