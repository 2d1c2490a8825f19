"""The template agent through `qarcade.train`, and the same file in a loop that a student would write.

Both use one thread, and are timed by the processor's clock.
"""

import statistics
import tempfile
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import gymnasium
import numpy as np
from gymnasium.envs.toy_text.frozen_lake import generate_random_map

import qarcade
from assets import ASSETS

TEMPLATE = ASSETS / "agent_template.py"
STEPS, ROUNDS = 60_000, 3
SETTINGS = {"alpha": 0.5, "epsilon": 0.1, "gamma": 0.99}


def in_gymnasium(env):
    """With a bare numpy table, which has no `actions`, and plain numbers for settings."""
    names, states, actions = {}, env.observation_space.n, env.action_space.n
    exec(TEMPLATE.read_text("utf-8").replace("self.q.actions(state)", str(list(range(actions)))), names)
    agent = names["Agent"](np.zeros((states, actions)), SimpleNamespace(**SETTINGS))
    state, _ = env.reset(seed=0)
    for _ in range(STEPS):
        action = agent.act(state)
        next_state, reward, terminated, truncated, _ = env.step(action)
        agent.learn(state, action, reward, next_state, terminated)
        state = env.reset()[0] if terminated or truncated else next_state


def rate(work):
    began = time.process_time()
    work()
    return STEPS / (time.process_time() - began)


def trainer(level, **settings):
    level = qarcade.load(level)
    qarcade.train(level, TEMPLATE, steps=100)  # to compile
    return partial(qarcade.train, level, TEMPLATE, steps=STEPS, **settings)


def side_by_side(title, level, env):
    works = trainer(level, **SETTINGS), partial(in_gymnasium, env)
    rounds = [[rate(work) for work in works] for _ in range(ROUNDS)]
    ours, theirs = np.median(rounds, axis=0)
    ratio = statistics.median(first / second for first, second in rounds)
    print(
        f"{title:12} {ours:9,.0f} steps/s, in Gymnasium {theirs:7,.0f}: {ratio:.2f}× (target 2×)", flush=True
    )


def main():
    side_by_side("cliff", "cliff", gymnasium.make("CliffWalking-v1"))
    for size in (8, 100):
        lake = generate_random_map(size, 0.97, seed=0)
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "lake.txt")).write_text("\n".join(lake))
            side_by_side(f"lake {size}×{size}", path, gymnasium.make("FrozenLake-v1", desc=lake))
    side_by_side("Taxi", "gym:Taxi-v4", gymnasium.make("Taxi-v4"))
    work = trainer("cart-pole")
    print(f"{'cart-pole':12} {statistics.median(rate(work) for _ in range(3)):9,.0f} steps/s (target 50,000)")


if __name__ == "__main__":
    main()
