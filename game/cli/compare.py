"""`qarcade compare`: learning curves of agents, or of settings' values, over many seeds."""

import os
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from agents.support.errors import InputError
from game.api import limits
from game.cli import options
from game.cli.digits import printable
from game.cli.level_keys import add_level_keys
from game.cli.progress import progress_bar
from game.cli.report import print_json


def add_arguments(parser: ArgumentParser) -> None:
    add, whole = parser.add_argument, options.whole
    options.add_level(parser)
    add("--agents", nargs="+", action="extend", metavar="NAME|FILE.py", help="default: the level's agent")
    about = "try each value of an agent setting or a level key; repeat it for every combination"
    add("--vary", nargs="+", action="append", metavar=("SETTING", "VALUE"), help=about)
    add("--seeds", type=whole(*limits.SEEDS), default=10, metavar="N", help="runs of each agent; default 10")
    add("--seed", type=whole(*limits.FIRST_SEED), default=0, metavar="S", help="the first seed; default 0")
    length = parser.add_mutually_exclusive_group().add_argument
    about = "episodes in a run; as in a book, with no random starts and no limit unless you set them"
    length("--episodes", type=whole(*limits.EPISODES), metavar="N", help=about)
    length("--steps", type=whole(*limits.STEPS), metavar="N", help="steps in a run; default: suits the level")
    about = "of each episode (default: return); or the values' RMS error; or the share of moves named by --of"
    add("--measure", choices=("return", "discounted", "length", "error", "share"), help=about)
    add("--of", nargs=2, metavar=("STATE", "ACTION"), help="measure how often this action is taken there")
    add("--jobs", type=whole(*limits.JOBS), metavar="N", help="cores to use; default all")
    add("--csv", type=Path, metavar="FILE", help="write every curve as a table")
    add("--plot", type=Path, metavar="FILE", help="write a figure: .png, .svg or .pdf")
    about = "plot each whole run's mean against this varied number, in place of the learning curves"
    add("--against", type=lambda name: name.replace("-", "_"), metavar="SETTING", help=about)
    options.add_theme(parser, "light")
    add("--json", action="store_true", help="print one JSON object")
    options.add_force(parser)
    options.add_settings(parser)
    add_level_keys(parser)


def run(args: Namespace) -> None:
    from game.api.comparison import advice_on, experiment_of, flaws_in, measure_for, summary_of, table_of
    from game.api.contenders import contenders_for
    from game.api.inputs import files_read
    from game.cli.delivery import Delivery
    from game.files.curves import curves_csv, figure_of
    from game.files.outputs import CURVES, FIGURE
    from game.play.experiments.experiment import conduct

    args.measure = measure_for(args.measure, args.of)
    if args.against and not args.plot:
        raise InputError("--against says what to plot, so it needs --plot FILE")
    opened, given = options.opened(args), options.given_flags(args)
    contenders = contenders_for(
        opened.level,
        args.level,
        args.agents,
        args.vary or (),
        given,
        args.seeds,
        options.notice,
        args.against,
    )
    seeds, pair = range(args.seed, args.seed + args.seeds), args.of and tuple(args.of)
    experiment = experiment_of(contenders, seeds, args.episodes, args.steps, args.measure, pair)
    inputs = files_read(args.level, opened, (each.own for each in contenders))
    with Delivery(args, {CURVES: args.csv, FIGURE: args.plot}, inputs) as delivery:
        for flaw in flaws_in(experiment):
            options.notice(f"{args.level}: {flaw}")
        began = time.perf_counter()
        with progress_bar("Comparing") as report:
            results = conduct(experiment, args.jobs or os.cpu_count() or 1, report)
        seconds = time.perf_counter() - began
        for kind, output in list(delivery.outputs.items()):
            if results.interruption and output.path.exists():  # Ctrl+C may have been meant to save it
                options.notice(f"{output.path} is left as it was, since this comparison is incomplete.")
                del delivery.outputs[kind]
        delivery.write(CURVES, lambda: curves_csv(results))
        delivery.write(
            FIGURE,
            lambda: figure_of(
                results, args.measure, opened.title, args.plot.suffix, args.theme, args.against
            ),
        )
        summary = summary_of(results, args.measure)
        if args.json:
            print_json(summary | {"seconds": seconds, "interrupted": bool(results.interruption)})
            for note in summary["notes"]:
                options.notice(note)
        else:
            print(*map(printable, table_of(summary, experiment)), sep="\n", flush=True)
        for verdict in advice_on(results):
            options.notice(f"Coach: {verdict}")
