"""Choosing a match and an opponent."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from pygame import FRect, Vector2

from game.files.records import Record, record_of
from game.files.saved_agents import load_agent
from game.files.storage import folder
from game.play.jobs import Job
from game.play.matches.match import Match, figure
from game.play.matches.modes import Terms, arrange, match_type, record_name
from game.play.matches.opponent import GRADES, Entrant
from game.ui.dialogs.basic import Option, Wait, option_height, option_row
from game.ui.dialogs.browser import Browser
from game.ui.keys import Command, Key
from game.ui.layout import columns, inset, take_bottom, take_left, take_right, take_top
from game.ui.library.document import Document
from game.ui.library.navigator import Navigator
from game.ui.screens.screen import Screen
from game.ui.shell import Shell
from game.ui.theme import BODY, GAP, HUGE, LARGE, PADDING, SIDE_PANEL, SMALL
from game.ui.thumbnails import Thumbnails
from game.ui.walker import draw_walker
from game.ui.widgets.buttons import button, switch
from game.ui.widgets.scroll import scrolling
from game.worlds.level import Level
from game.worlds.world import MatchOffer

YOURS, SAVED, NOBODY = "yours", "saved", "nobody"


@cache
def _example(made_up: Callable[[int], Level]) -> Level:
    return made_up(0)


class Lobby(Screen):
    tab = Key.MATCH

    def __init__(self, shell: Shell, go: Navigator, document: Document, from_home: bool) -> None:
        super().__init__(shell)
        self._go, self._from_home = go, from_home
        self.document = document
        self._modes = document.live.run.world.matches()
        self._mode = self._modes[0]
        self._rival = "rookie"
        self._saved: Entrant | None = None
        self._keeps_learning = False
        self._record = Record(1)
        self._thumbnails = Thumbnails()
        self.gui.focus = "Play"

    @property
    def subtitle(self) -> str:
        return self.document.title

    def tabs(self) -> list[Command]:
        return self._go.tabs(self.document)

    def entered(self) -> None:
        self._choose_mode(self._mode)

    def commands(self) -> list[Command]:
        to_watch = Command(Key.BACK, partial(self._go.watch, self.document), "Watch")
        return [
            Command(Key.USE, self._play, "Choose, or play"),
            Command(Key.MOVE, self._focus_play, "Move"),
            Command(Key.MATCH, self._play),
            Command(Key.RUN, self._play),
            *(Command(tab.key, tab.action) for tab in self.tabs()),
            Command(Key.BACK, self.close, "Home") if self._from_home else to_watch,
        ]

    def _focus_play(self) -> None:
        self.gui.focus = "Play"

    @property
    def _offer(self) -> MatchOffer:
        """What Play would begin."""
        return replace(self._mode, kind=match_type(self._mode).solo) if self._rival == NOBODY else self._mode

    def _choose_mode(self, mode: MatchOffer) -> None:
        self._mode = mode
        self._choose_rival(self._rival if self._rival in self._rivals() else "rookie")

    def _choose_rival(self, rival: str) -> None:
        def arrived(record: Record) -> None:
            if self._offer == offer:
                self._record = record

        self._rival, self._record = rival, Record(1)
        offer = self._offer
        self.shell.errand(partial(record_of, offer.level, record_name(offer)), arrived)

    def _following(self, won: bool) -> tuple[str, Callable[[], object]] | None:
        """After a win the next grade; otherwise, or after the last, the next kind of match.

        Duels are listed from easy to hard, so a lost one leads only to a weaker opponent.
        """
        mode, grades, modes = self._mode, list(GRADES), self._modes
        eases = not won and self.document.live.run.world.real_time
        if (won and self._rival in grades[:-1]) or (eases and self._rival in grades[1:]):
            rival = grades[grades.index(self._rival) + (1 if won else -1)]
            return GRADES[rival].title, partial(self._play_next, mode, rival)
        if eases:
            return None
        later = modes[modes.index(mode) + 1 :]
        rival = NOBODY if self._rival == NOBODY else "rookie"
        return (later[0].title, partial(self._play_next, later[0], rival)) if later else None

    def _play_next(self, mode: MatchOffer, rival: str) -> None:
        self._rival = rival
        self._choose_mode(mode)
        self._play()

    def _browse(self) -> None:
        def arrived(entrant: Entrant) -> None:
            self._saved = entrant
            self._choose_rival(SAVED)

        def load(path: Path) -> None:
            self.shell.errand(lambda: Entrant(path.stem, load_agent(path).checkpoint()), arrived)

        self.shell.open(Browser(self.shell, folder("agents"), load, "Play against a saved agent"))

    def _play(self) -> None:
        run, mode, seed = self.document.live.run, self._offer, secrets.randbelow(2**31)
        chosen, saved = self._rival, self._saved

        def entrant() -> str | Entrant:
            if chosen == YOURS:
                return Entrant(run.method.title, run.checkpoint(), run.method)
            return saved if chosen == SAVED and saved else chosen

        def prepare(job: Job[tuple[Callable[[int], Match], Match]]) -> tuple[Callable[[int], Match], Match]:
            make = arrange(mode, entrant(), seed, job.report)
            return make, make(seed)

        def begin(ready: tuple[Callable[[int], Match], Match]) -> None:
            practises = self._keeps_learning and self._can_practise
            terms = Terms(ready[0], mode, practises, self._following, training)
            self._go.match(ready[1], terms, self.tabs)

        training = chosen not in (YOURS, SAVED) and match_type(mode).trains_rival
        self.shell.open(
            Wait(self.shell, "Training your opponent" if training else "Getting ready", Job(prepare), begin)
        )

    @property
    def _can_practise(self) -> bool:
        kind = match_type(self._offer)
        return kind.trains_rival and kind.practises

    def body(self, rect: FRect) -> None:
        side = take_right(rect, SIDE_PANEL + 40, GAP)
        left, right = columns(
            take_bottom(rect, min(max(312, 52 + 52 * len(self._rivals())), rect.h - 100), GAP), 2
        )
        self._preview(rect)
        modes = [
            Option(mode.title, partial(self._choose_mode, mode), mode.about, mode is self._mode)
            for mode in self._modes
        ]
        self._list(left, "Match", modes)
        self._list(right, "Opponent", list(self._rivals().values()))
        self._side(side)

    def _rivals(self) -> dict[str, Option]:
        """Only those that can play the chosen match."""
        kind, level, run = match_type(self._mode), self._mode.level, self.document.live.run
        abouts = dict(kind.about_rivals)
        words = {name: (grade.title, abouts.get(name, grade.about)) for name, grade in GRADES.items()}
        if kind.solo:
            words[NOBODY] = "Nobody", "Solo endurance, against your best time."
        has_learned = run.steps and level and level.same_world(run.level)
        if kind.takes_guests and (not kind.trains_rival or has_learned):
            when = f"after {run.steps:,} steps" if kind.trains_rival else "starting afresh"
            words[YOURS] = "Your agent", f"{run.method.title}, {when}."
        if kind.takes_guests and (not kind.trains_rival or level):
            words[SAVED] = "A saved agent", self._saved.name if self._saved else "Choose a file."
        return {
            name: Option(
                label,
                self._browse if name == SAVED else partial(self._choose_rival, name),
                about,
                name == self._rival,
            )
            for name, (label, about) in words.items()
        }

    def _list(self, rect: FRect, title: str, options: list[Option]) -> None:
        canvas = self.gui.canvas
        canvas.panel(rect)
        area = inset(rect, 8, 10)
        canvas.text(
            title, (area.x + 12, take_top(area, 30, 6).centery), BODY, canvas.theme.accent, "Semibold"
        )
        for option in options:
            name = f"{title}: {option.label}"
            option_row(
                self.gui,
                take_top(area, option_height(option)),
                name,
                option,
                option.action or self._focus_play,
            )

    def _preview(self, rect: FRect) -> None:
        canvas, mode = self.gui.canvas, self._mode
        level = _example(mode.made_up) if mode.made_up and not match_type(mode).secret else mode.level
        if level is None or match_type(self._mode).secret:
            canvas.panel(rect)
            canvas.text("?", rect.center, min(2 * HUGE, rect.h * 0.7), canvas.theme.line, "Bold", "center")
        else:
            self._thumbnails.draw(self.gui, rect, "preview", level)

    def _side(self, rect: FRect) -> None:
        gui, canvas = self.gui, self.gui.canvas
        canvas.panel(rect)
        area = inset(rect, PADDING + 2)
        button(gui, take_bottom(area, 52, 12), "Play", self._play, primary=True, icon="play")
        if self._can_practise:
            learning = "It keeps learning between rounds"
            switch(
                gui,
                take_bottom(area, 30, 8),
                learning,
                self._keeps_learning,
                partial(setattr, self, "_keeps_learning"),
            )
        kind = match_type(self._offer)
        canvas.text(
            "Endurance" if self._rival == NOBODY else self._mode.title,
            take_top(area, 30, 6).midleft,
            LARGE + 2,
            None,
            "Semibold",
            width=area.w,
        )
        with scrolling(gui, "billing", area, focusable=True) as rest:
            self._players(take_top(rest, min(max(area.h - 262, 76), 140), 10))
            canvas.text(kind.goal, take_top(rest, 24).midleft, BODY + 1, weight="Semibold", width=rest.w)
            length = f"Best of {kind.rounds}." * (kind.rounds > 1 and not kind.sudden_death)
            take_top(rest, canvas.paragraph(f"{kind.rules} {length}", rest, SMALL, canvas.theme.muted), 12)
            self._results(rest)

    def _players(self, rect: FRect) -> None:
        canvas, radius = self.gui.canvas, (rect.h - 44) / 2
        names = {NOBODY: "Your best", YOURS: "Your agent", SAVED: self._saved.name if self._saved else ""}
        rival = GRADES[self._rival].title if self._rival in GRADES else names[self._rival]
        y = rect.y + 6 + radius
        canvas.text("vs", (rect.centerx, y), LARGE + 4, canvas.theme.muted, "Semibold", "center")
        for side, name, role in (
            (-1, "You", "human"),
            (1, rival, "ghost" if self._rival == NOBODY else "agent"),
        ):
            x, ink = rect.centerx + side * rect.w * 0.28, canvas.theme.role(role)
            draw_walker(canvas, Vector2(x, y), radius, role, Vector2(-side, 0))
            canvas.text(name, (x, y + radius + 18), BODY + 1, ink, "Semibold", "center", rect.w * 0.42)

    def _results(self, rest: FRect) -> None:
        """A star for each opponent that has been beaten."""
        canvas, theme, record = self.gui.canvas, self.gui.canvas.theme, self._record
        row = take_top(rest, 30)
        canvas.fill(FRect(row.x, row.y - 3, row.w, 1), theme.line)
        best = (
            "none yet"
            if record.best_round is None
            else f"{figure(record.best_round)} {match_type(self._mode).unit}"
        )
        canvas.text("Your best round", row.midleft, BODY, weight="Semibold")
        canvas.text(best.strip(), row.midright, BODY + 2, theme.gold, "Semibold", "midright", row.w / 2)
        unplayed = {grade.title: (0, 0) for grade in GRADES.values() if self._rival != NOBODY}
        for name, (wins, played) in (unplayed | record.results).items():
            row = take_top(rest, 26)
            canvas.icon("star", take_left(row, 18, 8).center, 18, theme.gold if wins else theme.line)
            words = f"won {wins} of {played}" if played else "not played"
            score = canvas.text(words, row.midright, SMALL, theme.muted, anchor="midright")
            canvas.text(name, row.midleft, BODY, width=row.w - score.w - 12)
