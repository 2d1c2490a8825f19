"""The home screen: a maze that is already learning, and a card for each level."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from pygame import FRect

from game.files.levels import built_in, built_in_names
from game.play.session.live import Live
from game.play.training.run import Run
from game.ui.dialogs.your_files import YourFiles
from game.ui.gui import Control, Gui
from game.ui.keys import Command, Key
from game.ui.layout import columns, inset, take_bottom, take_left, take_top
from game.ui.library.document import Documents
from game.ui.library.filing import Filing
from game.ui.library.navigator import Navigator
from game.ui.library.resuming import steps_of
from game.ui.panels.chart import CHART_HEIGHT, chart_panel
from game.ui.panels.counters import COUNTERS_HEIGHT, counters_row
from game.ui.panels.status import PILL_ROOM, status_pill
from game.ui.screens.home.cards import Card
from game.ui.screens.home.shelf import Shelf
from game.ui.screens.screen import Screen
from game.ui.shell import Shell
from game.ui.stage import Stage
from game.ui.theme import BODY, GAP, RADIUS, SMALL, TINY, mix
from game.ui.thumbnails import Thumbnails
from game.ui.views.legend import LEGEND_WIDTH
from game.ui.widgets.buttons import button, button_row
from game.ui.widgets.scroll import scrolling

_CARD_HEIGHT, _THUMBNAIL_WIDTH, _NARROWEST_CARD = 88, 112, 300
_LOWEST_CHART = 110
_SHOW_SECONDS = 32.0  # then the maze on the left starts again
_PITCH = (
    "It starts knowing nothing, blunders about, and works out what each cell is worth. "
    "Open a level to change its world while it learns, or to play against it."
)


class Home(Screen):
    def __init__(
        self, shell: Shell, go: Navigator, documents: Documents, filing: Filing, shelf: Callable[[Gui], Shelf]
    ) -> None:
        super().__init__(shell)
        self._go, self._documents, self._filing, self.shelf = go, documents, filing, shelf(self.gui)
        self._stage = Stage()
        self._live: Live | None = None
        self._age = 0.0
        self._thumbnails = Thumbnails()
        self._untouched = True

    @property
    def subtitle(self) -> str:
        return "Reinforcement learning, live"

    @property
    def busy(self) -> bool:
        return self._live is None or self._live.busy

    @property
    def card(self) -> Card:
        """The one that keys act on."""
        cards = self.shelf.cards
        return next((card for card in cards if card.name == self.gui.focus), cards[0])

    def entered(self) -> None:
        if self.gui.focus is None:
            self.gui.focus = self.card.name
        self.shelf.refresh(self._offer_unsaved)

    def _offer_unsaved(self) -> None:
        """At the start, Enter goes back to unsaved work, or else to the latest training."""
        untouched, self._untouched = self._untouched, False
        if not untouched or self.shell.scene is not self or self._documents.all:
            return
        cards = self.shelf.cards
        trained = {card.name: card.agent.time for card in cards if card.agent}
        if cards[0].draft:
            self.gui.focus = cards[0].name
            self.shell.say(f"Your unsaved work was kept. {Key.USE.cap} opens it.", here=True)
        elif trained:
            self.gui.focus = max(trained, key=trained.__getitem__)
            keys = f"{Key.USE.cap} carries on, and {Key.FORGET.cap} starts afresh."
            self.shell.say(f"Your training was kept. {keys}", here=True)

    def commands(self) -> list[Command]:
        shelf, card, filing = self.shelf, self.card, self._filing
        own = card.path is not None
        return [
            Command(Key.USE, partial(shelf.open, card), "Carry on" if card.agent else "Open"),
            Command(Key.FORGET, partial(shelf.open, card, True), "Start afresh" * bool(card.agent)),
            Command(
                Key.AGENT, partial(shelf.actions, card), "Kept agents" * (len(card.agents) > bool(card.agent))
            ),
            Command(Key.MOVE, partial(self._focus, card), "Choose"),
            Command(Key.NEW, filing.new_maze, "New maze"),
            Command(Key.OPEN, filing.browse, "Open a file"),
            Command(Key.PASTE, filing.paste, "Paste a map"),
            Command(Key.RENAME, partial(shelf.rename, card) if own else None, "Rename" * own),
            Command(Key.DELETE, partial(shelf.delete, card), "Delete" * card.deletable),
            Command(Key.DUPLICATE, partial(shelf.duplicate, card)),
            Command(Key.UNDO, shelf.restore),
            Command(Key.RUN, self._live.toggle_pause if self._live else None),
            Command(Key.DEMOS, self._go.demos, "Demos"),
            Command(Key.QUIT, self.shell.quit, "Quit"),
        ]

    def _focus(self, card: Card) -> None:
        self.gui.focus = card.name

    def update(self, seconds: float, deadline: float) -> None:
        live = self._show()
        live.update(seconds, deadline)
        self._age += seconds * (live.ready and not live.pacer.paused)
        if self._age > _SHOW_SECONDS:
            self._live, self._age = Live(Run(live.level, live.run.seed + 1)), 0.0

    def _show(self) -> Live:
        self._live = self._live or Live(Run(built_in(built_in_names()[0]).level))
        return self._live

    def body(self, rect: FRect) -> None:
        hero = take_left(rect, rect.w * 0.44, 22)
        self._cards(FRect(rect.x, rect.y, rect.w - 6, rect.h))
        self._hero(hero)

    def _hero(self, rect: FRect) -> None:
        gui, canvas, live = self.gui, self.gui.canvas, self._show()
        snapshot, text = live.snapshot(), inset(rect, 4, 0)
        canvas.text("Watch an agent learn.", take_top(text, 62).midleft, 38, weight="Semibold", width=text.w)
        take_top(text, canvas.paragraph(_PITCH, text, BODY + 1, canvas.theme.muted), 14)
        buttons: list[tuple[str, Callable[[], object] | None]] = [
            ("New maze", self._filing.new_maze),
            ("Open a file", self._filing.browse),
            ("Demos", self._go.demos),
            ("Your files", lambda: self.shell.open(YourFiles(self.shell))),
        ]
        button_row(gui, take_bottom(text, 38, 18), buttons)
        spare = (
            text.h
            - COUNTERS_HEIGHT
            - PILL_ROOM
            - 20
            - (text.w - LEGEND_WIDTH) / self._stage.view(live.level).aspect(live.level)
        )
        if snapshot.chart and spare >= _LOWEST_CHART:
            chart_panel(
                canvas,
                take_bottom(text, min(spare, 2 * CHART_HEIGHT), GAP),
                snapshot.chart,
                snapshot.counters,
            )
        if snapshot.counters:
            counters_row(canvas, take_bottom(text, COUNTERS_HEIGHT, 10), snapshot.counters)
        first = len(gui.controls)
        self._stage.draw(gui, FRect(text.x, text.y, text.w, text.h - PILL_ROOM), snapshot)
        del gui.controls[first:]  # it is only for show
        gui.add(Control("show", text, lambda: self._go.level(built_in(built_in_names()[0])), focusable=False))
        status_pill(canvas, text, live)

    def _cards(self, rect: FRect) -> None:
        canvas, across = self.gui.canvas, max(int(rect.w // _NARROWEST_CARD), 1)
        with scrolling(self.gui, "cards", rect, on_panel=False) as rest:
            for section, group in groupby(self.shelf.cards, lambda card: card.section):
                canvas.text(section, take_top(rest, 26, 4).midleft, SMALL + 1, canvas.theme.muted, "Semibold")
                cards = list(group)
                for start in range(0, len(cards), across):
                    places = columns(take_top(rest, _CARD_HEIGHT, GAP), across)
                    for card, place in zip(cards[start : start + across], places, strict=False):
                        hovered = self.gui.add(Control(card.name, place, partial(self.shelf.open, card)))
                        if place.colliderect(rect):
                            self._card(place, card, hovered)

    def _card(self, rect: FRect, card: Card, hovered: bool) -> None:
        gui, canvas, theme = self.gui, self.gui.canvas, self.gui.canvas.theme
        marked = hovered or gui.focus == card.name
        canvas.box(rect, mix(theme.panel, theme.raised, 0.7) if marked else theme.panel)
        area = inset(rect, 8)
        picture = take_left(area, _THUMBNAIL_WIDTH, 12)
        canvas.box(picture, theme.background, 7)
        if card.opened:
            self._thumbnails.draw(gui, inset(picture, 4), card.name, card.opened.level)
        has_more = card.deletable or bool(card.agents)
        if has_more:
            more = FRect(area.right - 26, area.y, 26, 22)
            first = len(gui.controls)
            button(
                gui,
                more,
                "…",
                partial(self.shelf.actions, card),
                name=f"more {card.name}",
                tip=f"Kept agents, and what else can be done ({Key.AGENT.cap})",
            )
            gui.controls[first].focusable = False
        width = area.w - 30 * has_more
        canvas.text(card.title, take_top(area, 26).midleft, BODY + 1, weight="Semibold", width=width)
        if card.agents:
            agent = card.agent or card.agents[0]
            other = "Edited version" if agent in card.edited else agent.learner_title
            offer = f"{'Carry on' if card.agent else other} · {steps_of(agent)}"
            canvas.text(
                offer, take_bottom(area, 15).midleft, TINY + 1, theme.accent, "Semibold", width=area.w
            )
        canvas.paragraph(card.line, area, TINY + 1.5, theme.muted if card.opened else theme.bad)
        gui.ring(card.name, rect, RADIUS)
