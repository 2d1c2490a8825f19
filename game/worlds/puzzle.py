"""The `[puzzle]` table, which makes a puzzle of any level, and the `[answer]` table beside it."""

import math
from typing import Annotated, ClassVar, Literal

import msgspec

from agents.support.declare import Declaration
from agents.support.random_streams import MAX_SEED

MOST_MOVES = 1000
Choice = bool | int | float | str  # what a dial can be set to
_Words = Annotated[str, msgspec.Meta(max_length=500)]
_Count = Annotated[int, msgspec.Meta(ge=0, le=10**6)]
_Moves = Annotated[tuple[str, ...], msgspec.Meta(max_length=MOST_MOVES)]  # actions, by name
_Bounds = dict[str, tuple[float, float]]  # the least and the most of each variable


class Range(Declaration, frozen=True, kw_only=True, rename={"low": "from", "high": "to"}):
    low: float
    high: float
    step: float

    @property
    def stops(self) -> tuple[float, ...]:
        count = math.floor(round((self.high - self.low) / self.step, 9)) + 1
        return tuple(round(self.low + index * self.step, 12) for index in range(count))


class Par(Declaration, frozen=True, kw_only=True, omit_defaults=True):
    """A win that needs no more than one of these earns a medal for it."""

    tiles: _Count | None = None
    moves: _Count | None = None  # walked, taught or painted
    steps: Annotated[float, msgspec.Meta(ge=0, le=10**9)] | None = None  # of a successful walk, on average


class Puzzle(Declaration, frozen=True, kw_only=True, omit_defaults=True):
    """A place is a symbol of the map, or the name of a state."""

    words: ClassVar[tuple[str, ...]] = ("goal", "hints", "idea", "explanation", "names", "notes", "overlays")

    goal: _Words

    # What the player has:
    place: dict[str, _Count] = {}  # noqa: RUF012  (msgspec copies it)
    dials: tuple[str, ...] = ()
    stops: dict[str, Range | tuple[Choice, ...]] = {}  # noqa: RUF012
    play: Literal["walk", "paint", "teach"] | None = None
    moves: Annotated[int, msgspec.Meta(ge=1, le=MOST_MOVES)] = MOST_MOVES  # that `play` may use
    guess: Literal["move", "ending", "search"] | None = None

    # When an episode succeeds:
    reach: str | tuple[str | int, ...] | int = ""
    avoid: str | tuple[str | int, ...] | int = ""
    keep: _Bounds = {}  # noqa: RUF012
    finish: _Bounds = {}  # noqa: RUF012
    within: Annotated[int, msgspec.Meta(ge=1, le=10_000)] | None = None
    share: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.9

    # Who is judged. Without `steps`, it is the optimal policy.
    steps: Annotated[int, msgspec.Meta(ge=0, le=10**8)] | None = None
    seed: Annotated[int, msgspec.Meta(ge=0, le=MAX_SEED)] = 0
    runs: Annotated[int, msgspec.Meta(ge=1, le=100)] | None = None
    habit: _Moves = ()
    falls: Annotated[float, msgspec.Meta(ge=0, le=10**9)] | None = None
    fool: bool = False

    par: Par = Par()
    hints: tuple[_Words, ...] = ()
    idea: _Words = ""
    explanation: _Words = ""
    names: dict[str, _Words] = {}  # noqa: RUF012  (of places, dials and choices)
    notes: dict[str, _Words] = {}  # noqa: RUF012  (what a dial or one of its choices means)
    overlays: tuple[Literal["values", "policy", "q", "visits", "error"], ...] = ()


class Answer(Declaration, frozen=True, kw_only=True, omit_defaults=True):
    """What a player did that the rest of a level cannot hold."""

    moves: _Moves = ()
    arrows: dict[str, str] = {}  # noqa: RUF012  (an action for each of some states)
    guess: str = ""
    # These two only lead back from an answer to its puzzle. No verdict trusts them.
    placed: tuple[tuple[int, int], ...] = ()
    was: dict[str, Choice] = {}  # noqa: RUF012
