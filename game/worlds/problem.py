"""What a world with a finite MDP offers to training, the solver, planning and the coach."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from agents.exact.mdp import MDP
from agents.support.arrays import Bools, Floats, Ints, row_max
from agents.support.jit import inline
from agents.support.random_streams import Stream, below, uniform
from agents.values.estimates import Estimates
from game.worlds.env import Move, Observation, Pose
from game.worlds.listing import Listing

T = TypeVar("T")


class Sampler(Protocol):
    """A NamedTuple with this method, marked `@inline`. An MDP is one."""

    def draw(self, state: int, action: int, rng: Stream) -> int:
        """One of the action's outcomes."""


class Axis(NamedTuple):
    """One of the few numbers that make up a state."""

    title: str
    values: Floats  # for each state; NaN for one that has none
    words: tuple[tuple[float, str], ...] = ()  # for values that are better not shown as numbers

    def label(self, value: float) -> str:
        return dict(self.words).get(value, f"{value:.10g}")

    def heading(self, value: float) -> str:
        return dict(self.words).get(value, f"{self.title} {value:.10g}")


@inline
def pick_start(starts: Ints, thresholds: Floats, rng: Stream) -> int:
    """With one draw: evenly, unless there are running totals of chances."""
    if not len(thresholds):
        return starts[below(rng, len(starts))]
    drawn, low, high = uniform(rng), 0, len(starts) - 1
    while low < high:  # np.searchsorted would add to the compile time of every method
        middle = (low + high) // 2
        low, high = (middle + 1, high) if thresholds[middle] <= drawn else (low, middle)
    return starts[low]


class Problem(ABC):
    """States are known by their numbers in the MDP."""

    actions: tuple[str, ...]  # the columns of a table; `action_name` says what one means in a state
    action_title = "Action"  # for an axis

    @property
    @abstractmethod
    def mdp(self) -> MDP: ...

    @property
    def sampler(self) -> Sampler:
        """A world may have a quicker one of its own."""
        return self.mdp

    @property
    @abstractmethod
    def starts(self) -> Ints:
        """Where episodes begin."""

    @property
    def start_chances(self) -> Floats | None:
        """Of each of the starts, or None if they are even."""
        return None

    @cached_property
    def start_thresholds(self) -> Floats:
        """For `pick_start`."""
        return np.empty(0) if self.start_chances is None else self.start_chances.cumsum()

    def draw_start(self, rng: Stream) -> int:
        return int(pick_start(self.starts, self.start_thresholds, rng))

    def state_name(self, state: int) -> str:
        return ",".join(map(str, self.observation_of(state)))

    @cached_property
    def state_numbers(self) -> dict[str, int]:
        """By name."""
        return {self.state_name(state): state for state in range(self.mdp.states)}

    def action_name(self, state: int, action: int) -> str:
        return self.actions[action]

    def feasible_actions(self, state: int) -> list[int]:
        return np.flatnonzero(self.mdp.layout.size[state]).tolist()

    @property
    def axes(self) -> tuple[Axis, ...]:
        """If its states are a few numbers, those."""
        return ()

    @property
    def practice_starts(self) -> Ints:
        """Where random starts land."""
        return np.flatnonzero(self.standing)

    @property
    def standing(self) -> Bools:
        """The states that an agent can act in."""
        return row_max(self.mdp.feasible)

    def prepare_edits(self) -> None:  # noqa: B027
        """For a thread to call: do ahead whatever would make an edit outlast a frame."""

    def exists(self, state: int) -> bool:
        """Whether an agent may at least be shown there, as at the end of an episode."""
        return True

    @property
    def aims_at_goals(self) -> bool:
        """Whether reaching one is the task. In just any MDP, a reward need not be meant to be collected."""
        return True

    def goal_outcomes(self) -> Bools:
        """Those that the task is about reaching."""
        return (self.mdp.reward > 0) & (self.mdp.chances(self.mdp.feasible) > 0)

    @abstractmethod
    def state_of(self, observation: Observation) -> int: ...

    @abstractmethod
    def observation_of(self, state: int) -> Observation: ...

    def place_of(self, state: int) -> str:
        """What a puzzle calls it: a state's name, or the symbol of a cell."""
        return self.state_name(state)

    def places_in(self, text: str) -> tuple[str, ...]:
        """The places that one piece of text names."""
        return (text,) if text else ()

    def states_at(self, place: str) -> Bools:
        return np.arange(self.mdp.states) == self.state_numbers.get(place, -1)

    @property
    def entered(self) -> Ints:
        """The state that each outcome enters, or −1 if it enters none."""
        return self.mdp.next_state

    def can_act_at(self, observation: Observation) -> bool:
        """Even for one that is left over from a larger version of the world."""
        state = self.state_of(observation)
        return (
            0 <= state < self.mdp.states
            and self.observation_of(state) == observation
            and self.standing[state]
        )

    def first_pose(self, state: int) -> Pose:
        """For an agent that is found in a state, with no step on show that led there."""
        return self.observation_of(state)

    def pose_after(self, pose: Pose, action: int, outcome: int) -> Pose:
        """A world adds here whatever its view needs that the state leaves out."""
        return self.first_pose(int(self.mdp.next_state[outcome]))

    def went(self, action: int, outcome: int) -> int:
        """What happened when the action was tried, as `Move.went` gives it."""
        return action

    def move(self, state: int, action: int, outcome: int, out_of_time: bool, actor: str = "agent") -> Move:
        mdp, seen = self.mdp, self.observation_of
        ended, reward, landing = (
            bool(mdp.ended[outcome]),
            float(mdp.reward[outcome]),
            int(mdp.next_state[outcome]),
        )
        went = self.went(action, outcome)
        return Move(seen(state), action, reward, seen(landing), ended, out_of_time and not ended, went, actor)

    def move_mark(self, move: Move) -> str:
        """As short as can be printed in a list of moves."""
        return self.action_name(self.state_of(move.state), move.action)

    def touched(self, move: Move) -> tuple[Observation, ...]:
        """The states that a move makes known to somebody who cannot see."""
        return (move.next_state,)

    @property
    def odds(self) -> str:
        """What a player needs to know of chances and costs, if the view does not show them."""
        return ""

    @property
    def is_grid(self) -> bool:
        """Whether its states are cells, which `laid_out` arranges. Any others are listed by name."""
        return len(self.observation_of(0)) == 2

    def laid_out(self, entries: list[T], vacant: Callable[[str], T]) -> list[list[T]]:
        """An entry for each state, in rows as they lie. Where nobody can stand, `vacant` gets the symbol."""
        raise NotImplementedError("a grid has this")

    def listing(self, estimates: Estimates) -> Listing:
        state, action = np.nonzero(self.mdp.feasible)

        def names(entries: Ints) -> list[str]:
            return list(map(self.action_name, state[entries].tolist(), action[entries].tolist()))

        q, best = estimates.q[state, action], estimates.greedy()[state, action]
        known = estimates.known() | ~self.standing
        return Listing(estimates.values(), known, state, q, best, names, estimates.stochastic)

    def ragged_optimum(self, gamma: float) -> Listing | None:
        """If a table of states × actions would be nearly all empty: the optimum, found without one."""
        return None

    @property
    def action_marks(self) -> tuple[str, ...]:
        """As short as can be printed in a grid."""
        return self.actions
