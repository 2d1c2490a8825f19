"""Everything that is drawn. Live runs, matches, demos and videos all reach the screen as these."""

from typing import Literal

import msgspec

from agents.support.arrays import Floats
from agents.values.estimates import Estimates
from game.play.workings import Workings
from game.worlds.env import Move, Observation, Pose
from game.worlds.level import Level

Points = tuple[tuple[float, float], ...]
Role = Literal["agent", "partner", "human", "ghost"]  # a partner is the second agent of a split view
Winner = Literal[0, 1] | None  # a side of a match; None for a draw, or for no result yet
Feeling = Literal["calm", "curious", "delighted", "hurt", "greedy", "dizzy", "proud"]
SPLIT_ROLES: tuple[Role, Role] = ("agent", "partner")


class Part(msgspec.Struct, frozen=True, omit_defaults=True):
    """Demos store these by field name. A new field needs a default, and a renamed one keeps its `name`."""


class Actor(Part, frozen=True):
    name: str
    role: Role
    pose: Pose
    move: Move | None = None  # the one that led here
    serial: int = 0  # changes with each move, so that a view knows to animate it
    steps: int = 0  # in this episode
    score: float = 0.0
    estimate: Observation = ()  # what it is told, where that is not the truth
    feeling: Feeling | None = None  # in place of the one that its move would give it


def estimate_of(pose: Pose, told: Observation) -> Observation:
    return () if told == pose[: len(told)] else told


class Update(Part, frozen=True):
    """entry ← entry + α × (reward + γ × future − entry), as reported by the rule that did it."""

    entry_name: str
    reward_name: str
    future_name: str | None
    before: float
    alpha: float
    reward: float
    gamma: float
    future: float
    after: float
    note: str = ""  # what the names leave unsaid


class StepDetail(Part, frozen=True):
    """The inside of one watched step."""

    explored: bool | None  # None where the choice was a person's, or the method has no ε
    update: Update | None
    rows: tuple[int, ...] = ()  # every table row that it changed
    extra: str = ""  # such as "16 replayed"
    paths: tuple[tuple[int, ...], ...] = ()  # the rows along each simulated path
    replayed_pair: tuple[int, int] | None = None  # the update's row and action, if not the real step's
    change: tuple[float, float] | None = None  # Q(s, a) before and after, from a rule with no formula


class Trail(Part, frozen=True):
    """A finished path."""

    role: Role
    cells: tuple[Observation, ...]
    mistakes: tuple[tuple[Observation, int, float], ...] = ()  # (cell, action, expected cost)

    def costs(self) -> dict[tuple[Observation, int], float]:
        """Of each mistake, over all the times that it was made."""
        costs: dict[tuple[Observation, int], float] = {}
        for cell, action, cost in self.mistakes:
            costs[cell, action] = costs.get((cell, action), 0) + cost
        return costs


class Pane(Part, frozen=True):
    """One board."""

    title: str = ""
    actors: tuple[Actor, ...] = ()
    estimates: Estimates | None = msgspec.field(default=None, name="beliefs")
    ghosts: tuple[Pose, ...] = ()
    step_detail: StepDetail | None = msgspec.field(default=None, name="lit")
    buffer: tuple[int, int] | None = None  # transitions held, and room, while replay is on
    trails: tuple[Trail, ...] = ()
    revealed: tuple[Observation, ...] | None = None  # if given, all other cells are hidden
    old_q: bool = False  # its Q is the one that chose the policy being evaluated, and is older than its V


class Series(Part, frozen=True):
    label: str
    points: Points  # (episode, return)
    role: Role = "agent"  # whose colour it takes
    greedy: bool = False
    before_edit: bool = False


class Chart(Part, frozen=True):
    title: str
    series: tuple[Series, ...]
    best: float | None = None
    unit: str = "episodes"
    bound: bool = False  # no return can pass `best`, but it may be that none can reach it


class Counters(Part, frozen=True):
    steps: int = 0
    episodes: int = 0
    epsilon: float = 0.0
    optimal_moves: float | None = None  # share of cells whose greedy move is optimal
    error: float | None = None  # RMS, of the values learned for a given policy
    sweeps: int | None = None  # while a planner is on show
    partner_episodes: int | None = None  # in a split view, where both take the same number of steps

    @property
    def each_episodes(self) -> tuple[int, ...]:
        return (self.episodes,) if self.partner_episodes is None else (self.episodes, self.partner_episodes)


class Row(Part, frozen=True):
    label: str
    cells: tuple[str, str]  # one for each side of a match
    winner: Winner = None


class Table(Part, frozen=True):
    title: str
    rows: tuple[Row, ...]
    first: Literal[0, 1] = 0  # the side whose column is on the left


class Scoreboard(Part, frozen=True):
    title: str
    names: tuple[str, str]
    roles: tuple[Role, Role]
    wins: tuple[int, int]
    note: str = ""
    banner: str = ""  # a countdown or a result, over the boards
    detail: tuple[str, ...] = ()
    serial: int = 0  # differs from one match to the next
    rounds: int = 0
    winners: tuple[Winner, ...] = ()  # of each round so far
    winner: Winner = None  # of the round or the match that has just ended
    between_rounds: bool = False  # or after the last
    final: bool = False  # the match is over
    banner_age: float = 0.0  # seconds
    meter: tuple[str, float] | None = None  # a label and a share
    tables: tuple[Table, ...] = ()


class Snapshot(Part, frozen=True):
    level: Level
    panes: tuple[Pane, ...]
    overlays: tuple[str, ...] = ()
    exact: Floats | None = (
        None  # Q*, once it is known; under a given policy, its V on the actions that it takes
    )
    counters: Counters | None = None
    chart: Chart | None = None
    scoreboard: Scoreboard | None = None
    pace: float = 0.0  # seconds that a move takes on screen; 0 if moves are too quick to follow
    moves: tuple[Move, ...] = ()  # those shown since the last snapshot
    digits: int = 5  # how many of its tables' digits are worth showing
    steered: bool = False  # a person has the wheel
    plain: bool = False  # for a newcomer: colours and arrows, but no values, legends or symbols
    workings: Workings | None = None  # of the first agent's last step, if it was watched. No demo keeps them
