"""Turns a user's settings, and a world's suggestions for the rest, into the numbers that rules read."""

import math
from dataclasses import dataclass

from agents.support.jit import inline
from agents.support.settings import CommonSettings

_EPSILON_AFTER_EDIT = 0.5
_Choice = tuple[str, float | None, float | None]  # a setting's name, its given value and its given decay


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
    worth_remembering: int = 10_000  # transitions
    reward_size: float = 10.0  # of the rewards, or of the differences in value, that decide between actions
    possible_values: tuple[float, float] = (-math.inf, math.inf)  # no state is worth less, or more


class LiveSettings:
    """The settings in force now. A method with settings of its own declares them in a subclass."""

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


@inline
def decay(live: LiveSettings) -> None:
    """After each episode."""
    live.epsilon = max(live.epsilon_floor, live.epsilon * live.epsilon_decay)
    live.alpha *= live.alpha_decay


class Schedule:
    """One that is left and taken up again, as by undoing a slider's move, goes on where it was."""

    def __init__(self, live: LiveSettings, settings: CommonSettings, tuning: Tuning) -> None:
        self._live, self._settings, self._tuning = live, settings, tuning
        self._left_at: dict[_Choice, float] = {}
        live.epsilon, live.alpha = self._first_epsilon, self._first_alpha
        self.change(settings, tuning)

    @property
    def _first_epsilon(self) -> float:
        return 1.0 if self._settings.epsilon is None else self._settings.epsilon

    @property
    def _first_alpha(self) -> float:
        return self._tuning.alpha if self._settings.alpha is None else self._settings.alpha

    def change(self, settings: CommonSettings, tuning: Tuning) -> None:
        live, both = self._live, (self._settings, settings)
        self._settings, self._tuning = settings, tuning
        for name in ("gamma", "random_starts", "episode_limit"):
            given = getattr(settings, name)
            setattr(live, name, getattr(tuning, name) if given is None else given)
        if settings.epsilon is None and settings.epsilon_decay is None:
            live.epsilon_decay, live.epsilon_floor = tuning.epsilon_decay, tuning.epsilon_floor
        else:
            live.epsilon_decay, live.epsilon_floor = _factor(settings.epsilon_decay), 0.0
        live.alpha_decay = _factor(settings.alpha_decay)
        if settings.alpha is None and settings.alpha_decay is None:
            live.alpha_fade, live.alpha_floor = 1 / tuning.alpha_patience, tuning.alpha_floor
        else:
            live.alpha_fade = live.alpha_floor = 0.0
        epsilon = [("epsilon", each.epsilon, each.epsilon_decay) for each in both]
        alpha = [("alpha", each.alpha, each.alpha_decay) for each in both]
        live.epsilon = self._switched(epsilon[0], epsilon[1], live.epsilon, self._first_epsilon)
        live.alpha = self._switched(alpha[0], alpha[1], live.alpha, self._first_alpha)

    def rewind(self) -> None:
        """Raise ε and α again wherever they have decayed."""
        self._left_at.clear()
        self._live.epsilon = max(self._live.epsilon, min(self._first_epsilon, _EPSILON_AFTER_EDIT))
        self._live.alpha = self._first_alpha

    def _switched(self, old: _Choice, new: _Choice, now: float, first: float) -> float:
        self._left_at[old] = float(now)
        only_another_decay = old[1] == new[1] and new[2] is not None
        return self._left_at.get(new, now if only_another_decay else first)


def _factor(decay: float | None) -> float:
    return 1.0 if decay is None else decay
