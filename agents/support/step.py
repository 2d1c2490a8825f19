"""What passes between a world and an agent."""

from dataclasses import dataclass
from typing import Any, NamedTuple

State = Any  # a finite world's number for it, or an array of the tiles that cover it


@dataclass(frozen=True)
class Shape:
    """The size of what there is to learn."""

    rows: int  # states, or tiles
    actions: int
    tiled: bool = False  # neighbouring states then share what is learned
    width: int = 1  # rows to a state
    lanes: int = 1  # copies of the world that train at once
    uniform: bool = False  # whatever the level, each state has all of a few actions, and as many outcomes


class Step(NamedTuple):
    """One transition. Only `terminated` ends the future; `truncated` just means that time ran out."""

    state: State
    action: int
    reward: float
    next_state: State
    terminated: bool
    truncated: bool
    lane: int  # which copy of the world it happened in
