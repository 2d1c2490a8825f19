"""Whole commands, saved agents and the Gymnasium bridge, on small and large inputs."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gymnasium

from game.files.levels import save_level
from game.files.saved_agents import load_agent, save_agent
from game.play.training.run import Run
from qarcade.gym import load_policy
from tests.random_mazes import scattered_maze
from tests.real_window import MAIN


def _seconds(work, times=2):
    """The best of a few, so that compiling is left out."""
    spans = []
    for _ in range(times):
        began = time.perf_counter()
        work()
        spans.append(time.perf_counter() - began)
    return min(spans)


def _command(*words):
    command = [sys.executable, MAIN, *map(str, words)]
    return _seconds(lambda: subprocess.run(command, capture_output=True, check=True))


def _maze_row(side, folder):
    level, path, agent = scattered_maze(side, 55), folder / "maze.toml", folder / "maze.agent"
    save_level(path, level)
    run = Run(level)
    run.advance(20 * side * side)
    return (
        _command("solve", path, "--json"),
        _command("solve", path, "--picture", folder / "maze.png"),
        _command("train", path, "--steps", "1e7", "--json"),
        _seconds(lambda: save_agent(agent, run.checkpoint())),
        _seconds(lambda: load_agent(agent)),
        _seconds(lambda: gymnasium.make("qarcade.gym:Qarcade-v0", level=str(path))),
    )


def _microseconds_a_step(env, act=lambda observation: 0, render=False, steps=5000):
    def play():
        observation, _ = env.reset(seed=0)
        for _ in range(steps):
            observation, _, terminated, truncated, _ = env.step(act(observation))
            if render:
                env.render()
            if terminated or truncated:
                observation, _ = env.reset()

    return 1e6 * _seconds(play) / steps


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        heads = ("solve --json", "--picture", "train 10 M", "save agent", "load agent", "gym make")
        print(f"{'seconds':12}" + "".join(f"{head:>14}" for head in heads))
        for side in (8, 100, 300, 1024):
            print(f"{f'{side}×{side}':12}" + "".join(f"{span:14.3f}" for span in _maze_row(side, folder)))
        print(f"\n{'µs a step':12}{'step':>14}{'Gymnasium':>14}{'with policy':>14}{'with render':>14}")
        peers = {"frozen-lake": "FrozenLake-v1", "cart-pole": "CartPole-v1", "ball": None, "helicopter": None}
        for level, peer in peers.items():
            _command("train", level, "--save", folder / "gym.agent")
            env = gymnasium.make("qarcade.gym:Qarcade-v0", level=level, render_mode="rgb_array")
            figures = (
                _microseconds_a_step(env),
                _microseconds_a_step(gymnasium.make(peer)) if peer else float("nan"),
                _microseconds_a_step(env, load_policy(folder / "gym.agent")),
                _microseconds_a_step(env, render=True, steps=100),
            )
            print(f"{level:12}" + "".join(f"{figure:14.0f}" for figure in figures))


if __name__ == "__main__":
    main()
