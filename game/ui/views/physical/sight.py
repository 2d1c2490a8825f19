"""What one frame of a physical world shows."""

from dataclasses import dataclass, field

from pygame import Vector2

from game.play.snapshot import Actor
from game.ui.theme import Colour, Theme, mix
from game.ui.views.physical.slices import Slice
from game.worlds.env import Pose


@dataclass(frozen=True)
class Figure:
    """One copy of the world."""

    pose: Pose
    colour: Colour
    opacity: float = 1.0
    fallen: float | None = None  # seconds since its episode ended badly
    actor: Actor | None = None  # None for ghosts and wrecks

    def tint(self, colour: Colour, theme: Theme) -> Colour:
        """As faint as the figure, against the panel. Far quicker than blending."""
        return mix(theme.panel, colour, self.opacity)


@dataclass(frozen=True)
class Sight:
    figures: list[Figure]  # from back to front
    lead: Pose  # the main actor's, or one at rest if there is none
    seconds: float = 0.0  # into its episode
    wind: Vector2 = field(default_factory=Vector2)
    drift: Vector2 = field(default_factory=Vector2)
    ground: Slice | None = None  # to be painted on the world itself
    keyed: bool = False  # whether some pane has a legend for that, so that all leave room for one
    hurried: bool = False  # steps go by too quickly to be watched one by one
    labelled: bool = True  # thumbnails have no words
