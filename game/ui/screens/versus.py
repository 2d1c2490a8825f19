"""A match being played."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from msgspec import structs
from pygame import FRect

from game.files.records import Record, add_result, record_of
from game.play.jobs import Job
from game.play.matches.match import Match
from game.play.matches.modes import Terms, record_name
from game.play.matches.opponent import Opponent
from game.play.matches.rebuilt_race import RebuiltRace
from game.ui.dialogs.basic import Choose, Option
from game.ui.keys import DIRECTIONS, Command, Key, Press
from game.ui.layout import take_bottom, take_left, take_right
from game.ui.library.recording import Recording
from game.ui.overlays import toggled
from game.ui.panels.bars import CHIP_HEIGHT, chip_row, overlay_chips, overlay_commands
from game.ui.panels.spectator import side_room, spectate
from game.ui.panels.status import PILL_ROOM, pill
from game.ui.screens.screen import Screen
from game.ui.shell import Shell
from game.ui.stage import Stage
from game.ui.theme import BODY, GAP
from game.ui.views.view import View
from game.ui.widgets.arrow_pad import ArrowPad
from game.ui.widgets.buttons import button

_TICK = 1.0  # seconds between frames while only the clock is running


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
        self._steered = match.world.real_time  # by keys that are held
        # In a maze the agent's arrows would give the answer away.
        self._overlays: tuple[str, ...] = ("values", "policy") if self._steered else ()
        view = self._stage.view(match.level)
        shown = view.overlays if view.painted else ()
        self._offered = tuple(name for name in shown if name != "error")
        self._pad = ArrowPad(self._steer)
        self._begin(match)
        self.paused = match.real_time and terms.after_training
        if mode := terms.mode:
            shell.errand(partial(record_of, mode.level, record_name(mode)), self._recalled)

    def _recalled(self, record: Record) -> None:
        self.match.to_beat = record.best_round

    def _begin(self, match: Match) -> None:
        self.match, self.paused = match, False
        self._settled = 0  # the last round whose end has been dealt with
        self._learning: Job[Opponent] | None = None
        self._rematch: Job[Match] | None = None
        self._wants_next, self._moves_shown = False, 0
        self._updated, self._shown_phase = time.perf_counter(), match.phase
        match.next_round()

    @property
    def subtitle(self) -> str:
        match = self.match
        return match.title + f" · round {match.round} of {match.rounds}" * (match.rounds > 1)

    @property
    def view(self) -> View:
        return self._stage.view(self.match.level)

    @property
    def _changing(self) -> RebuiltRace | None:
        """The match, while the person may change its world."""
        return self.match if isinstance(self.match, RebuiltRace) and self.match.phase == "changing" else None

    @property
    def _first_move_due(self) -> bool:
        """Until it is made the clock stands still, so that the rules can be read."""
        return self.match.phase == "playing" and self.match.waiting and not self.match.under_way

    @property
    def busy(self) -> bool:
        due = self.match.waiting and time.perf_counter() - self._updated >= _TICK
        return ((self.match.moving or due) and not self.paused) or bool(
            self._learning or self._rematch or self._wants_next
        )

    def tabs(self) -> list[Command]:
        """None during a match, since a click on one would end it without a question."""
        return self._tabs() if self.match.phase == "over" else []

    def commands(self) -> list[Command]:
        match, changing = self.match, self._changing
        if changing:
            own = [
                Command(Key.MOVE, hint="Choose a cell", on_press=partial(self.view.point, changing)),
                *(
                    replace(each, hint="Wall" * (each.key is Key.USE))
                    for each in self.view.commands(self.gui, changing)
                ),
                Command(Key.RUN, changing.proceed, "Ready"),
            ]
        else:
            own = [*self._round_commands(), *self.view.commands(self.gui, None)]
        return [
            *own,
            *overlay_commands(self._offered, self._toggle_overlay),
            *(Command(tab.key, tab.action) for tab in self.tabs()),
            Command(Key.BACK, self._leave, "Back" if match.phase == "over" else "Give up"),
        ]

    def _round_commands(self) -> list[Command]:
        match, view = self.match, self.view
        if match.phase == "review":
            return [Command(Key.USE, self._next, "Next round"), Command(Key.RUN, self._next)]
        if match.phase == "over":
            # Space does nothing: a late press of Pause must not begin a match and replace this one's demo.
            label, onward = self._onward()
            again, won = Command(Key.FORGET, self._again, "Rematch" * (match.winner == 0)), match.winner == 0
            first = Command(Key.USE, onward, label) if won else Command(Key.USE, self._again, "Rematch")
            return [
                first,
                again,
                Command(Key.ONWARD, onward, label * (not won)),
                Command(Key.SAVE, self._save_demo, "Save the demo"),
            ]
        pause = Command(Key.RUN, self._toggle_pause, "Go on" if self.paused else "Pause")
        if match.phase == "learning":
            return [Command(Key.MOVE, on_press=self._arrow), pause]
        arrows = Command(Key.MOVE, hint="Steer" if self._steered else "Move", on_press=self._arrow)
        moving = view.choosing(self._choose, "Choose") if view.picks else [arrows]
        return [*moving, pause]

    def _onward(self) -> tuple[str, Callable[[], object]]:
        following = self._terms.following(self.match.winner == 0)

        def go() -> None:
            self.close()
            if following:
                following[1]()

        return (f"Next: {following[0]}" if following else "Other matches"), go

    def entered(self) -> None:
        # Coming back from a dialog into a falling pole would be unfair.
        self.paused = self.match.real_time and (self.match.phase == "playing" or self.paused)

    def closed(self) -> None:
        if self._learning:
            self._learning.cancel()

    def key(self, press: Press) -> bool:
        if press.chord in DIRECTIONS and self.match.playing:
            self.gui.focus = None  # the arrows belong to the match
        return False

    def _leave(self) -> None:
        match = self.match
        if match.phase == "over" or not (match.played or match.under_way):
            self.close()
        else:
            options = [Option("Play on", self.entered), Option("Give up", self._give_up)]
            self.shell.open(Choose(self.shell, "Give up this match?", options))

    def _give_up(self) -> None:
        self._keep_result(won=False)
        self.close()

    def _choose(self, action: int | None) -> None:
        self.paused = False
        self.match.choose(action)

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
        match, was, now = self.match, self._shown_phase, time.perf_counter()
        if match.waiting:  # frames are then far apart
            seconds = min(now - self._updated, 1.5 * _TICK)
        self._updated, self._shown_phase = now, match.phase
        if was == "changing" != match.phase:
            self._stage, self.gui.focus = Stage(), None  # to put the cursor away
        if self._steered:
            match.steer(*(self._pad.held or self.shell.window.held))
        if not (self.paused or self._first_move_due):
            match.update(seconds)
        if match.phase in ("review", "over") and self._settled < match.round:
            self._settled = match.round
            self._round_ended()
        if self._learning and self._learning.done:
            learned, self._learning = self._learning, None
            match.opponent = learned.result()
            self.paused |= match.real_time and self._wants_next  # the person may have looked away
        if self._wants_next and not self._learning:
            self._wants_next = False
            match.next_round()
        while match.cues:
            self.shell.sounds.play(match.cues.pop())
        if self._rematch and self._rematch.done:
            made, self._rematch = self._rematch, None
            made.result().follow(match)
            self._begin(made.result())

    def _round_ended(self) -> None:
        match = self.match
        if match.phase == "review" and self._terms.keeps_learning and (opponent := match.opponent):
            self._learning = Job(lambda job: opponent.improved(job.report))
        if match.phase == "over":
            self._keep_result(match.winner == 0)

    def _keep_result(self, won: bool) -> None:
        match = self.match
        if mode := self._terms.mode:
            result = None if match.rival.role == "ghost" else match.rival.name, won, match.best_round
            self.shell.errand(partial(add_result, mode.level, record_name(mode), *result), self._recorded)

    def _recorded(self, outcome: tuple[Record, bool]) -> None:
        if outcome[1] and self.match.rounds > 1:  # or the banner says so
            self.shell.say("A new best round for this level!")

    def body(self, rect: FRect) -> None:
        gui, match = self.gui, self.match
        snapshot, self._moves_shown = match.snapshot(self._overlays, self._moves_shown), match.moves.count
        self.snapshot = match.for_the_record(snapshot)
        width = rect.w - side_room(self._stage, snapshot)
        top, status = FRect(rect.x, rect.y, width, CHIP_HEIGHT), take_bottom(rect, PILL_ROOM)
        choose = self._choose if match.playing else None
        if self.paused and match.phase == "countdown" and (board := snapshot.scoreboard):
            snapshot = structs.replace(
                snapshot, scoreboard=structs.replace(board, banner="")
            )  # it looks hung
        spectate(gui, rect, self._stage, snapshot, CHIP_HEIGHT + GAP, choose, self._changing)
        self._buttons(top)
        if match.phase != "learning" and any(pane.estimates for pane in self.snapshot.panes):
            chip_row(gui, top, overlay_chips(self._offered, self._overlays, self._toggle_overlay))
        if words := self._prompt():
            pill(gui.canvas, take_left(status, width), words, gui.canvas.theme.gold)
        for move in snapshot.moves:
            if move.actor == "human" and not self._steered:
                self.shell.sounds.play(self.view.sound(match.level, move))

    def _prompt(self) -> str:
        if self.paused and self.match.phase == "countdown":
            return "Your opponent is ready. Space or an arrow begins."
        if self.paused:
            return "Paused. Space or an arrow goes on."
        if self._first_move_due:
            how = "Click one, or use the arrows and Enter" if self.view.picks else "Use the arrow keys"
            return f"Your move. {how}."
        return "Your opponent is practising…" * bool(self._learning)

    def _buttons(self, top: FRect) -> None:
        gui, match = self.gui, self.match
        if changing := self._changing:
            button(gui, take_right(top, 110, GAP), "Ready", changing.proceed, primary=True)
        elif match.phase == "review":
            button(gui, take_right(top, 140, GAP), "Next round", self._next, primary=True)
        elif match.phase == "over":
            (label, onward), won = self._onward(), match.winner == 0
            width = min(gui.canvas.measure(label, BODY, "Semibold") + 28, 240)
            button(gui, take_right(top, width, 6), label, onward, primary=won, name="Next")
            button(gui, take_right(top, 96, 6), "Rematch", self._again, primary=not won)
            button(gui, take_right(top, 126, GAP), "Save the demo", self._save_demo)
        elif not (self.view.picks or match.phase == "learning"):
            self._pad.draw(gui, take_right(top, 160, GAP), match.world)
