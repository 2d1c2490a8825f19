"""Vases break when they are entered, and are whole again for the next episode."""

from game.play.snapshot import Pane
from game.ui.views.maze.specials import FRAGILE
from game.worlds.env import Observation
from game.worlds.finite.maze.grid import Grid


def fragile(grid: Grid, names: tuple[str, ...], place: Observation) -> bool:
    inside = place[0] < grid.shape[0] and place[1] < grid.shape[1]  # a resize may have left it outside
    return inside and names[grid.kind[grid.number(place)]] == FRAGILE


class Breakages:
    def __init__(self) -> None:
        self._entered: set[Observation] = set()
        self._steps = 0

    def after(self, grid: Grid, names: tuple[str, ...], pane: Pane, pace: float) -> tuple[int, ...]:
        """The cells that are broken. Of an episode too quick to follow, only its trail is known."""
        if FRAGILE not in names:
            return ()
        steps = pane.actors[0].steps if pane.actors else 0
        if steps < self._steps or not (steps and pace):
            self._entered = set()
        self._steps = steps
        self._entered |= {actor.pose for actor in pane.actors}
        entered = self._entered.union(*(trail.cells for trail in pane.trails))
        return tuple(sorted(grid.number(place) for place in entered if fragile(grid, names, place)))
