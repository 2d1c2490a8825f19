"""Shows an imported map as it was read, beside a key that the user can correct."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pygame import FRect

from agents.support.errors import InputError
from game.files.levels import Opened
from game.files.maps.drawing import Drawing, drawing_of, finished
from game.files.maps.grid import Doubt
from game.files.maps.legend import legend_text, matched, meaning_text, parse_legend, reward_in
from game.files.maps.symbols import MEANINGS, Meaning, number_in
from game.play.jobs import Job
from game.ui.dialogs.basic import Ask, Dialog
from game.ui.keys import Press
from game.ui.layout import columns, take_bottom, take_left, take_right, take_top
from game.ui.shell import Shell
from game.ui.theme import BODY, BUTTON_HEIGHT, SMALL, TINY
from game.ui.widgets.buttons import button
from game.ui.widgets.map_preview import MapPreview, draw_cell
from game.ui.widgets.scroll import scrolling
from game.worlds.finite.maze.level import MazeLevel

_KEY_WIDTH, _ROW, _NOTES = 560, 36, 124
_MOST_REMEMBERED = 100  # maps


def _attempt(drawing: Drawing) -> tuple[MazeLevel, tuple[str, ...]] | str:
    """The level and its notes, or why this key gives none."""
    try:
        return finished(drawing)
    except InputError as error:
        return f"With this key the map {error}."


class MapKey(Dialog):
    width = 1080

    def __init__(self, shell: Shell, drawing: Drawing, accept: Callable[[Opened], object]) -> None:
        super().__init__(shell, f"Is this how “{drawing.name}” should be read?")
        self._accept = accept
        self._preview = MapPreview()
        self._accepting = False  # Open was pressed before the level was ready
        self.gui.focus = "Open"
        self._begin(drawing)

    def _begin(self, drawing: Drawing) -> None:
        """With the corrections that were made when this map was last opened."""
        self._as_read, self._digest = drawing.key, drawing.digest
        earlier = "" if drawing.has_legend else self.shell.preferences.map_keys.get(self._digest, "")
        with suppress(InputError):  # the settings can be edited by hand
            if told := matched(parse_legend(earlier), drawing.grid.symbols)[0]:
                notes = ("the key is as you last corrected it", *drawing.notes)
                drawing = replace(drawing, key=drawing.key.told(told), notes=notes)
        self._show(drawing)

    def _remember(self) -> None:
        changes = dict(self.drawing.key.meanings.items() - self._as_read.meanings.items())
        keys = self.shell.preferences.map_keys
        if changes or (self._digest in keys and not self.drawing.has_legend):
            others = [pair for pair in keys.items() if pair[0] != self._digest][1 - _MOST_REMEMBERED :]
            self.shell.prefer(map_keys=dict(others + [(self._digest, legend_text(changes))] * bool(changes)))

    def _show(self, drawing: Drawing) -> None:
        self.drawing, self._flag = drawing, drawing.flag
        self.outcome: tuple[MazeLevel, tuple[str, ...]] | str | None = (
            None  # None while it is being worked out
        )
        self._job = Job(lambda job: _attempt(drawing))

    @property
    def busy(self) -> bool:
        return self.outcome is None

    def update(self, seconds: float, deadline: float) -> None:
        if self.outcome is None and self._job.done:
            self.outcome = self._job.result()
            if self._accepting:
                self._open()

    def _open(self) -> None:
        self._accepting = self.outcome is None
        if isinstance(self.outcome, tuple):
            self.finish(partial(self._accept, Opened(self.outcome[0], self.drawing.name)))
            self._remember()  # last, so that settings that cannot be written do not keep the map shut

    def key(self, press: Press) -> bool:
        """After a click nothing has the focus, and Enter should still open."""
        opens = press.chord == "enter" and self.gui.focus is None and not press.repeat
        if opens:
            self._open()
        return opens

    def _tell(self, symbol: str, meaning: Meaning) -> None:
        self._show(replace(self.drawing, key=self.drawing.key.told({symbol: meaning})))

    def _ask_reward(self, symbol: str) -> None:
        def accept(text: str) -> None:
            if (reward := reward_in(text)) is None:
                raise InputError("Type a number, such as 10 or -0.5.")
            self._tell(symbol, reward)

        meaning = self.drawing.key.meanings[symbol]
        pays = (number_in(symbol) or 0.0) if isinstance(meaning, str) else meaning
        self.shell.open(Ask(self.shell, "What does this exit pay?", meaning_text(pays), accept))

    def _keep_edge(self, doubt: Doubt) -> None:
        self.gui.focus = "Open"
        self._begin(drawing_of(self.drawing.name, doubt.kept, doubt.keeping, None))

    def height(self, width: float) -> float:
        return 520

    def body(self, rect: FRect) -> None:
        gui, canvas, drawing = self.gui, self.gui.canvas, self.drawing
        side = take_right(rect, min(_KEY_WIDTH, 0.62 * rect.w), 22)
        foot = take_bottom(side, BUTTON_HEIGHT, 10)
        notes = take_bottom(side, min(_NOTES, side.h / 3), 10)
        asked = self._question()
        ink = canvas.theme.gold if drawing.in_doubt else canvas.theme.muted
        canvas.paragraph(asked, take_top(side, 44, 4), BODY, ink)
        pointed = None
        with scrolling(gui, "key", side) as rest:
            for index, symbol in enumerate(drawing.listed):
                first, row = len(gui.controls), take_top(rest, _ROW - 6, 6)
                self._row(row, index, symbol)
                names = [control.name for control in gui.controls[first:]]
                if (gui.focus if gui.hovered is None else gui.hovered.name) in names:
                    pointed = symbol
        self._notes(notes)
        can_open = not isinstance(self.outcome, str)
        button(gui, take_right(foot, 110, 8), "Open", self._open if can_open else None, primary=True)
        button(gui, take_right(foot, 100, 8), "Cancel", self.close)
        if doubt := drawing.grid.doubt:
            keep = partial(self._keep_edge, doubt)
            button(gui, take_left(foot, min(190, foot.w)), "They are cells: keep them", keep)
        level = self.outcome[0] if isinstance(self.outcome, tuple) else None
        self._preview.draw(canvas, rect, drawing, level, pointed)

    def _question(self) -> str:
        if doubt := self.drawing.grid.doubt:
            return f"The numbers that begin at {doubt.place} look like {doubt.labels}, and are left out."
        if self.drawing.key.unsure and self.drawing.key.unread:
            return "Some text beside the grid is not understood. Check the key against it."
        if self.drawing.key.unsure:
            return "The map does not settle the symbols marked “guess”. Check them before you open it."
        return "This is what each symbol is taken to mean. Choose another meaning to change it."

    def _row(self, rect: FRect, index: int, symbol: str) -> None:
        gui, canvas, key = self.gui, self.gui.canvas, self.drawing.key
        meaning, shown = key.meanings[symbol], {" ": "space", "": "empty"}.get(symbol, symbol)
        draw_cell(canvas, take_left(rect, rect.h, 8), meaning, "")
        label = take_left(rect, 0.25 * rect.w, 6)
        is_guess = symbol in key.unsure
        remark = "guess" if is_guess else f"×{self.drawing.grid.counts[symbol]:,}"
        ink = canvas.theme.gold if is_guess else canvas.theme.muted
        label.w -= canvas.text(remark, label.midright, TINY + 1, ink, anchor="midright").w + 6
        canvas.text(shown, label.midleft, BODY + 1, weight="Bold", width=label.w)
        *places, last = columns(rect, len(MEANINGS) + 1, 4)
        choices = [(place, one.capitalize(), one) for place, one in zip(places, MEANINGS, strict=True)]
        for place, text, one in choices:
            tell = partial(self._tell, symbol, one)
            button(gui, place, text, tell, primary=one == meaning, name=f"{one} {index}", size=SMALL)
        pays = not isinstance(meaning, str)
        text, ask = meaning_text(meaning) if pays else "Exit…", partial(self._ask_reward, symbol)
        tip = "An exit that pays a number of your choice"
        button(gui, last, text, ask, primary=pays, name=f"exit {index}", tip=tip, size=SMALL)

    def _notes(self, rect: FRect) -> None:
        canvas = self.gui.canvas
        if isinstance(self.outcome, str):
            canvas.paragraph(self.outcome, rect, BODY, canvas.theme.bad)
        elif self.outcome:
            urgent = self.drawing.notes  # about the key, so they must not be scrolled out of sight
            notes = dict.fromkeys([*urgent, *(note for note in self.outcome[1] if self._flag not in note)])
            with scrolling(self.gui, "notes", rect, focusable=True) as rest:
                for note in notes:
                    text = f"{note[0].upper()}{note[1:]}."
                    ink = canvas.theme.gold if note in urgent else canvas.theme.muted
                    take_top(rest, canvas.paragraph(text, rest, SMALL, ink))
