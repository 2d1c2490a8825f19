"""`qarcade solve`: a maze's exact values."""

import time
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from agents.support.errors import InputError
from game.cli.digits import figure
from game.cli.level_keys import add_level_keys
from game.cli.options import add_level, add_settings, opened, policy_name, warn_of_flaws, whole
from game.cli.report import (
    add_outputs,
    json_number,
    picture_of,
    print_json,
    print_states,
    print_summary,
    state_tables,
)

if TYPE_CHECKING:
    from agents.exact.mdp import MDP
    from agents.support.arrays import Floats


def add_arguments(parser: ArgumentParser) -> None:
    add_level(parser)
    parser.add_argument(
        "--sweeps", type=whole(0, 10**6), metavar="K", help="stop after K synchronous sweeps from 0"
    )
    add_outputs(parser)
    add_settings(parser, only=("gamma",))
    add_level_keys(parser)


def run(args: Namespace) -> None:
    from game.cli.delivery import Delivery, files_read
    from game.files.outputs import PICTURE
    from game.play.evaluation.measures import computed_estimates, discount_of, from_start
    from game.play.snapshot import Pane, Snapshot
    from game.worlds.catalogue import world_of
    from game.worlds.policies import given_policy

    found = opened(args)
    world = world_of(found.level)
    if not (problem := world.problem):
        raise InputError(f"{args.level}: only mazes can be solved exactly; try `qarcade train {args.level}`")
    delivery = Delivery(args, {PICTURE: args.picture}, files_read(args.level, found))
    warn_of_flaws(found.level, args.level)
    gamma = discount_of(found.level, world)
    policy = given_policy(world) if found.level.agent.policy else None
    values, q, seconds = _solve(problem.mdp, gamma, policy, args.sweeps)
    estimates, start = computed_estimates(q, values), from_start(problem, values)
    shown = Snapshot(found.level, (Pane(estimates=estimates),), ("q" if args.q else "values", "policy"))
    with delivery:
        delivery.write(PICTURE, lambda: picture_of(shown))
        if args.json:
            data = {
                "level": found.name,
                "gamma": gamma,
                "start_value": json_number(start),
                "seconds": seconds,
            }
            print_json(data | state_tables(problem, estimates, args.q))
            return
        print_states(problem, estimates, args.q)
        how = "exact" if args.sweeps is None else f"after {args.sweeps:,} sweeps"
        lines = {"Level": found.title, "Policy": f"{policy_name(found.level, args)}, γ = {gamma:.15g}, {how}"}
        print_summary(lines | {"Value of the start": figure(start, 6), "Solved in": f"{seconds:.3f} s"})


def _solve(
    mdp: "MDP", gamma: float, policy: "Floats | None", sweeps: int | None
) -> "tuple[Floats, Floats, float]":
    """Values, action values, and the seconds that they took."""
    import numpy as np

    from agents.exact.backup import ranked_action_values, sweep
    from agents.exact.solution import solve
    from agents.support.jit import seconds_compiling

    began = time.perf_counter() - seconds_compiling()
    if sweeps is None:
        values, q = solve(mdp, gamma, policy)
    else:
        values = np.zeros(mdp.states)
        for _ in range(sweeps):
            earlier, values = values, sweep(mdp, gamma, values, policy)
            if np.array_equal(values, earlier):
                break
        q = ranked_action_values(mdp, gamma, values)
    return values, q, time.perf_counter() - seconds_compiling() - began
