"""What the game needs to know about a learning method."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from agents.arrays import Array, Ints
from agents.replay import StillTrue
from agents.schedule import Tuning
from agents.settings import Settings
from agents.table import Shape, State, Step, Table


class Agent(Protocol):
    """A NamedTuple of arrays with these two methods. The greedy policy is whatever `table.q` ranks first.

    The game looks after its other fields by what they are: a `Table` named `critic` gives the value map,
    a `Memory` is revised after an edit, and whatever is `Kept` goes into saved agents. A bare array
    is scratch space.
    """

    @property
    def table(self) -> Table: ...
    def act(self, state: State, lane: int) -> int: ...
    def learn(self, step: Step) -> None: ...
    def _asdict(self) -> dict[str, Any]: ...


@runtime_checkable
class Memory(Protocol):
    def revise(self, still_true: StillTrue, rows: Ints | None = None) -> None:
        """Drop what is no longer true. If `rows` are given, only states among them need checking."""


@runtime_checkable
class Kept(Protocol):
    def saved(self) -> dict[str, Array]: ...
    def restore(self, arrays: dict[str, Array]) -> None:
        """Take arrays of the shapes and types that `saved` gives. Raises InputError if they are unsafe."""


@runtime_checkable
class Episodic(Protocol):
    """Holds the episode under way, so learning from another episode needs a blank one."""

    def blank(self) -> "Episodic": ...


@runtime_checkable
class Imagining(Protocol):
    def paths(self) -> tuple[tuple[int, ...], ...]:
        """The rows along each path that it simulated in the last step."""


@dataclass(frozen=True)
class Plan:
    """What an agent is built from."""

    table: Table
    shape: Shape
    settings: Settings
    tuning: Tuning
    seed: int


@dataclass(frozen=True)
class Formula:
    """The names in: entry ← entry + α × (reward + γ × future − entry)."""

    future: str | None  # None where the target is the reward term alone
    entry: str = "Q(s, a)"
    reward: str = "r"


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    about: str  # one line
    build: Callable[[Plan], Agent]
    formula: Formula | None
    settings: tuple[str, ...] = ()  # those that only some methods read
    extra_updates: str = ""  # what its updates beyond the first of a step are called
    needs_cells: str = ""  # why it cannot run on continuous states, if it cannot
    on_policy: bool = False  # it learns the value of what it does, exploration included
    stochastic: bool = False  # `table.q` holds softmax preferences, and ε is not used
    compiled: bool = True
    tune: Callable[[Tuning, Shape, Settings], Tuning] = lambda tuning, shape, settings: tuning
