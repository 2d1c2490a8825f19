"""A flat cut through what an agent believes: two state variables vary, and the rest are held."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, product

import numpy as np
import pygame
from pygame import Surface

from agents.support.arrays import Array, Bools, Floats, row_sum
from agents.values.estimates import Estimates, softmax
from game.play.snapshot import Snapshot
from game.ui import sprites
from game.ui.colour_maps import VALUES, VISITS, Scale, finite_range
from game.ui.gui import Gui
from game.ui.overlays import fill_of
from game.ui.theme import BLUR_SECONDS, Colour, Theme
from game.worlds.env import Observation
from game.worlds.physical.world import Physical

Axes = tuple[int, int]  # the variable across, and the one up


@dataclass(frozen=True, eq=False)
class Slice:
    """Samples are numbered row by row from the top left. The last is the state that the cut goes through."""

    axes: Axes
    side: int  # samples along each axis, from one end of its range to the other
    states: Floats
    actions: tuple[str, ...]
    estimates: Estimates  # a row for each sample
    overlays: tuple[str, ...]
    theme: Theme
    guesses: bool = False  # whether to show the initial Q where it has never been
    least_span: float = 0.1  # of its legend
    _pictures: dict[tuple[int, int], Surface] = field(default_factory=dict)

    @cached_property
    def known(self) -> Bools:
        return self.estimates.known()

    @cached_property
    def valued(self) -> Bools:
        return self.known | (self.guesses and fill_of(self.overlays) != "visits")

    @cached_property
    def numbers(self) -> Floats:
        """What the colours stand for."""
        visits = fill_of(self.overlays) == "visits"
        return row_sum(self.estimates.tries()).astype(float) if visits else self.estimates.values()

    @cached_property
    def scale(self) -> Scale | None:
        fill, (low, high) = fill_of(self.overlays), finite_range(self.numbers[self.valued])
        if fill == "visits":
            return Scale(VISITS, 0, max(high, 1), "Visits", logarithmic=True)
        if not (fill and self.valued.any()):
            return None
        faint = self.numbers[self.valued & ~self.known]
        return Scale(
            VALUES,
            *_round_ends(low, high, self.least_span),
            "V(s)",
            guesses=finite_range(faint) if len(faint) else None,
        )

    @cached_property
    def colours(self) -> Array:
        """uint8 (samples, 3)."""
        blank = np.full((len(self.known), 3), self.theme.raised, np.uint8)
        if self.scale is None:
            return blank
        colours, shades = self.scale.colours, self.scale.shades(self.numbers)
        if self.valued.all():
            blank = np.array(colours.faint(self.theme.floor), np.uint8)[shades]
        return np.where(self.known[:, None], colours.rgb[shades], blank)

    @cached_property
    def inks(self) -> list[Colour]:
        """For marks on each sample's colour."""
        if self.scale is None:
            return [self.theme.text] * len(self.known)
        pairs = zip(self.scale.shades(self.numbers).tolist(), self.known.tolist(), strict=True)
        return [self.scale.colours.ink(shade) if known else self.theme.text for shade, known in pairs]

    @cached_property
    def best(self) -> list[tuple[str, ...]]:
        """Each sample's greedy actions, or none where it has never been or the policy is not shown."""
        shown = self.estimates.greedy() & self.valued[:, None] & ("policy" in self.overlays)
        return [tuple(compress(self.actions, row)) for row in shown.tolist()]

    def action_values(self, sample: int) -> Floats:
        """Each action's Q, or its probability."""
        q = self.estimates.q[sample]
        return softmax(q) if self.estimates.stochastic else q

    def arrows(self) -> Iterator[tuple[float, float, tuple[str, ...], Colour]]:
        """The policy at every other sample: x and y from −1 to 1, the best actions, and an ink."""
        half = (self.side - 1) / 2
        for row, column in product(range(1, self.side, 2), repeat=2):
            sample = row * self.side + column
            yield column / half - 1, 1 - row / half, self.best[sample], self.inks[sample]

    def picture(self, size: tuple[int, int]) -> Surface:
        """The colours, blended smoothly."""
        if size in self._pictures:
            return self._pictures[size]
        small = Surface((self.side, self.side), depth=32)
        pygame.surfarray.blit_array(small, self.colours[:-1].reshape(self.side, self.side, 3).swapaxes(0, 1))
        return self._pictures.setdefault(size, sprites.stretched(small, size, blended=True))


def _round_ends(low: float, high: float, least_span: float) -> tuple[float, float]:
    """A little wider, so that the legend does not flicker as the cut moves."""
    step = 10.0 ** math.floor(math.log10(min(max(high - low, least_span), 1e300))) / 5
    return math.floor(low / step) * step, math.ceil(high / step) * step


def cut(world: Physical, state: Observation, axes: Axes, side: int) -> Floats:
    """The states of a slice's samples."""
    states = np.tile(np.array(state, float), (side * side + 1, 1))
    (across, up), ranges = axes, world.ranges
    states[:-1, across] = np.tile(np.linspace(*ranges[across], side), side)
    states[:-1, up] = np.repeat(np.linspace(*ranges[up], side)[::-1], side)
    return states


class Slicer:
    """Keeps a slice fresh, but no fresher than the eye can tell."""

    def __init__(self, side: int) -> None:
        self._side = side
        self._slice: Slice | None = None
        self._setting: object = None
        self._content: object = None
        self._made = 0.0

    def slice(
        self,
        gui: Gui,
        snapshot: Snapshot,
        world: Physical,
        estimates: Estimates,
        state: Observation,
        axes: Axes,
    ) -> Slice:
        theme = gui.canvas.theme
        # A live run's table changes in place, so only its sum can tell.
        setting, content = (
            (axes, snapshot.overlays, theme, world.actions),
            (world, state, float(estimates.q.sum())),
        )
        if self._slice and setting == self._setting:
            if content == self._content:
                return self._slice
            if not gui.still and 0 <= gui.now - self._made < BLUR_SECONDS:
                gui.animating = True
                return self._slice
        states, guesses = cut(world, state, axes, self._side), bool(snapshot.level.agent.initial_q)
        sampled, least_span = estimates.at(world.encode(states)), world.tuning.reward_size / 100
        self._slice = Slice(
            axes, self._side, states, world.actions, sampled, snapshot.overlays, theme, guesses, least_span
        )
        self._setting, self._content, self._made = setting, content, gui.now
        return self._slice
