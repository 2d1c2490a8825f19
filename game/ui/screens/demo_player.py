"""A demo being played."""

from contextlib import suppress
from functools import partial

from pygame import FRect

from agents.support.errors import InputError
from game.files.demos.reader import Demo
from game.play.demos.playback import Playback
from game.play.demos.transitions import Episode, best_run
from game.play.jobs import Job
from game.ui.dialogs.export import ExportDialog
from game.ui.keys import Command, Key
from game.ui.layout import take_bottom, take_right, take_top
from game.ui.library.navigator import Navigator
from game.ui.numbers import clock
from game.ui.overlays import toggled
from game.ui.panels.bars import CHIP_HEIGHT, chip_row, overlay_chips, overlay_commands
from game.ui.panels.spectator import spectate
from game.ui.panels.status import PILL_ROOM, pill
from game.ui.panels.transport import TRANSPORT_HEIGHT, Transport
from game.ui.screens.screen import Screen
from game.ui.shell import Shell
from game.ui.stage import Stage
from game.ui.theme import GAP
from game.ui.views.view import View
from game.ui.widgets.buttons import button

_TEACH_TIP = f"It learns from this demo's moves ({Key.TEACH.cap})"
_RACE_TIP = f"Play against its best episode ({Key.MATCH.cap})"


class DemoPlayer(Screen):
    """It leaves `snapshot` unset, so that a replayed match is not taken for a new one."""

    def __init__(self, shell: Shell, go: Navigator, demo: Demo, playback: Playback, name: str) -> None:
        super().__init__(shell)
        self._go = go
        self.demo, self.playback, self._name = demo, playback, name
        self.ghost: Episode | None = None
        self._stage, self._transport = Stage(), Transport(playback, demo.index.marks)
        # A reader of its own, since playback reads in another thread.
        self._search: Job[Episode | None] | None = Job(
            lambda job: best_run(Demo(demo.path).moments(job.report))
        )
        if demo.cut:
            shell.say(f"This demo is cut off. It plays up to the cut, at {clock(demo.duration)}.")

    @property
    def subtitle(self) -> str:
        shown = self.playback.still.snapshot
        title = shown.scoreboard.title if shown.scoreboard else shown.level.title
        return " · ".join(filter(None, (self._name, title, "cut off" * self.demo.cut)))

    @property
    def view(self) -> View:
        return self._stage.view(self.playback.still.snapshot.level)

    @property
    def busy(self) -> bool:
        return self.playback.busy or self._search is not None

    def commands(self) -> list[Command]:
        playback = self.playback
        return [
            Command(Key.RUN, playback.toggle_pause, "Play" if playback.paused else "Pause"),
            Command(Key.STEP_BACK, partial(playback.step, -1), "Step back"),
            Command(Key.STEP, partial(playback.step, 1), "Step"),
            Command(Key.SLOWER, partial(playback.change_speed, -1), "Slower"),
            Command(Key.FASTER, partial(playback.change_speed, 1), "Faster"),
            Command(Key.MOVE, hint="Skip, or go to a mark", on_press=self._transport.jump),
            Command(Key.EXPORT, self._export, "Export"),
            Command(Key.TEACH, self._teach),
            *([Command(Key.MATCH, self._race)] if self.ghost else []),
            *overlay_commands(self.view.overlays, self._toggle_overlay),
            *self.view.commands(self.gui, None),
            Command(Key.BACK, self.close, "Back"),
        ]

    def closed(self) -> None:
        if self._search:
            self._search.cancel()

    def update(self, seconds: float, deadline: float) -> None:
        before = self.playback.still
        try:
            self.playback.update(seconds)
        except InputError:
            self.close()
            raise
        shown = self.playback.snapshot()
        if self.playback.still is not before and shown.pace > 0.1 and not self.playback.held:
            for move in shown.moves[-2:]:
                self.shell.sounds.play(self.view.sound(shown.level, move))
        if self._search and self._search.done:
            search, self._search = self._search, None
            with suppress(InputError):  # playing on to the damage will tell of it
                self.ghost = search.result()

    def _toggle_overlay(self, name: str) -> None:
        self.playback.overlays = toggled(self.playback.snapshot().overlays, name)

    def _export(self) -> None:
        self.shell.open(ExportDialog(self.shell, self.demo, self._name, self.playback.overlays))

    def _teach(self) -> None:
        self._go.teach(self.ghost.level if self.ghost else self.playback.still.snapshot.level, self.demo.path)

    def _race(self) -> None:
        if self.ghost:
            self.playback.paused = True
            self._go.ghost(self.ghost.level, self.ghost.moves, self._name)

    def body(self, rect: FRect) -> None:
        gui, snapshot = self.gui, self.playback.snapshot()
        top, bottom = take_top(rect, CHIP_HEIGHT, GAP), take_bottom(rect, TRANSPORT_HEIGHT, GAP)
        self._transport.draw(gui, bottom)
        button(gui, take_right(top, 96, 6), "Export", self._export)
        button(gui, take_right(top, 140, 6), "Teach the agent", self._teach, tip=_TEACH_TIP)
        if self.ghost:
            button(gui, take_right(top, 194, GAP), "Race this run as a ghost", self._race, tip=_RACE_TIP)
        chip_row(gui, top, overlay_chips(self.view.overlays, snapshot.overlays, self._toggle_overlay))
        status = take_bottom(rect, PILL_ROOM)
        spectate(gui, rect, self._stage, snapshot)
        if self.demo.cut and self.playback.seconds >= self.demo.duration:
            pill(gui.canvas, status, "The file is cut off here", gui.canvas.theme.gold)
        elif self.playback.overlays and not any(pane.estimates for pane in snapshot.panes):
            pill(gui.canvas, status, "What the agent knew was not recorded here", gui.canvas.theme.muted)
