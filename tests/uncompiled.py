"""Runs kernels as plain Python, as the window does until their machine code is there."""

import math
from contextlib import contextmanager
from functools import cache

import pytest

from agents.catalogue import METHODS, PREDICTORS
from agents.support import jit
from agents.support.jit import kernel, seconds_uncompiled, uncompiled_for

ROBOT = {
    "world": "mdp",
    "transitions": [
        ["high", "search", "high", 0.7, 2],
        ["high", "search", "low", 0.3, 2],
        ["high", "wait", "high", 1, 1],
        ["low", "recharge", "high", 1, 0],
        ["low", "give up", "off", 1, -3],
    ],
}
EVERY_RULE = [
    *({"name": name} for name in METHODS),
    *({"name": name, "policy": "random"} for name in PREDICTORS),
    {"name": "q-learning", "replay": 2},
    {"name": "dyna-q", "bonus": 0.01},
]


@contextmanager
def uncompiled():
    """As if nothing had been loaded yet, though this process may have."""
    real, before = kernel._code, seconds_uncompiled()

    @cache
    def unloaded(code):
        fresh = jit._Code(code._kernel, code._kind)
        fresh._compile = code.load
        return fresh

    with pytest.MonkeyPatch.context() as patch, uncompiled_for(math.inf):
        patch.setattr(kernel, "_code", lambda self, args: unloaded(real(self, args)))
        yield
    assert seconds_uncompiled() > before


def bits(run):
    arrays = {name: array.tobytes() for name, array in run.checkpoint().arrays.items()}
    return arrays, run.steps, run.episodes, float(run.settings.epsilon), list(run.recent), run.driver.pose


def check_switch(new_run, steps):
    compiled, switched = new_run(), new_run()
    compiled.advance(steps)
    compiled.step()
    with uncompiled():
        switched.advance(steps)
        switched.step()
    assert (bits(switched), switched.last[0]) == (bits(compiled), compiled.last[0])
    for run in (compiled, switched):
        run.advance(20 * steps)
    assert bits(switched) == bits(compiled)
