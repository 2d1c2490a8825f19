"""Stand-ins for a person in a balance duel. Each gives the arrows that it would hold, seeing a pose."""

from collections import deque

import numpy as np

REACTION_SECONDS = 0.25


def _arrow(wish, slack):
    return int(np.sign(wish)) if abs(wish) > slack else 0


def _cart_pole(pose):
    position, velocity, angle, spin = pose[:4]
    return _arrow(angle + 0.8 * spin + 0.02 * position + 0.08 * velocity, 0.04), 0


def _ball(pose):
    return tuple(_arrow(-0.05 * pose[2 + axis] - 0.12 * pose[4 + axis] - pose[axis], 0.06) for axis in (0, 1))


def _helicopter(pose):
    x, y, tilt, velocity_x, velocity_y, spin = pose[:6]
    return _arrow(-0.3 * x - 0.5 * velocity_x - 2 * tilt - spin, 0.2), _arrow(-y - velocity_y, 0.5)


PLAYERS = {"cart-pole": _cart_pole, "ball": _ball, "helicopter": _helicopter}


def seconds_lasted(world, seed, choose):
    """How long `choose(env)` stays up in a duel's growing storm, to at most five minutes."""
    env, seconds = world.env(seed), 0.0
    while seconds < 300 and not env.step(choose(env)).terminated:
        seconds += world.step_seconds
        env.storm = seconds / 60
    return seconds


def late_player(world):
    """A chooser for one round, who acts on what it saw a reaction time ago."""
    seen = deque(maxlen=1 + int(np.ceil(REACTION_SECONDS / world.step_seconds - 1e-9)))

    def choose(env):
        seen.append(env.pose)
        return world.steer(*PLAYERS[world.level.world](seen[0]))

    return choose
