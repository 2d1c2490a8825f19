"""What a learning method is: an agent with `act` and `learn`, a way to build one, and its description."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol, TypeVar, get_type_hints

from agents.parts import Parts
from agents.support.schedule import LiveSettings, Tuning
from agents.support.step import Shape, State, Step

T = TypeVar("T")


class Agent(Protocol):
    """A NamedTuple of what it learns and remembers. Both methods are marked `@inline`, to be compiled."""

    def act(self, state: State, lane: int) -> int:
        """`lane` says which copy of the world is asking."""

    def learn(self, step: Step) -> None:
        """Also called for moves that a person chose, without `act`."""


@dataclass(frozen=True)
class Formula:
    """The names, for the screen, in: entry ← entry + α × (reward + γ × future − entry)."""

    future: str | None  # None where the target is the reward term alone
    entry: str = "Q(s, a)"
    reward: str = "r"
    note: str = ""  # what the names leave unsaid


def _always(answer: T) -> Callable[..., T]:
    """Unlike a lambda, it can be sent to the processes that run a student's agent."""
    return partial(_unchanged, answer)


def _unchanged(first: T, *_: object) -> T:
    return first


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    about: str  # one line
    build: Callable[[Parts], Agent]
    formula: Formula | None
    settings: type[LiveSettings] = LiveSettings
    fixed_settings: tuple[str, ...] = ()  # those of its own that are read only when an agent is built
    suggest: Callable[[Tuning], dict[str, float]] = _always({})  # its settings that have no default
    tune: Callable[[Tuning, Shape, Any], Tuning] = _unchanged
    objection: Callable[[Any], str | None] = _always(None)  # why it could not learn with these
    # Other settings that a slider or a switch takes along, so that there is no objection.
    goes_with: Callable[[Any, str, Any], dict[str, Any]] = _always({})
    needs_finite: str = ""  # why it cannot run on continuous states, if it cannot
    on_policy: bool = False  # it learns the value of what it does, exploration included
    stochastic: bool = False  # it acts by the softmax of preferences, and ε is not used
    predicts: bool = False  # it learns the values of the level's given policy, and improves nothing
    bonus: str = ""  # its setting, if it has one, for a reward that it adds by itself
    extra_updates: str = ""  # what its updates beyond the real step's are called
    replays: Callable[[Any], bool] = _always(False)
    skips_real_step: Callable[[Any], bool] = _always(False)
    waits: bool = False  # it learns from a step only later, as when the episode is over
    looks_ahead: bool = False
    imagined_paths: Callable[[Any], tuple[tuple[int, ...], ...]] = _always(())  # in its last step
    actor: Callable[[Any], tuple[float, bool]] | None = None  # its rate, and whether it has a baseline
    by_student: bool = False  # so nothing is known of its rule, or of which settings it reads

    @property
    def own_settings(self) -> dict[str, Any]:
        """Their declarations, by name. Methods may share some."""
        declared = get_type_hints(self.settings, include_extras=True)
        return {name: kind for name, kind in declared.items() if name not in LiveSettings.__annotations__}
