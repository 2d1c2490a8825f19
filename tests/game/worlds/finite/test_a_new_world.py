"""A finite world that is no maze gets training, planning, the coach and saving from its rules alone."""

from functools import cached_property

import numpy as np
import pytest

from agents.catalogue import METHODS
from agents.exact.mdp import mdp_of
from agents.support.declare import changed
from agents.support.errors import InputError
from agents.support.schedule import Tuning
from agents.support.step import Shape
from game.files.saved_agents import load_agent, save_agent
from game.play.coach.advice import Trouble
from game.play.coach.assessment import assess
from game.play.coach.symptoms import counts_of
from game.play.planning.sweeps import first_sweep
from game.play.training.run import Run
from game.worlds.catalogue import WORLDS, level_from
from game.worlds.finite.world import FiniteWorld
from game.worlds.level import Level
from game.worlds.outline import Outline

FACES = 8
# Keep what the die shows, or pay 0.5 to roll again. Rolling is worth v = (5v + 6 + 7 + 8) / 8 − 0.5.
BEST = 17 / 3


class DieLevel(Level, frozen=True, kw_only=True, tag="die"):
    pass


class Die(FiniteWorld):
    level_type = DieLevel
    variables, actions = ("face",), ("keep", "roll", "wait", "pass")
    shape = Shape(FACES + 1, 4)
    tuning = Tuning(200_000, 100, 0.999, 0.1, alpha_patience=20, gamma=1)
    starts = np.array([0])

    def __init__(self, level):
        self.level = level

    @classmethod
    def outline(cls, level):
        return Outline("a die", FACES + 1, cls.actions, cls.variables, 1, counts=(FACES + 1,))

    @cached_property
    def mdp(self):
        faces = range(FACES + 1)
        rows = [(face, 1, rolled, 1 / FACES, -0.5, False) for face in faces for rolled in faces[1:]]
        rows += [(face, idle, face, 1, -1, False) for face in faces for idle in (2, 3)]
        return mdp_of(rows + [(face, 0, face, 1, face, True) for face in faces], FACES + 1, 4)

    def state_of(self, observation):
        return int(observation[0])

    def observation_of(self, state):
        return (int(state),)

    def encode(self, observations):
        return observations.astype(np.int32)

    def steer(self, horizontal, vertical):
        return None


@pytest.fixture
def die(monkeypatch):
    monkeypatch.setitem(WORLDS, "die", Die)
    return level_from({"world": "die"})


def test_dyna_q_learns_all_eight_outcomes_of_an_action_and_keeps_them(die, tmp_path):
    run = Run(die.replace(agent=changed(die.agent, name="dyna-q")), method=METHODS["dyna-q"])
    since = counts_of(run)
    run.advance(run.tuning.budget)
    found = assess(run, since)
    assert (found.greedy, found.optimal, found.advice) == (pytest.approx(BEST), pytest.approx(BEST), None)
    save_agent(tmp_path / "die.agent", run.checkpoint())
    model = load_agent(tmp_path / "die.agent").learner.agent.model
    counts = model.counts[model.layout.first_chance[0, 1] :][:FACES]
    assert counts / counts.sum() == pytest.approx([1 / FACES] * FACES, abs=0.02)


def test_the_coach_speaks_of_it(die):
    run = Run(die, method=METHODS["dyna-q"])
    assert assess(run, counts_of(run)).advice.trouble is Trouble.TOO_FEW_STEPS


@pytest.mark.parametrize("plan", ["value-iteration", "policy-iteration"])
def test_it_is_planned_sweep_by_sweep(die, plan):
    run = Run(die)
    sweep = first_sweep(plan, run.world.problem, 1.0, run.estimates())
    while not sweep.converged:
        sweep = sweep.following()
    assert sweep.values[0] == pytest.approx(BEST) and len(sweep.backup(0)[1]) == FACES


def test_an_action_that_is_not_feasible_is_never_taken(die, monkeypatch):
    monkeypatch.setattr(Die, "mdp", mdp_of([(face, 0, face, 1, 0, True) for face in range(9)], 9, 4))
    with pytest.raises(InputError, match="roll is not feasible"):
        Run(die).step(1)
    with pytest.raises(InputError, match="roll is not feasible"):
        Die(die).env().step(1)
