"""Which screen follows which. Scenes go through here, and so need not know each other."""

import secrets
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from agents.arrays import Floats
from game.files.demos.reader import Demo
from game.files.kept_agents import Place
from game.files.levels import Opened
from game.files.recovery import Draft
from game.play.demos.playback import Playback
from game.play.jobs import Job
from game.play.matches.fixture import exact_q, with_limit
from game.play.matches.race import GhostRace
from game.play.run import Run
from game.ui.desk import Desk
from game.ui.keys import Command, Key
from game.ui.scenes.demo_player import DemoPlayer
from game.ui.scenes.demos import Demos
from game.ui.scenes.dialogs import Wait
from game.ui.scenes.edit import Edit
from game.ui.scenes.home import Home
from game.ui.scenes.lobby import Lobby
from game.ui.scenes.scene import Scene
from game.ui.scenes.versus import Terms, Versus
from game.ui.scenes.watch import Watch
from game.ui.scenes.your_files import YourFiles
from game.worlds.level import Level
from game.worlds.world import Move

if TYPE_CHECKING:
    from game.ui.app import App


class Routes:
    def __init__(self, app: "App") -> None:
        self._app = app
        self._edit: Edit | None = None  # kept, so that the brush is still in hand after a look at Watch

    def home(self) -> None:
        self._app.open(Home(self._app))

    def show(self, scene: Scene) -> None:
        """Replace everything above the home screen."""
        left = self._app.scenes[:0:-1]
        self._app.open(scene)
        for old in left:
            self._app.close(old)

    def level(
        self,
        opened: Opened,
        run: Run | None = None,
        draft: Draft | None = None,
        saved: bool = True,
        afresh: bool = False,
    ) -> Desk:
        """Watch a level. One that was open before, even before a quit, carries on unless `afresh`."""
        known = None if run or draft or not saved else self._app.desks.of(opened)
        desk = known or Desk(opened, run or Run(opened.level), draft, saved)
        self.watch(desk)
        if not (known or afresh or desk.live.run.steps):
            self._app.resuming.carry_on(desk, Place(opened, draft.file if draft else None))
        if opened.notes:
            self._app.say(f"{opened.name}: {'; '.join(opened.notes)}")
        return desk

    def _bring_forward(self, desk: Desk) -> None:
        self._app.autosave.notice()
        self._app.desks.bring_forward(desk)

    def watch(self, desk: Desk) -> None:
        self._bring_forward(desk)
        self.show(Watch(self._app, desk))

    def edit(self, desk: Desk) -> None:
        if self._edit is None or self._edit.desk is not desk:
            self._edit = Edit(self._app, desk)
        if self._edit not in self._app.scenes:
            self._bring_forward(desk)
            self._app.say("")  # a long note about an import would cover the palette
            self.show(self._edit)

    def lobby(self, desk: Desk) -> None:
        self.show(Lobby(self._app, desk))

    def ghost(self, level: Level, moves: Sequence[Move], name: str) -> None:
        """Race one recorded episode."""
        raced = with_limit(level)

        def begin(exact: Floats) -> None:
            terms = Terms(lambda seed: GhostRace(raced, seed, name, moves, exact))
            self._app.open(Versus(self._app, terms.make(secrets.randbelow(2**31)), terms))

        self._app.open(Wait(self._app, "Getting ready", Job(lambda job: exact_q(raced, job.report)), begin))

    def demos(self, desk: Desk | None = None) -> None:
        self.show(Demos(self._app, desk))

    def player(self, demo: Demo, playback: Playback, name: str = "") -> None:
        """Over the screen that it was opened from."""
        if isinstance(self._app.scene, DemoPlayer):
            self._app.scene.close()
        self._app.open(DemoPlayer(self._app, demo, playback, name or demo.path.stem))

    def your_files(self) -> None:
        self._app.open(YourFiles(self._app))

    def tabs(self, desk: Desk) -> list[Command]:
        return [
            Command(Key.WATCH, partial(self.watch, desk), "Watch"),
            Command(Key.EDIT, partial(self.edit, desk), "Edit"),
            Command(Key.MATCH, partial(self.lobby, desk), "Versus"),
            Command(Key.DEMOS, partial(self.demos, desk), "Demos"),
        ]
