"""What stepping a physical world needs of it."""

from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from agents.support.arrays import Floats, Ints
from agents.support.jit import kernel
from agents.support.step import Shape
from game.worlds.level import Level
from game.worlds.physical.copies import Chance, Copies
from game.worlds.physical.tiles import Tiling

if TYPE_CHECKING:
    from pymunk import Space


class Physics(Protocol):
    """`Physical` says what each of these means."""

    actions: tuple[str, ...]
    step_seconds: float
    variables: ClassVar[tuple[str, ...]]
    pose_type: ClassVar[Any]
    lanes: ClassVar[int]
    wide_limit: ClassVar[int]
    torques: ClassVar[bool]
    push_bodies: ClassVar[kernel[[Any, Copies, Floats, float, float], None]]
    read_bodies: ClassVar[kernel[[Any, Copies, Floats], None]]

    @property
    def level(self) -> Level: ...
    @property
    def shape(self) -> Shape: ...
    @property
    def chance(self) -> Chance: ...
    @property
    def tiling(self) -> Tiling: ...
    @property
    def full_storm(self) -> float: ...
    @property
    def episode_limit(self) -> int: ...
    def build(self, space: "Space") -> None: ...
    def encode(self, observations: Floats) -> Ints: ...
    def shove(self, pose: Floats, horizontal: float, vertical: float) -> None: ...
