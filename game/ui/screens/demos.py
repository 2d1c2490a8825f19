"""The list of demos."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path

from pygame import FRect

from game.files.demos.listing import MATCH, OWN, Entry
from game.ui.gui import Control
from game.ui.keys import Command, Key
from game.ui.layout import columns, inset, take_bottom, take_left, take_right, take_top
from game.ui.library.document import Document
from game.ui.library.filing import Filing
from game.ui.library.navigator import Navigator
from game.ui.library.recording import Recording
from game.ui.numbers import clock
from game.ui.screens.screen import Screen
from game.ui.shell import Shell
from game.ui.theme import BODY, GAP, RADIUS, SMALL, mix
from game.ui.thumbnails import Thumbnails
from game.ui.widgets.buttons import button
from game.ui.widgets.scroll import scrolling

_CARD_HEIGHT, _THUMBNAIL_WIDTH, _NARROWEST_CARD = 112, 170, 480
_ADVICE = f"{Key.RECORD.cap} records whatever you watch, edit or play. Drop a demo on the window to play it."
Action = tuple[Key, str, Callable[[], object]]


class Demos(Screen):
    tab = Key.DEMOS

    def __init__(
        self, shell: Shell, go: Navigator, filing: Filing, recording: Recording, document: Document | None
    ) -> None:
        super().__init__(shell)
        self._go, self._filing, self._recording = go, filing, recording
        self.entries: list[Entry] = []
        self._document, self._own, self._thumbnails = document, self._filing.demos, Thumbnails()

    @property
    def subtitle(self) -> str:
        return "Demos"

    @property
    def entry(self) -> Entry | None:
        """The one that keys act on."""
        return next((entry for entry in self.entries if str(entry.path) == self.gui.focus), None)

    def tabs(self) -> list[Command]:
        return self._go.tabs(self._document) if self._document else []

    def entered(self) -> None:
        self._own.on_change = self._refresh
        self._refresh(None)

    def closed(self) -> None:
        if self._own.on_change == self._refresh:
            self._own.on_change = lambda path: None

    def _refresh(self, new: Path | None) -> None:
        def arrived(entries: list[Entry]) -> None:
            self.entries = entries
            if new or not self.entry:
                self.gui.focus = str(new or entries[0].path)

        self._own.look(arrived)

    def _actions(self, entry: Entry) -> list[Action]:
        if entry.section == OWN:
            return [
                (Key.RENAME, "Rename", partial(self._own.rename, entry.path)),
                (Key.DELETE, "Delete", partial(self._own.delete, entry.path)),
            ]
        return [(Key.SAVE, "Keep", self._recording.save_last_match)] if entry.section == MATCH else []

    def commands(self) -> list[Command]:
        entry, document = self.entry, self._document
        return [
            *([Command(Key.USE, partial(self._own.play, entry.path, entry.name), "Play")] if entry else []),
            Command(Key.MOVE, self._focus_first, "Choose"),
            *(Command(key, action, label) for key, label, action in (self._actions(entry) if entry else ())),
            Command(Key.UNDO, self._own.restore),
            Command(Key.OPEN, self._filing.browse, "Open a file"),
            *(Command(tab.key, tab.action) for tab in self.tabs()),
            Command(Key.BACK, partial(self._go.watch, document) if document else self.close, "Back"),
        ]

    def _focus_first(self) -> None:
        self.gui.focus = str(self.entries[0].path) if self.entries else None

    def body(self, rect: FRect) -> None:
        canvas, across = self.gui.canvas, max(int(rect.w // _NARROWEST_CARD), 1)
        canvas.text(_ADVICE, take_top(rect, 30, 4).midleft, BODY, canvas.theme.muted, width=rect.w)
        rect.w -= 6
        with scrolling(self.gui, "demos", rect, on_panel=False) as rest:
            for section, group in groupby(self.entries, lambda entry: entry.section):
                canvas.text(section, take_top(rest, 26, 4).midleft, SMALL + 1, canvas.theme.muted, "Semibold")
                for index, entry in enumerate(group):
                    if index % across == 0:
                        places = columns(take_top(rest, _CARD_HEIGHT, GAP), across)
                    place, play = places[index % across], partial(self._own.play, entry.path, entry.name)
                    hovered = self.gui.add(Control(str(entry.path), place, play))
                    if place.colliderect(rect):
                        self._card(place, entry, hovered)

    def _card(self, rect: FRect, entry: Entry, hovered: bool) -> None:
        gui, canvas, theme, name = self.gui, self.gui.canvas, self.gui.canvas.theme, str(entry.path)
        canvas.box(rect, mix(theme.panel, theme.raised, 0.5) if hovered or gui.focus == name else theme.panel)
        area = inset(rect, 10)
        picture = take_left(area, _THUMBNAIL_WIDTH, 14)
        canvas.box(picture, theme.background, 7)
        canvas.text(entry.name, take_top(area, 28).midleft, BODY + 2, weight="Semibold", width=area.w)
        foot = take_bottom(area, 28)
        for key, label, action in reversed(self._actions(entry)):
            button(
                gui,
                take_right(foot, 80, 6),
                label,
                action,
                name=f"{label} {name}",
                tip=f"{label} ({key.cap})",
            )
            gui.controls[-1].focusable = False  # each has a key, and the arrows stay on the cards
        if entry.level:
            self._thumbnails.draw(gui, picture, name, entry.level)
            canvas.paragraph(
                " · ".join(filter(None, (entry.level.title, entry.result))), area, SMALL, theme.muted
            )
            canvas.icon("play", take_left(foot, 12, 6).center, 12, theme.accent)
            length = clock(entry.duration) + ", cut off" * entry.cut
            canvas.text(length, foot.midleft, BODY, theme.gold if entry.cut else theme.text, width=foot.w)
        else:
            canvas.paragraph(entry.result, area, SMALL, theme.bad)
        gui.ring(name, rect, RADIUS)
