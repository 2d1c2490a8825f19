"""What a table and tiles have in common: `q[state, action]`, and a learning rate for each pair."""

from typing import Any, Protocol

from agents.support.arrays import Floats, Ints
from agents.support.jit import inline
from agents.support.schedule import LiveSettings
from agents.support.step import State
from agents.values.leaders import Leaders, NoLeaders
from agents.values.step_log import StepLog


class Values(Protocol):
    @property
    def weights(self) -> Floats: ...
    @property
    def visits(self) -> Ints: ...
    @property
    def actions(self) -> Any: ...
    @property
    def log(self) -> StepLog: ...
    @property
    def leaders(self) -> Leaders | NoLeaders: ...
    def __getitem__(self, pair: tuple[State, int], /) -> float: ...
    def __setitem__(self, pair: tuple[State, int], value: float, /) -> None: ...
    def feasible_count(self, state: State) -> int:
        """How many are feasible there."""

    def action_at(self, state: State, place: int) -> int:
        """One of those, by its place among them."""

    def add_to_row(self, row: int, action: int, change: float) -> None: ...
    def rows_of(self, state: State) -> Any:
        """The rows of `weights` that stand for a state."""

    def state_of(self, rows: Ints) -> State: ...
    def states_recur(self) -> bool:
        """Whether an episode can come back to the very same state."""

    def possible(self, value: float) -> float:
        """The nearest value that a state can have."""

    def stretch(self, before: tuple[float, float]) -> None: ...


@inline
def count_visit(q: Values, state: State, action: int) -> None:
    rows = q.rows_of(state)
    for index in range(len(rows)):
        q.visits.flat[rows[index] * len(q.actions) + action] += 1


@inline
def learning_rate(q: Values, settings: LiveSettings, state: State, action: int) -> float:
    """α, which by default falls as this pair gets visited."""
    rows, visits = q.rows_of(state), 0
    for index in range(len(rows)):
        visits += q.visits.flat[rows[index] * len(q.actions) + action]
    return rate_after(settings, visits / len(rows))


@inline
def rate_after(settings: LiveSettings, visits: float) -> float:
    return max(settings.alpha_floor, settings.alpha / (1.0 + settings.alpha_fade * visits))
