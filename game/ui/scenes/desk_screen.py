"""What the screens that work on an open level share."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from pygame import FRect

from agents.declare import Knob
from game.ui.desk import Desk
from game.ui.keys import Command, Key
from game.ui.overlays import toggled
from game.ui.panels.bars import overlay_chips, overlay_commands
from game.ui.scenes.screen import Screen
from game.ui.views.view import View
from game.ui.widgets.slider import slider

if TYPE_CHECKING:
    from game.ui.app import App


class DeskScreen(Screen):
    def __init__(self, app: "App", desk: Desk) -> None:
        super().__init__(app)
        self.desk, self.live = desk, desk.live

    @property
    def subtitle(self) -> str:
        return self.desk.title + " · unsaved" * self.desk.unsaved

    @property
    def view(self) -> View:
        return self.desk.stage.view(self.live.level)

    @property
    def busy(self) -> bool:
        return self.live.busy

    def tabs(self) -> list[Command]:
        return self.app.go.tabs(self.desk)

    def update(self, seconds: float, deadline: float) -> None:
        self.live.update(seconds, deadline)

    def shared_commands(self) -> list[Command]:
        """Keys that need no hint."""
        filing, desk = self.app.filing, self.desk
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
            Command(Key.SAVE_AS, partial(filing.save_level_as, desk)),
            Command(Key.COPY, partial(filing.copy, desk)),
        ]

    def chips(self) -> list[tuple[Key, str, bool, Callable[[], object]]]:
        return overlay_chips(self.view.overlays, self.live.overlays, self.toggle_overlay)

    def toggle_overlay(self, name: str) -> None:
        self.live.overlays = toggled(self.live.overlays, name)

    def change_speed(self, rungs: int) -> None:
        self.live.pacer.choose(self.live.rung + rungs)

    def forget(self) -> None:
        self.live.restart("forgetting")
        self.app.say(f"The agent starts again. {Key.UNDO.cap} brings back what it knew.", here=True)

    def travel(self, back: bool) -> None:
        label, verb = self.live.travel(back), "undo" if back else "redo"
        self.app.say(f"{'Undid' if back else 'Redid'}: {label}" if label else f"Nothing to {verb}")

    def world_slider(self, rect: FRect, knob: Knob) -> None:
        live = self.live

        def set_to(value: float) -> None:
            live.edit(live.level.with_setting(knob.name, value), knob.title.lower(), self.gui.stroke)

        level = live.level
        slider(
            self.gui, rect, knob, level.setting(knob.name), set_to, self.ask_number, level.describe(knob.name)
        )
