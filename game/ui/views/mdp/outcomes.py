"""An action's outcomes as arrows: one for each state that it can lead to."""

import math
from functools import lru_cache
from typing import NamedTuple

from agents.exact.mdp import MDP
from game.ui.numbers import plain, reward_label

_MOST_LINES = 2


class Line(NamedTuple):
    """Of an arrow's label. A chance of 1 and a reward of 0 go without saying."""

    chance: str
    reward: str

    @property
    def text(self) -> str:
        return ", ".join(filter(None, self))


class Arrow(NamedTuple):
    next_state: int
    chance: float
    lines: tuple[Line, ...]
    rewards: tuple[float, ...]


@lru_cache(maxsize=256)
def chance_text(chance: float) -> str:
    return (
        plain(float(f"{chance:.{2 if chance < 0.99 else 5}g}"))
        if round(chance, 3) != chance
        else plain(chance)
    )


def _reward_text(reward: float) -> str:
    return reward_label(
        float(f"{reward:.{2 if abs(reward) < 1 else 3}g}") if len(plain(reward)) > 5 else reward
    )


def arrows_of(mdp: MDP, state: int, action: int, zeros: bool = False) -> list[Arrow]:
    """By the next state's number. Many rewards are told by their mean and standard deviation."""
    found: dict[int, dict[float, float]] = {}
    ending = set()
    for chance, next_state, reward, ended in mdp.outcomes(state, action):
        rewards = found.setdefault(next_state, {})
        rewards[reward] = rewards.get(reward, 0.0) + chance
        if ended and mdp.layout.size[next_state].any():
            ending.add(next_state)
    arrows = []
    for next_state, rewards in sorted(found.items()):
        total = sum(rewards.values())
        if len(rewards) > _MOST_LINES:
            mean = sum(reward * chance for reward, chance in rewards.items()) / total
            spread = math.sqrt(
                sum((reward - mean) ** 2 * chance for reward, chance in rewards.items()) / total
            )
            mean = 0.0 if abs(mean) < 1e-9 * spread else mean
            paid = [(total, f"{_reward_text(mean)} ± {plain(float(f'{spread:.2g}'))}")]
        else:
            said = zeros or len(rewards) > 1
            paid = [
                (chance, _reward_text(reward) * bool(reward or said)) for reward, chance in rewards.items()
            ]
        lines = [
            Line("" if math.isclose(chance, 1) else chance_text(chance), reward) for chance, reward in paid
        ]
        lines += [Line("ends", "")] * (next_state in ending)
        arrows.append(Arrow(next_state, total, tuple(filter(any, lines)), tuple(rewards)))
    return arrows
