"""What the screens that work on an open level share."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pygame import FRect

from agents.support.declare import Knob
from game.ui.dialogs.figure import ExportFigure
from game.ui.keys import Command, Key
from game.ui.library.document import Document
from game.ui.library.filing import Filing
from game.ui.library.navigator import Navigator
from game.ui.library.sending import copy_level
from game.ui.overlays import toggled
from game.ui.panels.bars import overlay_chips, overlay_commands
from game.ui.screens.screen import Screen
from game.ui.shell import Shell
from game.ui.views.view import View
from game.ui.widgets.slider import slider
from game.worlds.catalogue import world_of


class LevelScreen(Screen):
    def __init__(self, shell: Shell, go: Navigator, filing: Filing, document: Document) -> None:
        super().__init__(shell)
        self.go, self.filing, self.document, self.live = go, filing, document, document.live

    @property
    def subtitle(self) -> str:
        return self.document.title + " · unsaved" * self.document.unsaved

    @property
    def view(self) -> View:
        return self.document.stage.view(self.live.level)

    @property
    def busy(self) -> bool:
        return self.live.busy

    def tabs(self) -> list[Command]:
        return self.go.tabs(self.document)

    def update(self, seconds: float, deadline: float) -> None:
        self.live.update(seconds, deadline)

    def work_on_level(self, work: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """An errand whose result is dropped if, by then, the level has changed or something else is open."""
        level = self.live.level

        def arrived(result: Any) -> None:
            if self.shell.scene is self and self.live.level == level:
                then(result)

        self.shell.errand(work, arrived)

    def shared_commands(self) -> list[Command]:
        """Keys that need no hint."""
        filing, document = self.filing, self.document
        return [
            *overlay_commands(self.view.overlays, self.toggle_overlay),
            *self.view.commands(self.gui, self.live),
            *(Command(tab.key, tab.action) for tab in self.tabs()),
            Command(Key.RUN, self.live.toggle_pause),
            Command(Key.STEP, self.live.step),
            Command(Key.SLOWER, partial(self.change_speed, -1)),
            Command(Key.FASTER, partial(self.change_speed, 1)),
            Command(Key.FORGET, self.forget),
            Command(Key.UNDO, partial(self.travel, True)),
            Command(Key.REDO, partial(self.travel, False)),
            Command(Key.SAVE_AS, partial(filing.save_level_as, document)),
            Command(Key.COPY, lambda: copy_level(self.shell, self.live.level)),
            Command(Key.EXPORT, self.export),
        ]

    def export(self) -> None:
        live, snapshot = self.live, self.live.snapshot()
        # After a step back, the board may be from before an edit.
        world = live.run.world if snapshot.level is live.run.level else world_of(snapshot.level)
        with_q = bool(live.planning) or not live.run.method.predicts
        self.shell.open(
            ExportFigure(
                self.shell, self.document.opened.name, snapshot, self.view.viewpoint, world.problem, with_q
            )
        )

    def chips(self) -> list[tuple[Key, str, bool, Callable[[], object]]]:
        return overlay_chips(self.view.overlays, self.live.overlays, self.toggle_overlay)

    def toggle_overlay(self, name: str) -> None:
        self.live.overlays = toggled(self.live.overlays, name)

    def change_speed(self, rungs: int) -> None:
        self.live.pacer.choose(self.live.rung + rungs)

    def step_back(self) -> None:
        if not self.live.step_back():
            self.shell.say("That is the earliest step still kept.")

    def forget(self) -> None:
        if planning := self.live.planning:  # the agent behind it keeps what it knows
            self.live.plan(planning.choice)
            return
        self.live.restart("forgetting")
        self.shell.say(f"The agent starts again. {Key.UNDO.cap} brings back what it knew.", here=True)

    def travel(self, back: bool) -> None:
        label, verb = self.live.travel(back), "undo" if back else "redo"
        self.shell.say(f"{'Undid' if back else 'Redid'}: {label}" if label else f"Nothing to {verb}")

    def world_slider(self, rect: FRect, knob: Knob) -> None:
        live = self.live

        def set_to(value: float) -> None:
            live.edit(live.level.with_setting(knob.name, value), knob.title.lower(), self.gui.stroke)

        level = live.level
        slider(
            self.gui, rect, knob, level.setting(knob.name), set_to, self.ask_number, level.describe(knob.name)
        )
