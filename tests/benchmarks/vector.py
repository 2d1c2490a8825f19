"""`make` and `make_vec` beside Gymnasium's own environments, under random actions, so with many restarts."""

import time

import gymnasium
import numpy as np

from game.worlds.physical.env import PLAIN_STEPS

_ID = "qarcade.gym:Qarcade-v0"
# Each level with its peer, and the target for 64 copies.
_LEVELS = {
    "cart-pole": ("CartPole-v1", "1.25×"),
    "frozen-lake": ("FrozenLake-v1", "20×"),
    "cliff": ("CliffWalking-v1", ""),
    "gym:Taxi-v4": ("Taxi-v4", ""),
    "ball": (None, ""),
    "helicopter": (None, ""),
    "chess": (None, ""),
}
_TURNS, _TURN_SECONDS = 15, 0.015


def _stepping(name, copies, **keywords):
    """A function that steps for a moment, and returns the steps a second. No `copies` is `make`."""
    env = gymnasium.make_vec(name, copies, **keywords) if copies else gymnasium.make(name, **keywords)
    env.reset(seed=0), env.action_space.seed(0)
    actions = [env.action_space.sample() for _ in range(97)]

    def turn():
        began, calls = time.perf_counter(), 0
        while (spent := time.perf_counter() - began) < _TURN_SECONDS:
            results = env.step(actions[(turn.calls + calls) % len(actions)])
            if not copies and (results[2] or results[3]):
                env.reset()
            calls += 1
        turn.calls += calls
        return calls * max(copies, 1) / spent

    turn.calls = 0
    turn()  # which compiles
    while not copies and turn.calls < 2 * PLAIN_STEPS:
        turn()
    return turn


def main():
    row = "{:14}{:>8}{:>14}{:>14}{:>9}{:>9}".format
    print(row("steps a second", "copies", "Qarcade", "Gymnasium", "ratio", "target"))
    for level, (peer, target) in _LEVELS.items():
        for copies in (0, 1, 8, 64, 1024):
            sides = [_stepping(_ID, copies, level=level)]
            if peer and (target or copies < 1024):  # so many of the others take long to build
                sides.append(_stepping(peer, copies))
            rates = np.array([[turn() for turn in sides] for _ in range(_TURNS)])
            ours, *theirs = (f"{rate:,.0f}" for rate in np.median(rates, axis=0))
            beside = [*theirs, f"{np.median(rates[:, 0] / rates[:, 1]):.2f}×"] if theirs else ["", ""]
            print(row(level, copies or "single", ours, *beside, target * (copies == 64)), flush=True)


if __name__ == "__main__":
    main()
