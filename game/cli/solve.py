"""`qarcade solve`: a finite MDP's exact values."""

from argparse import ArgumentParser, Namespace
from functools import partial

from game.api import limits
from game.api.settings import warn_of_flaws
from game.cli.digits import figure, json_number
from game.cli.level_keys import add_level_keys
from game.cli.options import add_level, add_settings, notice, opened, policy_name, whole
from game.cli.report import add_outputs, picture_of, print_json, print_states, print_summary, state_tables

_SOONER_THAN_NUMBA = 0.3  # seconds; it takes twice that to load


def add_arguments(parser: ArgumentParser) -> None:
    add_level(parser)
    parser.add_argument(
        "--sweeps", type=whole(*limits.SWEEPS), metavar="K", help="stop after K synchronous sweeps from 0"
    )
    add_outputs(parser)
    add_settings(parser, only=("gamma",))
    add_level_keys(parser)


def run(args: Namespace) -> None:
    from agents.support.jit import uncompiled_for

    with uncompiled_for(_SOONER_THAN_NUMBA):
        _solve(args)


def _solve(args: Namespace) -> None:
    from game.api.inputs import files_read
    from game.api.solving import problem_in, solved
    from game.cli.by_name import named_tables, print_listing
    from game.cli.delivery import Delivery
    from game.files.outputs import PICTURE, VALUES
    from game.files.values import values_csv
    from game.play.snapshot import Pane, Snapshot
    from game.worlds.catalogue import world_of
    from game.worlds.listing import Listing

    found = opened(args)
    level, world = found.level, world_of(found.level)
    problem = problem_in(world, args.level)
    with Delivery(args, {PICTURE: args.picture, VALUES: args.csv}, files_read(args.level, found)) as delivery:
        warn_of_flaws(level, args.level, notice)
        gamma, _, table, start, seconds = solved(world, args.sweeps, needs_table=bool(args.picture))
        if isinstance(table, Listing):
            tables, show = partial(named_tables, problem, table), partial(print_listing, problem, table)
        else:
            tables, show = partial(state_tables, problem, table), partial(print_states, problem, table)
            snapshot = Snapshot(level, (Pane(estimates=table),), ("q" if args.q else "values", "policy"))
            delivery.write(PICTURE, lambda: picture_of(snapshot, args))
        delivery.write(
            VALUES,
            lambda: values_csv(problem, table if isinstance(table, Listing) else problem.listing(table)),
        )
        if args.json:
            data = {"level": found.name, "gamma": gamma, "start_value": json_number(start)}
            print_json(data | {"seconds": seconds} | tables(args.q))
            return
        show(args.q)
        how = "exact" if args.sweeps is None else f"after {args.sweeps:,} sweeps"
        lines = {"Level": found.title, "Policy": f"{policy_name(level, args)}, γ = {gamma:.15g}, {how}"}
        print_summary(lines | {"Value of the start": figure(start, 6), "Solved in": f"{seconds:.3f} s"})
