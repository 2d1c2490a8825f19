"""The page for one state of an MDP: its name, its actions, and their outcomes."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Protocol

from pygame import FRect

from game.ui.gui import Gui
from game.ui.layout import take_right, take_top
from game.ui.numbers import reward_label
from game.ui.theme import ROW_HEIGHT, SMALL, TINY
from game.ui.views.mdp.outcomes import chance_text
from game.ui.widgets.buttons import button, picker, switch
from game.worlds.finite.table import edits
from game.worlds.finite.table.edits import Part
from game.worlds.finite.table.level import TableLevel

_OUTCOME = 26


class Changes(Protocol):
    gui: Gui

    @property
    def level(self) -> TableLevel: ...
    @property
    def part(self) -> Part: ...
    def apply(self, label: str, change: Callable[[TableLevel], TableLevel]) -> None: ...
    def change(self, part: Part, what: str) -> None: ...
    def change_row(self, index: int, what: str) -> None: ...


class StatePage:
    def __init__(self, editor: Changes, most: int) -> None:
        self._editor, self._most = editor, most

    def draw(self, rest: FRect) -> None:
        editor, gui, level = self._editor, self._editor.gui, self._editor.level
        canvas, muted = gui.canvas, gui.canvas.theme.muted
        if len(level.transitions) > self._most:
            words = f"An MDP of more than {self._most:,} transitions is edited in its file."
            take_top(rest, canvas.paragraph(words, rest, SMALL, muted))
            return
        state = editor.part.state
        picker(gui, take_top(rest, ROW_HEIGHT), "Name", state, partial(editor.change, Part(state), "name"))
        if not (rows := edits.rows_of(level, Part(state))):
            take_top(
                rest, canvas.paragraph("With no action, it is terminal and worth 0.", rest, SMALL, muted)
            )
            return
        starts = level.transitions.numbers[state] in level.starting()[0]
        toggle = lambda on: editor.apply("start", lambda level: edits.set_start(level, state, on))  # noqa: E731
        switch(
            gui,
            take_top(rest, ROW_HEIGHT),
            "Episodes start here",
            starts,
            toggle,
            "Evenly, if there are several",
        )
        heads = take_top(rest, 22)
        for text, left in (("leads to", 14), ("chance", heads.w - 140), ("reward", heads.w - 81)):
            canvas.text(text, (heads.x + left, heads.centery), TINY, muted)
        ordered = sorted(rows, key=lambda index: rows[index].action)
        for action, indices in groupby(ordered, lambda index: rows[index].action):
            rename, head = partial(editor.change, Part(state, action), "name"), take_top(rest, _OUTCOME, 3)
            chosen = action == editor.part.action
            button(
                gui, head, action, rename, primary=chosen, name=f"action {action}", size=SMALL, tip="Rename"
            )
            for index in indices:
                row, line = rows[index], take_top(rest, _OUTCOME, 3)
                line.x, line.w = line.x + 12, line.w - 12
                cells = [
                    ("delete", "", take_right(line, _OUTCOME, 3)),
                    ("reward", reward_label(row.reward), take_right(line, 56, 3)),
                    ("chance", chance_text(row.probability), take_right(line, 56, 3)),
                    ("next state", row.next_state, line),
                ]
                for what, text, place in reversed(cells):
                    change = partial(editor.change_row, index, what)
                    button(
                        gui,
                        place,
                        text,
                        change,
                        icon="cross" * (not text),
                        name=f"{what} {index}",
                        size=SMALL,
                    )
            take_top(rest, 6)
