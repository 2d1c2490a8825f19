"""A box to type in."""

from pygame import FRect

from game.ui import clipboard
from game.ui.gui import Control, Gui
from game.ui.keys import Press
from game.ui.layout import inset
from game.ui.theme import BODY, CONTROL_RADIUS, mix

_PITCH = 22


class TextField:
    """Long text wraps. It starts out selected, so that typing replaces it."""

    def __init__(self, text: str, limit: int, selected: bool = True) -> None:
        self.text, self.limit = text, limit
        self.caret, self.selected = len(text), selected and bool(text)

    def insert(self, typed: str) -> None:
        if self.selected:
            self.text, self.caret, self.selected = "", 0, False
        typed = "".join(
            letter if letter.isprintable() else " " for letter in typed[: self.limit - len(self.text)]
        )
        self.text = self.text[: self.caret] + typed + self.text[self.caret :]
        self.caret += len(typed)

    def key(self, press: Press) -> bool:
        """Returns whether it was an editing key."""
        chord, end = press.chord, len(self.text)
        places = {"left": self.caret - 1, "right": self.caret + 1, "home": 0, "end": end}
        if chord in ("backspace", "delete") and self.selected:
            self.insert("")
        elif chord in ("backspace", "delete"):
            gone = self.caret - (chord == "backspace")
            if gone >= 0:
                self.text, self.caret = self.text[:gone] + self.text[gone + 1 :], gone
        elif chord in places:
            self.caret, self.selected = min(max(places[chord], 0), end), False
        elif chord == "ctrl+a":
            self.selected = True
        elif chord == "ctrl+v":
            self.insert(clipboard.paste().strip())
        else:
            return False
        return True

    def draw(self, gui: Gui, rect: FRect) -> None:
        canvas, theme, inner = gui.canvas, gui.canvas.theme, inset(rect, 11, 8)
        gui.add(Control("text", rect, lambda: self.key(Press("end")), focusable=False))
        canvas.box(rect, theme.background, CONTROL_RADIUS)
        canvas.box(rect, theme.accent, CONTROL_RADIUS, 1.5)
        text, caret, marked = self._shown(gui.composing)
        lines, starts = canvas.wrap(text, inner.w, BODY + 1) or ("",), []
        end = 0
        for line in lines:
            starts.append(max(text.find(line, end), end))
            end = starts[-1] + len(line)
        caret_line = max((index for index, start in enumerate(starts) if start <= caret), default=0)
        room = max(int(inner.h // _PITCH), 1)
        first = max(caret_line - room + 1, 0)

        def x_of(place: int, start: int) -> float:
            return min(
                inner.x + (canvas.measure(text[start:place], BODY + 1) if place > start else 0), inner.right
            )

        for row, (line, start) in enumerate(list(zip(lines, starts, strict=True))[first : first + room]):
            top = inner.y + row * _PITCH
            left, right = x_of(marked.start, start), x_of(min(marked.stop, start + len(line)), start)
            if left < right and gui.composing:
                canvas.fill(FRect(left, top + _PITCH - 1.5, right - left, 1.5), theme.accent)
            elif left < right:
                canvas.fill(
                    FRect(left - 1, top, right - left + 2, _PITCH), mix(theme.background, theme.accent, 0.4)
                )
            canvas.text(line, (inner.x, top + _PITCH / 2), BODY + 1)
        top = inner.y + (caret_line - first) * _PITCH
        gui.caret = FRect(x_of(caret, starts[caret_line]), top + 1, 1.5, _PITCH - 2)
        canvas.fill(gui.caret, theme.text)

    def _shown(self, composing: str) -> tuple[str, int, range]:
        """The text with an input method's part in it, the caret, and what is selected or being composed."""
        if not composing:
            return self.text, self.caret, range(len(self.text) * self.selected)
        before, after = ("", "") if self.selected else (self.text[: self.caret], self.text[self.caret :])
        caret = len(before) + len(composing)
        return before + composing + after, caret, range(len(before), caret)
