"""Small windows over a screen: a message, a question, a list to choose from, and a wait."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from pygame import FRect

from agents.support.errors import InputError
from game.play.jobs import Job
from game.ui.canvas import LINE_SPACING
from game.ui.gui import Control, Gui
from game.ui.keys import Command, Key, Press
from game.ui.layout import centred, inset, take_bottom, take_right, take_top
from game.ui.shell import Scene, Shell
from game.ui.theme import BODY, BUTTON_HEIGHT, CONTROL_RADIUS, HINT_BAR, LARGE, SMALL
from game.ui.widgets.buttons import button
from game.ui.widgets.scroll import scrolling
from game.ui.widgets.slider import progress_bar
from game.ui.widgets.text_field import TextField

_PAD, _HEAD, _NOTE = 22, 42, 28


class Dialog(Scene):
    dialog = True
    width: float = 480

    def __init__(self, shell: Shell, title: str) -> None:
        super().__init__(shell)
        self.title = title

    @abstractmethod
    def height(self, width: float) -> float:
        """Of the body, at this width."""

    @abstractmethod
    def body(self, rect: FRect) -> None: ...

    def commands(self) -> list[Command]:
        return [Command(Key.BACK, self.close)]

    def draw(self) -> None:
        gui, canvas = self.gui, self.gui.canvas
        width = min(self.width, canvas.area.w - 32)
        room = take_top(canvas.area.move(0, 2), canvas.area.h - HINT_BAR - 2)  # notices and tips show below
        height = min(self.height(width - 2 * _PAD) + _HEAD + 2 * _PAD - 6, room.h)
        card = centred(canvas.area, width, height).clamp(room)
        canvas.box(card, canvas.theme.panel, 16)
        canvas.box(card, canvas.theme.line, 16, 1.5)
        area = inset(card, _PAD, _PAD - 3)
        head = take_top(area, _HEAD - 12, 12)
        cross = take_right(head, 30, 8)
        hovered = gui.add(Control("close", cross, self.close, focusable=False, tip="Close (Esc)"))
        canvas.icon("cross", cross.center, 13, canvas.theme.text if hovered else canvas.theme.muted)
        canvas.text(self.title, head.midleft, LARGE, weight="Semibold", width=head.w)
        self.body(area)

    def finish(self, action: Callable[[], object] | None) -> None:
        self.close()
        if action:
            action()

    def footer(self, rect: FRect, label: str, action: Callable[[], object], cancel: bool = True) -> None:
        row = take_bottom(rect, BUTTON_HEIGHT, 14)
        button(self.gui, take_right(row, 110, 8), label, action, primary=True)
        if cancel:
            button(self.gui, take_right(row, 100), "Cancel", self.close)


class Message(Dialog):
    width = 560

    def __init__(self, shell: Shell, title: str, text: str) -> None:
        super().__init__(shell, title)
        self.text = text
        self.gui.focus = "OK"

    def height(self, width: float) -> float:
        return len(self.gui.canvas.wrap(self.text, width)) * BODY * LINE_SPACING + BUTTON_HEIGHT + 18

    def body(self, rect: FRect) -> None:
        self.footer(rect, "OK", self.close, cancel=False)
        self.gui.canvas.paragraph(self.text, rect)


class Ask(Dialog):
    """Takes typed text. If `accept` raises InputError, the message shows and the text stays."""

    def __init__(
        self,
        shell: Shell,
        title: str,
        text: str,
        accept: Callable[[str], object],
        note: str = "",
        limit: int = 200,
    ) -> None:
        super().__init__(shell, title)
        self.field = TextField(text, limit)
        self._accept, self._note, self._error = accept, note, ""
        self._lines = 7 if limit > 500 else 1
        self.width = 640 if limit > 500 else 480

    def height(self, width: float) -> float:
        return self._lines * 22 + 16 + 48 + BUTTON_HEIGHT + 10

    def body(self, rect: FRect) -> None:
        theme = self.gui.canvas.theme
        self.field.draw(self.gui, take_top(rect, self._lines * 22 + 16, 6))
        self.footer(rect, "OK", self._submit)
        self.gui.canvas.paragraph(
            self._error or self._note, rect, SMALL, theme.bad if self._error else theme.muted
        )

    def key(self, press: Press) -> bool:
        if press.chord == "enter" and self.gui.focus is None:
            if not press.repeat:
                self._submit()
            return True
        return self.field.key(press)

    def typed(self, text: str) -> None:
        self.field.insert(text)
        self._error = ""

    def _submit(self) -> None:
        try:
            self._accept(self.field.text.strip())
        except InputError as error:
            self._error = str(error)
        else:
            self.close()


@dataclass(frozen=True)
class Option:
    label: str
    action: Callable[[], object] | None  # None greys it out
    detail: str = ""
    current: bool = False
    note: str = ""  # on the right, such as a key


def option_height(option: Option) -> float:
    return 50 if option.detail else 34


def option_row(gui: Gui, rect: FRect, name: str, option: Option, action: Callable[[], object]) -> None:
    canvas, theme = gui.canvas, gui.canvas.theme
    hovered = option.action is not None and gui.add(Control(name, rect, action))
    if hovered or gui.focus == name:
        canvas.box(rect, theme.raised, CONTROL_RADIUS)
    area = inset(rect, 12, 0)
    if option.current:
        canvas.icon("check", take_right(area, 16, 8).center, 15, theme.accent)
    if option.note:
        area.w -= (
            canvas.text(option.note, area.midright, SMALL, theme.muted, anchor="midright", width=area.w / 2).w
            + 12
        )
    y = rect.y + 16 if option.detail else rect.centery
    canvas.text(
        option.label,
        (area.x, y),
        BODY + 1,
        theme.text if option.action else theme.muted,
        "Semibold",
        width=area.w,
    )
    if option.detail:
        canvas.text(option.detail, (area.x, y + 19), SMALL, theme.muted, width=area.w)
    gui.ring(name, inset(rect, 2))


class Choose(Dialog):
    width = 560

    def __init__(self, shell: Shell, title: str, options: Sequence[Option], note: str = "") -> None:
        super().__init__(shell, title)
        self.options, self._note = options, note
        usable = [index for index, option in enumerate(options) if option.action]
        first = next((index for index in usable if options[index].current), usable[0] if usable else 0)
        self.gui.focus = f"option {first}"

    def height(self, width: float) -> float:
        return sum(map(option_height, self.options)) + 2 + _NOTE * bool(self._note)

    def body(self, rect: FRect) -> None:
        if self._note:
            canvas, row = self.gui.canvas, inset(take_bottom(rect, _NOTE), 12, 0)
            canvas.text(
                self._note, row.bottomleft, SMALL, canvas.theme.muted, anchor="bottomleft", width=row.w
            )
        with scrolling(self.gui, "options", rect) as rest:
            for index, option in enumerate(self.options):
                row = take_top(rest, option_height(option))
                option_row(self.gui, row, f"option {index}", option, partial(self.finish, option.action))


class Wait(Dialog):
    """Shows a job's progress. Closing it cancels the job."""

    def __init__(self, shell: Shell, title: str, job: Job[Any], then: Callable[[Any], object]) -> None:
        super().__init__(shell, title)
        self._job, self._then, self._age = job, then, 0.0

    @property
    def busy(self) -> bool:
        return True

    def height(self, width: float) -> float:
        return 30 + BUTTON_HEIGHT + 10

    def body(self, rect: FRect) -> None:
        progress_bar(self.gui, FRect(rect.x, rect.y + 6, rect.w, 8), self._job.progress)
        row, canvas = take_bottom(rect, BUTTON_HEIGHT), self.gui.canvas
        button(self.gui, take_right(row, 100, 8), "Cancel", self.close)
        if not self._job.progress and self._age > 1:  # an empty bar that stands still looks hung
            words = f"Getting ready… {self._age:.0f} s"
            canvas.text(words, row.midleft, SMALL, canvas.theme.muted, width=row.w)

    def update(self, seconds: float, deadline: float) -> None:
        self._age += seconds
        if self._job.done:
            self.finish(lambda: self._then(self._job.result()))

    def closed(self) -> None:
        self._job.cancel()
