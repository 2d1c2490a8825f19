"""What a solution and a trained agent both tell."""

import base64
import html
from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from agents.support.arrays import Bools, Floats, Ints
from agents.support.random_streams import Purpose, generator
from agents.values.estimates import Estimates
from game.api.observations import encoded
from game.api.python.arguments import File
from game.api.python.calls import public
from game.api.python.levels import Level
from game.api.python.saving import save
from game.files.outputs import VALUES
from game.files.values import values_csv
from game.play.snapshot import Pane


class Values(ABC):
    """Its arrays are by state number, and are yours to change."""

    def __init__(self, level: Level, seed: int = 0) -> None:
        self.level = level
        self._ties = generator(seed, Purpose.EVALUATION)

    @property
    @abstractmethod
    def _estimates(self) -> Estimates: ...

    @cached_property
    def values(self) -> Floats:
        """(states,)"""
        return self._table.values() + 0.0

    @cached_property
    def q(self) -> Floats:
        """(states, actions), with −∞ where an action is not feasible. Preferences, for an actor."""
        return self._table.q + 0.0

    @cached_property
    def best(self) -> Bools:
        """(states, actions): every action that ranks first."""
        problem = self.level._problem("table")
        return self._table.greedy() & problem.mdp.feasible & problem.standing[:, None]

    @cached_property
    def policy(self) -> Ints:
        """(states,): the first of the best actions, or −1 where none can be taken."""
        return np.where(self.best.any(axis=1), self.best.argmax(axis=1), -1)

    def action_values(self, observation: object) -> Floats:
        """(actions,), for Gymnasium's observation, a state's name, or a maze's (row, column)."""
        rows = encoded(self.level._world, observation)
        return self._estimates.q.take(rows, axis=0).sum(axis=0) / len(rows)

    def act(self, observation: object) -> int:
        """A greedy action. Ties are broken at random, from the seed."""
        return self._estimates.choose(encoded(self.level._world, observation), self._ties)

    @public
    def save_values(self, path: File, *, force: bool = False) -> None:
        """As a CSV table, with the states' and the actions' names."""
        save(path, VALUES, lambda _: self._csv(), force, self.level._inputs)

    def _csv(self, with_q: bool = True) -> bytes:
        problem = self.level._problem("table of values")
        return values_csv(problem, problem.listing(self._estimates), with_q)

    @property
    def _table(self) -> Estimates:
        self.level._problem("arrays by state number; use action_values(observation)")
        return self._estimates

    def _pane(self) -> Pane:
        return Pane(estimates=self._estimates)

    def _summary(self) -> str:
        return repr(self)

    def _repr_png_(self) -> bytes:
        return self.level._drawing(self._pane(), ("values", "policy"))._repr_png_()

    def _repr_html_(self) -> str:
        return captioned(self._repr_png_(), self._summary())


def captioned(png: bytes, caption: str) -> str:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    picture = f'<img src="{source}" style="max-width: min(100%, 50em)">'
    return f'{picture}<pre style="white-space: pre-wrap">{html.escape(caption)}</pre>'
