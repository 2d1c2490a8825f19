"""`qarcade solve`: a maze's exact values."""

import time
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from agents.errors import InputError
from game.cli.digits import figure
from game.cli.level_keys import add_level_keys
from game.cli.options import add_level, add_settings, opened, warn_of_flaws, whole
from game.cli.report import (
    add_outputs,
    json_number,
    maze_tables,
    picture_of,
    print_json,
    print_maze,
    print_summary,
)

if TYPE_CHECKING:
    from agents.arrays import Floats
    from agents.model import Model


def add_arguments(parser: ArgumentParser) -> None:
    add_level(parser)
    parser.add_argument(
        "--sweeps", type=whole(0, 10**6), metavar="K", help="stop after K synchronous sweeps from 0"
    )
    parser.add_argument(
        "--policy", choices=("optimal", "random"), default="optimal", help="whose values to give"
    )
    add_outputs(parser)
    add_settings(parser, only=("gamma",))
    add_level_keys(parser)


def run(args: Namespace) -> None:
    from game.cli.delivery import Delivery, files_read
    from game.files.outputs import PICTURE
    from game.play.judge import computed_beliefs, discount_of, from_start
    from game.play.snapshot import Pane, Snapshot
    from game.worlds.catalogue import world_of
    from game.worlds.maze.world import Maze

    found = opened(args)
    maze = world_of(found.level)
    if not isinstance(maze, Maze):
        raise InputError(f"{args.level}: only mazes can be solved exactly; try `qarcade train {args.level}`")
    delivery = Delivery(args, {PICTURE: args.picture}, files_read(args.level, found))
    warn_of_flaws(found.level, args.level)
    gamma = discount_of(found.level, maze)
    values, q, seconds = _solve(maze.model, gamma, args.policy == "random", args.sweeps)
    beliefs, start = computed_beliefs(q, values), from_start(maze, values)
    shown = Snapshot(found.level, (Pane(beliefs=beliefs),), ("q" if args.q else "values", "policy"))
    with delivery:
        delivery.write(PICTURE, lambda: picture_of(shown))
        if args.json:
            data = {
                "level": found.name,
                "gamma": gamma,
                "start_value": json_number(start),
                "seconds": seconds,
            }
            print_json(data | maze_tables(maze, beliefs, args.q))
            return
        print_maze(maze, beliefs, args.q)
        how = "exact" if args.sweeps is None else f"after {args.sweeps:,} sweeps"
        lines = {"Level": found.title, "Policy": f"{args.policy}, γ = {gamma:.15g}, {how}"}
        print_summary(lines | {"Value of the start": figure(start, 6), "Solved in": f"{seconds:.3f} s"})


def _solve(model: "Model", gamma: float, random: bool, sweeps: int | None) -> "tuple[Floats, Floats, float]":
    """Values, action values, and the seconds that they took."""
    import numpy as np

    from agents.exact.backup import ranked_action_values, sweep
    from agents.exact.solution import solve
    from agents.jit import seconds_compiling

    began = time.perf_counter() - seconds_compiling()
    states, actions = len(model.reward), len(model.probability)
    policy = np.full((states, actions), 1 / actions) if random else None
    if sweeps is None:
        values, q = solve(model, gamma, policy)
    else:
        values = np.zeros(states)
        for _ in range(sweeps):
            earlier, values = values, sweep(model, gamma, values, policy)
            if np.array_equal(values, earlier):
                break
        q = ranked_action_values(model, gamma, values)
    return values, q, time.perf_counter() - seconds_compiling() - began
