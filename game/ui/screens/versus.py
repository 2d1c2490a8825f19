"""A match being played."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from game.files.records import Record, add_result
from game.play.jobs import Job
from game.play.matches.match import Match
from game.play.matches.modes import Terms, record_name
from game.play.matches.opponent import Opponent
from game.ui.dialogs.basic import Choose, Option
from game.ui.keys import DIRECTIONS, Command, Key, Press
from game.ui.layout import take_bottom, take_left, take_right
from game.ui.library.recording import Recording
from game.ui.overlays import toggled
from game.ui.panels.bars import CHIP_HEIGHT, chip_row, overlay_chips, overlay_commands
from game.ui.panels.spectator import spectate
from game.ui.panels.status import PILL_ROOM, pill
from game.ui.screens.screen import Screen
from game.ui.shell import Shell
from game.ui.stage import Stage
from game.ui.theme import GAP, SIDE_PANEL
from game.ui.widgets.arrow_pad import ArrowPad
from game.ui.widgets.buttons import button


class Versus(Screen):
    tab = Key.MATCH

    def __init__(
        self,
        shell: Shell,
        recording: Recording,
        match: Match,
        terms: Terms,
        tabs: Callable[[], list[Command]] = list,
    ) -> None:
        super().__init__(shell)
        self._recording = recording
        self._terms, self._tabs, self._stage = terms, tabs, Stage()
        self._real_time = match.world.real_time
        # In a maze the agent's arrows would give the answer away.
        self._overlays: tuple[str, ...] = ("values", "policy") if self._real_time else ()
        self._offered = tuple(name for name in self._stage.view(match.level).overlays if name != "error")
        self._pad = ArrowPad(self._steer)
        self._begin(match)

    def _begin(self, match: Match) -> None:
        self.match, self.paused = match, False
        self._settled = 0  # the last round whose end has been dealt with
        self._learning: Job[Opponent] | None = None
        self._rematch: Job[Match] | None = None
        self._wants_next, self._moves_shown = False, 0
        match.next_round()

    @property
    def subtitle(self) -> str:
        return f"{self.match.title} · round {self.match.round} of {self.match.rounds}"

    @property
    def busy(self) -> bool:
        return (self.match.moving and not self.paused) or bool(
            self._learning or self._rematch or self._wants_next
        )

    def tabs(self) -> list[Command]:
        return self._tabs()

    def commands(self) -> list[Command]:
        phase, playing = self.match.phase, self.match.playing
        onward = {"review": (self._next, "Next round"), "over": (self._again, "Rematch")}.get(phase)
        pause = self._toggle_pause if self._real_time and playing else None
        return [
            *([Command(Key.USE, *onward)] if onward else []),
            # A late press of Pause must not begin a rematch, which replaces the last match's demo.
            *([Command(Key.RUN, self._next)] if phase == "review" else []),
            *self._moving_commands(),
            Command(Key.RUN, pause, ("Go on" if self.paused else "Pause") if pause else ""),
            Command(Key.SAVE, self._save_demo, "Save the demo" * (phase == "over")),
            *overlay_commands(self._offered, self._toggle_overlay),
            *self._stage.view(self.match.level).commands(self.gui, None),
            *(Command(tab.key, tab.action) for tab in self.tabs() if not playing),
            Command(Key.BACK, self._leave, "Back" if phase == "over" else "Give up"),
        ]

    def _moving_commands(self) -> list[Command]:
        view, playing = self._stage.view(self.match.level), self.match.playing
        if view.picks:
            return view.choosing(self.match.choose, "Choose") if playing else []
        return [
            Command(Key.MOVE, hint=("Steer" if self._real_time else "Move") * playing, on_press=self._arrow)
        ]

    def entered(self) -> None:
        # Coming back from a dialog into a falling pole would be unfair.
        self.paused = self._real_time and self.match.phase == "playing"

    def closed(self) -> None:
        if self._learning:
            self._learning.cancel()

    def key(self, press: Press) -> bool:
        if press.chord in DIRECTIONS and self.match.playing:
            self.gui.focus = None  # the arrows belong to the match
        return False

    def _leave(self) -> None:
        match = self.match
        if match.phase == "over" or not (match.played or match.you.moves):
            self.close()
        else:
            options = [Option("Play on", self.entered), Option("Give up", self.close)]
            self.shell.open(Choose(self.shell, "Give up this match?", options))

    def _arrow(self, press: Press) -> None:
        self._steer(press.direction)

    def _steer(self, direction: tuple[int, int]) -> None:
        self.paused = False
        self.match.steer(*direction)

    def _toggle_pause(self) -> None:
        self.paused = not self.paused

    def _toggle_overlay(self, name: str) -> None:
        self._overlays = toggled(self._overlays, name)

    def _next(self) -> None:
        self._wants_next = True

    def _again(self) -> None:
        make, seed = self._terms.make, self.match.seed + 1
        self._rematch = self._rematch or Job(lambda job: make(seed))

    def _save_demo(self) -> None:
        self._recording.save_last_match()

    def update(self, seconds: float, deadline: float) -> None:
        match = self.match
        if self._real_time:
            match.steer(*(self._pad.held or self.shell.window.held))
        if not self.paused:
            match.update(seconds)
        if match.phase in ("review", "over") and self._settled < match.round:
            self._settled = match.round
            self._round_ended()
        if self._learning and self._learning.done:
            learned, self._learning = self._learning, None
            match.opponent = learned.result()
        if self._wants_next and not self._learning:
            self._wants_next = False
            match.next_round()
        while match.cues:
            self.shell.sounds.play(match.cues.pop())
        if self._rematch and self._rematch.done:
            made, self._rematch = self._rematch, None
            made.result().opponent = match.opponent  # with whatever it has learned since
            self._begin(made.result())

    def _round_ended(self) -> None:
        match, mode = self.match, self._terms.mode
        if match.phase == "review" and self._terms.keeps_learning and (opponent := match.opponent):
            self._learning = Job(lambda job: opponent.improved(job.report))
        if match.phase == "over" and mode and match.best_round is not None:
            result = match.rival.name, match.winner == 0, match.best_round
            self.shell.errand(partial(add_result, mode.level, record_name(mode), *result), self._recorded)

    def _recorded(self, outcome: tuple[Record, bool]) -> None:
        if outcome[1]:
            self.shell.say("A new best round for this level!")

    def body(self, rect: FRect) -> None:
        gui, match = self.gui, self.match
        snapshot, self._moves_shown = match.snapshot(self._overlays, self._moves_shown), match.moves.count
        self.snapshot = match.for_the_record(snapshot)
        top = FRect(rect.x, rect.y, rect.w - SIDE_PANEL - GAP, CHIP_HEIGHT)
        status = take_bottom(rect, PILL_ROOM)
        spectate(gui, rect, self._stage, snapshot, CHIP_HEIGHT + GAP, match.choose if match.playing else None)
        if match.phase == "review":
            button(gui, take_right(top, 140, GAP), "Next round", self._next, primary=True)
        elif match.phase == "over":
            button(gui, take_right(top, 110, 6), "Rematch", self._again, primary=True)
            button(gui, take_right(top, 130, GAP), "Save the demo", self._save_demo)
        elif not self._stage.view(match.level).picks:
            self._pad.draw(gui, take_right(top, 160, GAP))
        if any(pane.estimates for pane in self.snapshot.panes):  # or the chips would do nothing
            chip_row(gui, top, overlay_chips(self._offered, self._overlays, self._toggle_overlay))
        if self.paused or self._learning:
            words = "Paused. Space or an arrow goes on." if self.paused else "Your opponent is practising…"
            pill(
                gui.canvas,
                take_left(status, rect.w - SIDE_PANEL),
                words,
                gui.canvas.theme.gold,
            )
        view = self._stage.view(match.level)
        for move in snapshot.moves:
            if move.actor == "human" and not self._real_time:
                self.shell.sounds.play(view.sound(match.level, move))
