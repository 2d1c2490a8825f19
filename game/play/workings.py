"""The numbers behind one watched step that its formula leaves out. Slides store these by field name."""

from typing import Annotated

import msgspec

from game.worlds.env import Move

Count = Annotated[int, msgspec.Meta(ge=0, le=2**60)]
LATEST_MOVES, LISTED_TRANSITIONS, MOST_PATHS, LONGEST_PATH = 12, 24, 64, 32


class Episode(msgspec.Struct, frozen=True):
    """The one under way, or just ended. Moves that were too fast to watch count only in its totals."""

    steps: Count
    discounted: float
    moves: Annotated[tuple[Move, ...], msgspec.Meta(min_length=1, max_length=LATEST_MOVES)]
    discounts: tuple[float, ...]  # γᵗ, for each of those

    @property
    def over(self) -> bool:
        return self.moves[-1].terminated or self.moves[-1].truncated


class Remembered(msgspec.Struct, frozen=True):
    place: Count  # in the buffer, from its oldest
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    drawn: Count  # how many times, for this step's minibatch


class Minibatch(msgspec.Struct, frozen=True):
    size: Count
    held: Count
    # Those drawn first, in the order of drawing, and then the newest.
    listed: Annotated[tuple[Remembered, ...], msgspec.Meta(max_length=2 * LISTED_TRANSITIONS)]


class Path(msgspec.Struct, frozen=True):
    """An imagined one."""

    action: int  # its first
    end: int  # its last state
    rewards: Annotated[tuple[float, ...], msgspec.Meta(min_length=1, max_length=LONGEST_PATH)]
    future: float  # what its end was taken to be worth


class ActorStep(msgspec.Struct, frozen=True):
    """preference ← preference + rate × advantage × (1 − chance), for the action that was taken."""

    rate: float
    baseline: bool  # without it, the advantage is the target itself
    before: float
    after: float
    chance: float
    chance_after: float


class Workings(msgspec.Struct, frozen=True, omit_defaults=True):
    gamma: float
    episode: Episode
    minibatch: Minibatch | None = None
    paths: Annotated[tuple[Path, ...], msgspec.Meta(max_length=MOST_PATHS)] = ()
    actor: ActorStep | None = None
