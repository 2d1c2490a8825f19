"""Python's calls, whole commands and the Gymnasium bridge, on small and large inputs."""

import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import gymnasium
import numpy as np

import qarcade
from game.files.levels import save_level
from game.worlds.physical.env import PLAIN_STEPS
from qarcade.gym import load_policy
from tests.random_mazes import scattered_maze
from tests.random_mdps import random_columns
from tests.real_window import MAIN

_CALLS = 1000
_SLOW = (
    "$ solve --policy",
    "save_values",
    "solve, given a policy",
    "greedy_return",
    "$ solve --csv --picture",
    "$ train",
)


def _seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def _command(*words):
    subprocess.run([sys.executable, MAIN, *words, "--force"], capture_output=True, check=True)


def _jobs(name):
    """Each with its work, which may use what an earlier one made."""
    made = {}
    yield "load", lambda: made.update(level=qarcade.load(name))
    level = made["level"]
    yield "solve", lambda: made.update(exact=qarcade.solve(level))
    exact = made["exact"]
    for suffix in ("png", "svg", "pdf"):
        yield f"draw, save {suffix}", lambda to=f"board.{suffix}": qarcade.draw(exact).save(to)
    yield "save_values", lambda: exact.save_values("values.csv", force=True)
    yield "solve, given a policy", lambda: qarcade.solve(level, policy=exact.policy)
    yield "train 1 M steps", lambda: made.update(agent=qarcade.train(level, steps=10**6))
    agent, state = made["agent"], int(exact.policy.argmax())
    yield "greedy_return", lambda: agent.greedy_return
    Path("a.agent").unlink(missing_ok=True)  # or it would go to the user's trash
    yield "save agent", lambda: agent.save("a.agent")
    yield "load_agent", lambda: qarcade.load_agent("a.agent")
    yield f"{_CALLS:,} action_values", lambda: [agent.action_values(state) for _ in range(_CALLS)]
    yield f"{_CALLS:,} act", lambda: [agent.act(state) for _ in range(_CALLS)]
    yield "$ solve --json", lambda: _command("solve", name, "--json")
    yield "$ solve --csv --picture", lambda: _command("solve", name, "--csv", "c.csv", "--picture", "c.png")
    yield "$ solve --policy", lambda: _command("solve", name, "--policy", "a.agent")
    yield "$ train", lambda: _command("train", name, "--steps", "1e6")


def _table(inputs):
    """Each input has its name, and the jobs that would take too long on it."""
    for name in ("8.toml", "gambler"):  # compiling and imports are left out
        for job, work in _jobs(name):
            if job[0] != "$" and job != "save_values":
                work()
    columns = [
        {job: f"{_seconds(work):.3f}" if job not in skipped else "" for job, work in _jobs(name)}
        for name, skipped in inputs.values()
    ]
    _print_table(("Seconds", *inputs), [(job, *(column[job] for column in columns)) for job in columns[0]])


def _print_table(headings, rows):
    """In Markdown."""
    for first, *cells in (headings, ["---"] * len(headings), *rows):
        print(f"| {first:24} |" + "".join(f" {cell:>11} |" for cell in cells))
    print(flush=True)


def _inputs():
    for side in (8, 300, 1024):
        save_level(Path(f"{side}.toml"), scattered_maze(side, 91))
    rows = list(zip(*(column.tolist() for column in random_columns(91, 50_000, 5, 4)), strict=True))
    dense = np.random.default_rng(91).dirichlet(np.ones(700), (4, 700)), np.ones((700, 4))
    made = [qarcade.mdp(rows[:20])]
    by_rows, by_arrays = (
        _seconds(lambda: made.append(qarcade.mdp(rows))),
        _seconds(lambda: qarcade.mdp(*dense)),
    )
    print(f"mdp: {by_rows:.2f} s from 1 M rows, and {by_arrays:.2f} s from arrays of 2 M transitions\n")
    made[-1].save("mdp.toml")
    qarcade.train(made[-1], steps=1)  # one so large has a loop of its own to compile
    return {
        "8×8": ("8.toml", ()),
        "300×300": ("300.toml", ()),
        "1024×1024": ("1024.toml", _SLOW),
        "MDP of 1 M": ("mdp.toml", ()),
        "chess": ("chess", ()),
    }


def _microseconds_a_step(env, act=lambda observation: 0, render=False, steps=2000):
    def play():
        observation, _ = env.reset(seed=0)
        for _ in range(steps):
            observation, _, terminated, truncated, _ = env.step(act(observation))
            if render:
                env.render()
            if terminated or truncated:
                observation, _ = env.reset()

    return 1e6 * min(_seconds(play), _seconds(play)) / steps


def main():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        _table(_inputs())
        rows = []
        peers = {"frozen-lake": "FrozenLake-v1", "cart-pole": "CartPole-v1", "ball": None, "helicopter": None}
        for level, peer in peers.items():
            qarcade.train(level, steps=10_000).save(agent := f"{level}.agent")
            env = gymnasium.make("qarcade.gym:Qarcade-v0", level=level, render_mode="rgb_array")
            _microseconds_a_step(env, steps=PLAIN_STEPS // 2)  # after which it is compiled
            figures = (
                _microseconds_a_step(env),
                _microseconds_a_step(gymnasium.make(peer)) if peer else None,
                _microseconds_a_step(env, load_policy(agent)),
                _microseconds_a_step(env, render=True, steps=30),
            )
            rows.append((level, *(f"{figure:,.1f}" if figure else "" for figure in figures)))
        _print_table(("µs a step, with resets", "Qarcade", "Gymnasium", "With policy", "With render"), rows)


if __name__ == "__main__":
    main()
