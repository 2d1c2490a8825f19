"""Turns a user's settings, and a world's suggestions for the rest, into the numbers that rules read."""

import math
from dataclasses import dataclass

from agents.settings import Settings


@dataclass(frozen=True)
class Tuning:
    """What suits a level when the user says nothing. It never depends on how long training will run."""

    budget: int  # steps that are normally enough to learn the level
    episode_limit: int
    epsilon_decay: float  # ε starts at 1 and is multiplied by this after each episode...
    epsilon_floor: float  # ...down to this
    alpha: float = 1.0  # α for a first visit...
    alpha_patience: float = 100.0  # ...halved after this many visits, a third after twice as many...
    alpha_floor: float = 0.0  # ...down to this
    gamma: float = 0.99
    initial_q: float = 0.0
    random_starts: float = 0.8
    replay_size: int = 10_000
    actor_rate: float = 0.1
    possible_values: tuple[float, float] = (-math.inf, math.inf)  # no state is worth less, or more


class Dials:
    """The settings in force now. ε and α move as episodes end."""

    gamma: float
    epsilon: float
    epsilon_decay: float
    epsilon_floor: float
    alpha: float
    alpha_decay: float
    alpha_fade: float  # α is divided by 1 + this × visits
    alpha_floor: float
    random_starts: float
    episode_limit: int
    replay: int
    replay_only: bool
    planning_steps: int
    bonus: float
    trace_decay: float
    horizon: int
    actor_rate: float
    lowest_value: float
    highest_value: float


def set_dials(dials: Dials, settings: Settings, tuning: Tuning) -> None:
    """Set everything but the present ε and α."""
    for name in ("gamma", "random_starts", "episode_limit", "actor_rate"):
        given = getattr(settings, name)
        setattr(dials, name, getattr(tuning, name) if given is None else given)
    for name in ("replay", "replay_only", "planning_steps", "bonus", "trace_decay", "horizon"):
        setattr(dials, name, getattr(settings, name))
    dials.lowest_value, dials.highest_value = tuning.possible_values
    if settings.epsilon is None and settings.epsilon_decay is None:
        dials.epsilon_decay, dials.epsilon_floor = tuning.epsilon_decay, tuning.epsilon_floor
    else:
        dials.epsilon_decay, dials.epsilon_floor = _factor(settings.epsilon_decay), 0.0
    dials.alpha_decay = _factor(settings.alpha_decay)
    if settings.alpha is None and settings.alpha_decay is None:
        # Replay updates a pair many times for each real visit, so α has to fall that much sooner.
        dials.alpha_fade = (1 + settings.replay) / tuning.alpha_patience
        dials.alpha_floor = tuning.alpha_floor
    else:
        dials.alpha_fade = dials.alpha_floor = 0.0


def first_epsilon(settings: Settings) -> float:
    return 1.0 if settings.epsilon is None else settings.epsilon


def first_alpha(settings: Settings, tuning: Tuning) -> float:
    return tuning.alpha if settings.alpha is None else settings.alpha


def _factor(decay: float | None) -> float:
    return 1.0 if decay is None else decay
