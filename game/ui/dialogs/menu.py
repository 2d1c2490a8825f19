"""The game's settings, and by mouse the commands that otherwise have only a key."""

from collections.abc import Sequence
from functools import partial

from pygame import FRect

from agents.support.declare import knobs
from game.files.preferences import Preferences
from game.ui.dialogs.basic import Dialog, Option, option_row
from game.ui.dialogs.your_files import YourFiles
from game.ui.keys import Command, Key
from game.ui.layout import columns, inset, take_top
from game.ui.shell import Shell
from game.ui.widgets.buttons import button, cycler, switch
from game.ui.widgets.scroll import scrolling

_ROW = 34
_ALSO_LISTED = ("SCREENSHOT", "HELP", "RECORD", "PANELS")


class Menu(Dialog):
    width = 640

    def __init__(self, shell: Shell, commands: Sequence[Command]) -> None:
        super().__init__(shell, "Menu")
        usable = {command.key: command for command in reversed(commands) if command.action}
        self._listed = [
            usable[key] for key in Key if key in usable and (key.group == "Files" or key.name in _ALSO_LISTED)
        ]
        self.gui.focus = "Light theme"

    def commands(self) -> list[Command]:
        return [*super().commands(), Command(Key.MENU, self.close)]

    def height(self, width: float) -> float:
        return _ROW * max(len(self._listed), 6) + 2

    def body(self, rect: FRect) -> None:
        gui, shell, now = self.gui, self.shell, self.shell.preferences
        left, right = columns(rect, 2, 28)
        left = inset(left, 4, 0)
        tip = "For a washed-out projector"
        switch(gui, take_top(left, _ROW), "Light theme", now.theme == "light", self._set_theme, tip)
        switch(gui, take_top(left, _ROW), "Sound", now.sound, lambda on: shell.prefer(sound=on))
        switch(
            gui,
            take_top(left, _ROW),
            "Full screen",
            shell.window.full_screen,
            lambda _: shell.window.toggle_full_screen(),
        )
        # Not a slider, which would move under the mouse as it resized everything.
        knob = knobs(Preferences)["ui_scale"]
        sizes = sorted({knob.low, 0.85, 1.0, 1.1, knob.high, now.ui_scale})
        names = [f"{size:.0%}" for size in sizes]
        cycler(
            gui,
            take_top(left, _ROW),
            knob.title,
            names,
            sizes.index(now.ui_scale),
            lambda i: shell.prefer(ui_scale=sizes[i]),
        )
        take_top(left, 12)
        button(
            gui,
            take_top(left, _ROW),
            "Your files…",
            partial(self.finish, lambda: shell.open(YourFiles(shell))),
        )
        with scrolling(gui, "commands", right) as rest:
            for command in self._listed:
                option = Option(command.key.does, command.action, note=command.key.cap)
                option_row(
                    gui, take_top(rest, _ROW), command.key.name, option, partial(self.finish, command.action)
                )

    def _set_theme(self, light: bool) -> None:
        self.shell.prefer(theme="light" if light else "dark")
