"""Lays out a snapshot's boards."""

from pygame import FRect

from game.play.snapshot import Snapshot
from game.ui.gui import Gui
from game.ui.layout import columns, rows
from game.ui.views.catalogue import view_of
from game.ui.views.picker import Choose
from game.ui.views.view import Hands, View
from game.worlds.level import Level


class Stage:
    """Keeps a view for each pane, so that cameras and animations last from frame to frame."""

    def __init__(self) -> None:
        self._world = ""
        self._views: list[View] = []

    def view(self, level: Level, pane: int = 0) -> View:
        if level.world != self._world:
            self._world, self._views = level.world, []
        while len(self._views) <= pane:
            leader = self._views[0] if self._views else None
            self._views.append(view_of(level.world)(f"board {len(self._views)}", leader))
        return self._views[pane]

    def draw(
        self,
        gui: Gui,
        rect: FRect,
        snapshot: Snapshot,
        hands: Hands | None = None,
        choose: Choose | None = None,
    ) -> None:
        """`choose` goes to the person's pane, or else to the first."""
        count, aspect = len(snapshot.panes), self.view(snapshot.level).aspect(snapshot.level)
        if not count:
            return
        if (
            snapshot.scoreboard and self.view(snapshot.level).arena
        ):  # a tall pole matters more than a long track
            aspect = min(aspect, 1.0)
        # Whichever way leaves each board larger.
        places = max(
            columns(rect, count), rows(rect, count), key=lambda cut: min(cut[0].w / aspect, cut[0].h)
        )
        human = [any(actor.role == "human" for actor in pane.actors) for pane in snapshot.panes]
        theirs = human.index(True) if any(human) else 0
        for index, (pane, place) in enumerate(zip(snapshot.panes, places, strict=True)):
            view = self.view(snapshot.level, index)
            view.choose = choose if index == theirs else None
            view.draw(gui, place, snapshot, pane, hands)
