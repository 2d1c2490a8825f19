"""Stand-ins for a person in a balance duel. Each gives the arrows that it would hold, seeing a pose.

`pressed` is the sum of its own sideways presses whose effect it has not yet seen.
"""

from collections import deque

import numpy as np

REACTION_SECONDS = 0.25


def _arrow(wish, slack):
    return int(np.sign(wish)) if abs(wish) > slack else 0


def _cart_pole(level, pose, pressed):
    position, velocity, angle, spin = pose[:4]
    allowed = 0.012 * level.force * pressed if level.coast else 0
    return _arrow(angle + 0.8 * spin + 0.02 * position + 0.08 * velocity - allowed, 0.04), 0


def _ball(level, pose, pressed):
    return tuple(_arrow(-0.05 * pose[2 + axis] - 0.12 * pose[4 + axis] - pose[axis], 0.06) for axis in (0, 1))


def _helicopter(level, pose, pressed):
    x, y, tilt, velocity_x, velocity_y, spin = pose[:6]
    drift = 0.3 * x + 0.5 * velocity_x if level.stability > 0 else 0.1 * x + 0.25 * velocity_x
    return _arrow(-drift - 2 * tilt - spin - 0.15 * pressed, 0.2), _arrow(-y - velocity_y, 0.5)


PLAYERS = {"cart-pole": _cart_pole, "ball": _ball, "helicopter": _helicopter}


def seconds_lasted(world, seed, choose):
    """How long `choose(env)` stays up in a duel's growing storm, to at most five minutes."""
    env, seconds = world.env(seed), 0.0
    while seconds < 300 and not env.step(choose(env)).terminated:
        seconds += world.step_seconds
        env.storm = seconds / 60
    return seconds


def late_player(world, pace=None):
    """A chooser for one round, who acts on what it saw a reaction time ago."""
    seen = deque(maxlen=1 + int(np.ceil(REACTION_SECONDS / (pace or world.step_seconds) - 1e-9)))
    pressed = deque(maxlen=seen.maxlen - 1)

    def choose(env):
        seen.append(env.pose)
        horizontal, vertical = PLAYERS[world.level.world](world.level, seen[0], sum(pressed))
        pressed.append(horizontal)
        return world.steer(horizontal, vertical)

    return choose
