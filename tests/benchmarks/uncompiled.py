"""Checks that every method learns the same bits in every kind of world, compiled or not. It takes minutes."""

import time
from functools import partial

from agents.catalogue import method_for, method_named
from agents.support.declare import changed
from game.files.levels import built_in
from game.play.training.run import Run
from game.worlds.catalogue import world_of
from tests.uncompiled import EVERY_RULE, check_switch

_STEPS = {
    "noisy-maze": 3000,
    "blackjack": 2000,
    "gambler": 500,
    "cart-pole": 1500,
    "ball": 700,
    "helicopter": 700,
}


def main():
    for name, steps in _STEPS.items():
        level, began, checked = built_in(name).level, time.perf_counter(), 0
        for settings in EVERY_RULE:
            agent = changed(level.agent, episode_limit=10, **settings)
            if world_of(level).problem or not method_for(method_named(agent.name), agent).needs_finite:
                check_switch(partial(Run, level.replace(agent=agent), checked), steps)
                checked += 1
        print(f"{name}: {checked} rules agree over {steps:,} steps ({time.perf_counter() - began:.0f} s)")


if __name__ == "__main__":
    main()
