"""What a slide holds. Fields are stored by name: one may be added, with a default, but not renamed."""

from dataclasses import dataclass
from typing import Annotated

import msgspec

from agents.support.arrays import Array
from game.play.demos.bounds import LARGEST
from game.play.snapshot import Pane, Part, Points
from game.play.training.checkpoint import Checkpoint
from game.play.training.curve import Bins
from game.play.workings import Count, Workings
from game.worlds.env import Observation
from game.worlds.level import Notation, Overlay, Plan

Number = Annotated[float, msgspec.Meta(ge=-LARGEST, le=LARGEST)]
Coordinate = Annotated[float, msgspec.Meta(ge=0, le=1e6)]
Shift = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
Size = Annotated[float, msgspec.Meta(ge=0)]
Words = Annotated[str, msgspec.Meta(max_length=1000)]


class Arrangement(Part, frozen=True):
    """What the search for a diagram's layout found."""

    shrink: Annotated[float, msgspec.Meta(ge=0.01, le=100)]  # its zoom, as a share of the first that is tried
    shifts: tuple[tuple[Shift, Shift], ...]  # of each action


class Viewpoint(Part, frozen=True):
    """How a view is set. Each uses the fields that mean something to it."""

    zoom: Annotated[float, msgspec.Meta(ge=0.5, le=1e6)] = 1.0
    centre: tuple[Coordinate, Coordinate] = (0.0, 0.0)
    chosen: Observation | None = None
    board: Words = ""  # where the view has several
    search: Words = ""
    first_row: Count = 0
    axes: tuple[Count, Count] | None = None
    arrangement: Arrangement | None = None


class Look(Part, frozen=True):
    """What the screen keeps, and the learning knows nothing of."""

    viewpoint: Viewpoint = Viewpoint()
    panels_hidden: bool = False
    page: Words = ""
    notation: Notation | None = None
    blended: bool = False
    rewards_shown: bool = False


class Progress(Part, frozen=True):
    """Of one agent, beyond what a saved agent keeps."""

    pane: Pane  # without its estimates
    discounted: Number  # so far in its episode
    counted: bool  # that episode belongs on the curve
    curve: Bins
    curve_before_edit: Bins | None
    greedy_curve: Points


class Planner(Part, frozen=True):
    plan: Plan
    sweeps: Count
    change: Size
    relative_change: Size
    improvements: Count
    since_improvement: Count
    stable: bool
    note: Words
    start_values: tuple[Number, ...]  # after each sweep


class Speed(Part, frozen=True):
    paused: bool
    chosen: Annotated[float, msgspec.Meta(gt=0.01)] | None  # None is automatic
    ramp_ticks: Number
    ramp_left: Number
    ramp_seconds: Annotated[float, msgspec.Meta(ge=0, le=LARGEST)]


class Evaluated(Part, frozen=True):
    """The latest evaluation."""

    current: bool
    returns: Annotated[tuple[float, ...], msgspec.Meta(min_length=1)]
    optimal_moves: Annotated[float, msgspec.Meta(ge=0, le=1)] | None
    advice: Words | None


class Screen(Part, frozen=True):
    progress: Annotated[tuple[Progress, ...], msgspec.Meta(min_length=1, max_length=2)]
    overlays: Annotated[tuple[Overlay, ...], msgspec.Meta(max_length=8)]
    speed: Speed
    look: Look
    planner: Planner | None = None
    evaluation: Evaluated | None = None
    workings: Workings | None = None


@dataclass(frozen=True)
class Slide:
    agents: list[Checkpoint]  # two, in a split view of two agents
    screen: Screen
    tables: dict[str, Array]  # a planner's, and each agent's replay buffer
