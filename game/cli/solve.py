"""`qarcade solve`: a finite MDP's exact values."""

import time
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import TYPE_CHECKING

from agents.support.errors import InputError
from agents.support.schedule import Tuning
from game.cli.digits import figure, json_number
from game.cli.level_keys import add_level_keys
from game.cli.options import add_level, add_settings, opened, policy_name, warn_of_flaws, whole
from game.cli.report import add_outputs, picture_of, print_json, print_states, print_summary, state_tables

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
    from agents.support.jit import seconds_compiling
    from game.cli.by_name import named_tables, print_listing
    from game.cli.delivery import Delivery, files_read
    from game.files.outputs import PICTURE
    from game.play.evaluation.measures import computed_estimates, from_start
    from game.play.snapshot import Pane, Snapshot
    from game.worlds.catalogue import world_of
    from game.worlds.policies import given_policy

    def clock() -> float:
        return time.perf_counter() - seconds_compiling()

    found = opened(args)
    level, world = found.level, world_of(found.level)
    if not (problem := world.problem):
        remedy = f"try `qarcade train {args.level}`"
        raise InputError(f"{args.level}: only mazes and other finite MDPs can be solved exactly; {remedy}")
    delivery = Delivery(args, {PICTURE: args.picture}, files_read(args.level, found))
    warn_of_flaws(level, args.level)
    gamma, began = Tuning.gamma if level.agent.gamma is None else level.agent.gamma, clock()
    needs_table = level.agent.policy or args.picture or args.sweeps is not None
    if listing := None if needs_table else problem.ragged_optimum(gamma):
        values = listing.values
        tables, show = partial(named_tables, problem, listing), partial(print_listing, problem, listing)
    else:
        mdp, policy = problem.mdp, given_policy(world) if level.agent.policy else None
        began = clock()
        values, q = _solve(mdp, gamma, policy, args.sweeps)
        estimates = computed_estimates(q, values)
        tables, show = partial(state_tables, problem, estimates), partial(print_states, problem, estimates)
    seconds, start = clock() - began, from_start(problem, values)
    overlays = ("q" if args.q else "values", "policy")
    with delivery:
        delivery.write(PICTURE, lambda: picture_of(Snapshot(level, (Pane(estimates=estimates),), overlays)))
        if args.json:
            data = {"level": found.name, "gamma": gamma, "start_value": json_number(start)}
            print_json(data | {"seconds": seconds} | tables(args.q))
            return
        show(args.q)
        how = "exact" if args.sweeps is None else f"after {args.sweeps:,} sweeps"
        lines = {"Level": found.title, "Policy": f"{policy_name(level, args)}, γ = {gamma:.15g}, {how}"}
        print_summary(lines | {"Value of the start": figure(start, 6), "Solved in": f"{seconds:.3f} s"})


def _solve(mdp: "MDP", gamma: float, policy: "Floats | None", sweeps: int | None) -> "tuple[Floats, Floats]":
    """Values and action values."""
    import numpy as np

    from agents.exact.backup import ranked_action_values, sweep
    from agents.exact.solution import solve

    if sweeps is None:
        return solve(mdp, gamma, policy)
    values = np.zeros(mdp.states)
    for _ in range(sweeps):
        earlier, values = values, sweep(mdp, gamma, values, policy)
        if np.array_equal(values, earlier):
            break
    return values, ranked_action_values(mdp, gamma, values)
