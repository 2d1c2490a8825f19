"""The gambler's problem (Sutton & Barto, 2nd ed., example 4.3)."""

from functools import cached_property
from typing import Annotated

import numpy as np

from agents.exact.mdp import MDP, mdp_of_columns
from agents.support.declare import number
from game.worlds.finite.numbered import NumberedWorld
from game.worlds.level import Level
from game.worlds.problem import Axis

GOAL = 100


class GamblerLevel(Level, frozen=True, kw_only=True, tag="gambler"):
    heads: Annotated[float, number("Heads", "the chance of winning a bet", 0, 1, 0.01)] = 0.4


class Gambler(NumberedWorld):
    """A state is the capital, and an action the stake. There is no stake of 0, which could never end."""

    level_type = GamblerLevel
    level: GamblerLevel
    actions = tuple(str(stake) for stake in range(1, GOAL // 2 + 1))
    action_title = "Stake"

    def __init__(self, level: GamblerLevel) -> None:
        self.level = level

    @cached_property
    def mdp(self) -> MDP:
        capital, action, won = np.indices((GOAL + 1, len(self.actions), 2))
        allowed = action + 1 <= np.minimum(capital, GOAL - capital)
        capital, action, won = capital[allowed], action[allowed], won[allowed]
        after = capital + np.where(won, action + 1, -(action + 1))
        chance = np.where(won, self.level.heads, 1 - self.level.heads)
        return mdp_of_columns(
            capital, action, after, chance, 1.0 * (after == GOAL), GOAL + 1, len(self.actions)
        )

    def state_name(self, state: int) -> str:
        return str(state)

    @cached_property
    def axes(self) -> tuple[Axis, ...]:
        return (Axis("capital", np.arange(GOAL + 1.0)),)
