"""The home screen: Play, a maze that is already learning, and a page of puzzles, lessons or levels."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from msgspec.structs import replace
from pygame import FRect

from game.files.campaign import puzzle_names
from game.files.levels import built_in, built_in_names, course_chapters
from game.play.session.live import Live
from game.play.training.run import Run
from game.ui.dialogs.your_files import YourFiles
from game.ui.gui import Control, Gui
from game.ui.keys import Command, Key
from game.ui.layout import inset, take_bottom, take_left, take_top
from game.ui.library.career import Career, campaign_puzzle
from game.ui.library.document import Documents
from game.ui.library.filing import Filing
from game.ui.library.navigator import Navigator
from game.ui.panels.status import PILL_ROOM, status_pill
from game.ui.screens.home.cards import COURSE, Card, arenas, read_arenas
from game.ui.screens.home.chapters import chapter_rows
from game.ui.screens.home.level_cards import LevelCards
from game.ui.screens.home.shelf import Shelf
from game.ui.screens.screen import Screen
from game.ui.shell import Shell
from game.ui.stage import Stage
from game.ui.theme import BODY, LARGE, SMALL
from game.ui.widgets.buttons import button, button_row
from game.ui.widgets.scroll import scrolling

_SHOW_SECONDS = 32.0  # then the maze on the left starts again
_PLAY = "play"
_PITCH = "You cannot steer the creature. You can only choose what it is paid for, and watch what it learns."
_NOTHING_YET = "Levels and puzzles that you make and save will be here, and so will unsaved work."
_PAGES = {Key.PUZZLES: "Puzzles", Key.COURSE: "Course", Key.OWN: "Your levels", Key.MATCH: "Matches"}


class Home(Screen):
    def __init__(
        self,
        shell: Shell,
        go: Navigator,
        documents: Documents,
        filing: Filing,
        career: Career,
        shelf: Callable[[Gui], Shelf],
    ) -> None:
        super().__init__(shell)
        self._go, self._documents, self._filing, self.shelf = go, documents, filing, shelf(self.gui)
        self._career, self._cards = career, LevelCards(self.gui, self.shelf.actions)
        self._stage = Stage()
        self._live: Live | None = None
        self._age, self._arenas = 0.0, arenas()
        self._untouched = True
        self.tab, self._chapter = Key.PUZZLES, next(iter(course_chapters()))

    @property
    def subtitle(self) -> str:
        return "Reinforcement learning, live"

    @property
    def busy(self) -> bool:
        return self._live is None or self._live.busy

    @property
    def card(self) -> Card | None:
        """The one that keys act on."""
        return next((card for card in self.shelf.cards if card.name == self.gui.focus), None)

    def entered(self) -> None:
        if self.gui.focus is None or self.tab is Key.PUZZLES:
            self.gui.focus = self._first_control()
        self._career.refresh()
        self.shelf.refresh(self._offer_unsaved)
        self._refresh_arenas()

    def _refresh_arenas(self) -> None:
        if self.tab is Key.MATCH:
            self.shell.errand(read_arenas, partial(setattr, self, "_arenas"))

    def _offer_unsaved(self) -> None:
        """At the start, Enter goes back to unsaved work, or else to what was played or trained last."""
        untouched, self._untouched = self._untouched, False
        if not untouched or self.shell.scene is not self or self._documents.all:
            return
        cards = self.shelf.cards
        trained = {card.name: card.agent.time for card in cards if card.agent}
        if cards[0].draft:
            self.gui.focus = cards[0].name
            self.shell.say(f"Your unsaved work was kept. {Key.USE.cap} opens it.", here=True)
        elif trained and max(trained.values()) > self._career.last_played:
            self.gui.focus = max(trained, key=trained.__getitem__)
            keys = f"{Key.USE.cap} carries on, and {Key.FORGET.cap} starts afresh."
            self.shell.say(f"Your training was kept. {keys}", here=True)

    def tabs(self) -> list[Command]:
        pages = [Command(key, partial(self._turn_to, key), title) for key, title in _PAGES.items()]
        return [*pages, Command(Key.DEMOS, self._go.demos, "Demos")]

    def commands(self) -> list[Command]:
        filing, card = self._filing, self.card
        return [
            *(self._card_commands(card) if card else [Command(Key.USE, self._use_first, "Play")]),
            Command(Key.MOVE, self._focus_first, "Choose"),
            Command(Key.NEW, filing.new_maze),
            Command(Key.OPEN, filing.browse),
            Command(Key.PASTE, filing.paste, "Paste a puzzle or map"),
            Command(Key.UNDO, self.shelf.restore),
            Command(Key.RUN, self._live.toggle_pause if self._live else None),
            Command(Key.WATCH, self._watch_show),
            *(Command(tab.key, tab.action) for tab in self.tabs()),
            Command(Key.QUIT, self.shell.quit, "Quit"),
        ]

    def _card_commands(self, card: Card) -> list[Command]:
        shelf, own, others = self.shelf, card.path is not None, len(card.agents) > bool(card.agent)
        return [
            Command(Key.USE, partial(shelf.open, card), "Carry on" if card.agent else "Open"),
            Command(Key.FORGET, partial(shelf.open, card, True), "Start afresh" * bool(card.agent)),
            Command(Key.AGENT, partial(shelf.actions, card), "Kept agents" * others),
            Command(Key.RENAME, partial(shelf.rename, card) if own else None, "Rename" * own),
            Command(Key.DELETE, partial(shelf.delete, card), "Delete" * card.deletable),
            Command(Key.DUPLICATE, partial(shelf.duplicate, card)),
            Command(Key.EDIT, partial(shelf.edit, card), "Edit" * card.is_puzzle),
        ]

    def _own_cards(self) -> list[Card]:
        return [card for card in self.shelf.cards if card.section != COURSE]

    def _first_control(self) -> str:
        if self.tab is Key.COURSE:
            return course_chapters()[self._chapter][0]
        cards = arenas() if self.tab is Key.MATCH else self._own_cards() if self.tab is Key.OWN else []
        return cards[0].name if cards else _PLAY

    def _focus_first(self) -> None:
        self.gui.focus = self._first_control()

    def _use_first(self) -> None:
        self._focus_first()
        if (control := self.gui.focused) and control.press:
            control.press()

    def _turn_to(self, page: Key) -> None:
        self.tab, self._untouched = page, False
        self._refresh_arenas()
        self._focus_first()

    def _unfold(self, chapter: str) -> None:
        self._chapter = chapter
        self._focus_first()

    def _follow_focus(self) -> None:
        """A card can get the focus from elsewhere, as when a level has just been copied."""
        if (card := self.card) and card.section == COURSE:
            self.tab = Key.COURSE
            self._chapter = next(title for title, names in course_chapters().items() if card.name in names)
        elif card:
            self.tab = Key.OWN

    def _watch_show(self) -> None:
        self._go.level(built_in(built_in_names()[0]))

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
        self._follow_focus()
        self._hero(inset(take_left(rect, rect.w * 0.42, 24), 4, 0))
        page = FRect(rect.x, rect.y + 10, rect.w - 6, rect.h - 14)
        if self.tab is Key.PUZZLES:
            chapter_rows(self.gui, page, self._career, lambda name: self._go.puzzle(campaign_puzzle(name)))
            return
        with scrolling(self.gui, f"page {self.tab}", page, on_panel=False) as rest:
            {Key.COURSE: self._course, Key.OWN: self._own}.get(self.tab or Key.OWN, self._matches)(rest)

    def _hero(self, rect: FRect) -> None:
        gui, canvas, live = self.gui, self.gui.canvas, self._show()
        canvas.text("Shape what it wants.", take_top(rect, 66).midleft, 40, weight="Semibold", width=rect.w)
        take_top(rect, canvas.paragraph(_PITCH, rect, BODY + 2, canvas.theme.muted), 16)
        self._play_button(take_top(rect, 58, 16))
        buttons: list[tuple[str, Callable[[], object] | None]] = [
            ("New maze", self._filing.new_maze),
            ("New MDP", self._filing.new_mdp),
            ("Open a file", self._filing.browse),
            ("Your files", lambda: self.shell.open(YourFiles(self.shell))),
        ]
        button_row(gui, take_bottom(rect, 36, 14), buttons)
        first = len(gui.controls)
        self._stage.draw(
            gui, FRect(rect.topleft, (rect.w, rect.h - PILL_ROOM)), replace(live.snapshot(), plain=True)
        )
        del gui.controls[first:]  # it is only for show
        tip = f"It is learning this maze now. Click, or press {Key.WATCH.cap}, for a closer look."
        gui.add(Control("show", rect, self._watch_show, focusable=False, tip=tip))
        status_pill(canvas, rect, live)

    def _play_button(self, row: FRect) -> None:
        canvas, career = self.gui.canvas, self._career
        upcoming = career.upcoming()
        puzzle = campaign_puzzle(upcoming or career.short_of_par() or puzzle_names()[0])
        label = "Play again" if not upcoming else "Continue" if career.last_played else "Play"
        play = partial(self._go.puzzle, puzzle)
        button(
            self.gui,
            take_left(row, 200, 18),
            label,
            play,
            primary=True,
            icon="play",
            name=_PLAY,
            size=LARGE + 2,
        )
        canvas.text(puzzle.title, (row.x, row.centery - 11), BODY + 2, weight="Semibold", width=row.w)
        canvas.text(career.tally(), (row.x, row.centery + 12), SMALL, canvas.theme.muted, width=row.w)

    def _course(self, rest: FRect) -> None:
        cards = {card.name: card for card in self.shelf.cards if card.section == COURSE}
        for title, names in course_chapters().items():
            is_open = title == self._chapter
            self._cards.fold(rest, title, f"{len(names)} lessons", is_open, partial(self._unfold, title))
            if is_open:
                self._cards.grid(rest, [cards[name] for name in names], self.shelf.open)

    def _own(self, rest: FRect) -> None:
        for section, cards in groupby(self._own_cards(), lambda card: card.section):
            self._cards.heading(rest, section)
            self._cards.grid(rest, list(cards), self.shelf.open)
        if not self._own_cards():
            canvas = self.gui.canvas
            take_top(rest, 120)
            take_top(rest, canvas.paragraph(_NOTHING_YET, rest, BODY + 1, canvas.theme.muted, centred=True))

    def _matches(self, rest: FRect) -> None:
        self._cards.heading(rest, "Play against the agent. Any other level has matches too, under Versus.")
        self._cards.grid(rest, self._arenas, self._challenge)

    def _challenge(self, card: Card) -> None:
        if card.opened:
            self._go.level_soon(card.opened, partial(self._go.lobby, from_home=True))
