"""Which screen follows which. Scenes go through here, and so need not know each other."""

from functools import partial
from typing import TYPE_CHECKING

from game.files.levels import Opened
from game.files.recovery import Draft
from game.play.run import Run
from game.ui.desk import Desk
from game.ui.keys import Command, Key
from game.ui.scenes.home import Home
from game.ui.scenes.scene import Scene
from game.ui.scenes.watch import Watch

if TYPE_CHECKING:
    from game.ui.app import App


class Routes:
    def __init__(self, app: "App") -> None:
        self._app = app

    def home(self) -> None:
        self._app.open(Home(self._app))

    def show(self, scene: Scene) -> None:
        """Replace everything above the home screen."""
        left = self._app.scenes[:0:-1]
        self._app.open(scene)
        for old in left:
            self._app.close(old)

    def level(
        self, opened: Opened, run: Run | None = None, draft: Draft | None = None, saved: bool = True
    ) -> Desk:
        """Watch a level. One that was open before carries on where it was left."""
        desk = None if run or draft or not saved else self._app.desks.of(opened)
        desk = desk or Desk(opened, run or Run(opened.level), draft, saved)
        self.watch(desk)
        if opened.notes:
            self._app.say(f"{opened.name}: {'; '.join(opened.notes)}")
        return desk

    def watch(self, desk: Desk) -> None:
        self._app.desks.bring_forward(desk)
        self.show(Watch(self._app, desk))

    def tabs(self, desk: Desk) -> list[Command]:
        return [
            Command(Key.WATCH, partial(self.watch, desk), "Watch"),
        ]
