"""`qarcade compare`: learning curves of agents, or of one setting's values, over many seeds."""

import json
import math
import os
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents.declare import helps
from agents.errors import InputError
from agents.settings import Settings
from game.cli import options
from game.cli.progress import progress_bar

if TYPE_CHECKING:
    from game.play.experiment import Contender, Experiment, Results
    from game.worlds.level import Level

_MOST_CONTENDERS = 24
_MOST_RUNS = 20_000


def add_arguments(parser: ArgumentParser) -> None:
    add, whole = parser.add_argument, options.whole
    options.add_level(parser)
    add("--agents", nargs="+", metavar="NAME|FILE.py", help="default: the level's agent")
    add("--vary", nargs="+", metavar=("SETTING", "VALUE"), help="run each agent with each value of a setting")
    add("--seeds", type=whole(1, 10_000), default=10, metavar="N", help="runs of each agent; default 10")
    add("--seed", type=whole(0, 2**31), default=0, metavar="S", help="the first seed; default 0")
    length = parser.add_mutually_exclusive_group().add_argument
    length("--episodes", type=whole(1, 10**9), metavar="N", help="episodes from the level's start, in a run")
    length("--steps", type=whole(1, 10**12), metavar="N", help="steps in a run; default: suits the level")
    add("--measure", choices=("return", "discounted", "length"), default="return", help="of each episode")
    add("--jobs", type=whole(1, 256), metavar="N", help="cores to use; default all")
    add("--csv", type=Path, metavar="FILE", help="write every curve as a table")
    add("--plot", type=Path, metavar="FILE", help="write a figure: .png, .svg or .pdf")
    add("--json", action="store_true", help="print one JSON object")
    options.add_settings(parser)


def run(args: Namespace) -> None:
    from game.files.curves import write_curves, write_figure
    from game.play.experiment import Experiment, conduct
    from game.worlds.catalogue import world_of

    opened = options.opened(args)
    options.require_start(opened.level, args.level)
    contenders = _contenders(opened.level, args)
    _check_outputs(args)
    length = args.episodes or args.steps or world_of(opened.level).tuning.budget
    experiment = Experiment(contenders, range(args.seed, args.seed + args.seeds), length, not args.episodes)
    began = time.perf_counter()
    with progress_bar("Comparing") as report:
        results = conduct(experiment, args.jobs or os.cpu_count() or 1, report)
    summary = _summary(results, args.measure) | {"seconds": time.perf_counter() - began}
    if not results.counts.any():
        options.notice("No episode from the level's start ended in so few steps.")
    if args.csv:
        write_curves(args.csv, results)
    if args.plot:
        write_figure(args.plot, results, args.measure, opened.title)
    print(json.dumps(summary, allow_nan=False) if args.json else _table(summary, experiment))


def _contenders(level: "Level", args: Namespace) -> "list[Contender]":
    from game.play.experiment import Contender

    agents, variants = args.agents or [level.agent.name], _variants(level, args)
    count = len(agents) * len(variants)
    if count > _MOST_CONTENDERS or count * args.seeds > _MOST_RUNS:
        limits = f"{_MOST_CONTENDERS} curves and {_MOST_RUNS:,} runs"
        raise InputError(
            f"that makes {count} curves and {count * args.seeds:,} runs; the limits are {limits}"
        )
    contenders, methods = [], []
    for agent in dict.fromkeys(agents):
        for suffix, variant in variants.items():
            chosen, method = options.with_agent(variant, agent)
            contenders.append(Contender(agent + suffix, chosen, None if method.compiled else method))
            methods.append(method)
    varied = [args.vary[0].replace("-", "_")] if args.vary else []
    options.warn_of_unused([*options.given_settings(args), *varied], methods)
    return contenders


def _variants(level: "Level", args: Namespace) -> "dict[str, Level]":
    """The level under each value of `--vary`, by what that adds to a label."""
    if not args.vary:
        return {"": level}
    name, values = args.vary[0].replace("-", "_"), args.vary[1:]
    if name not in helps(Settings):
        raise InputError(f"--vary cannot be {name}; choose from {', '.join(helps(Settings))}")
    if not values:
        raise InputError(f"--vary needs values after the setting, as in --vary {name} 0.1 0.5")
    if name in options.given_settings(args):
        raise InputError(f"{options.flag(name)} cannot be both set and varied")
    switches = {"true": True, "false": False}
    flags = {value: Namespace(**vars(args) | {name: switches.get(value, value)}) for value in values}
    return {f" {name}={value}": options.with_flags(level, given) for value, given in flags.items()}


def _check_outputs(args: Namespace) -> None:
    from game.files.curves import check_figure
    from game.files.storage import check_writable

    taken = {os.path.realpath(name) for name in (args.level, *(args.agents or ())) if Path(name).is_file()}
    for path, check in ((args.csv, check_writable), (args.plot, check_figure)):
        if path:
            check(path)
            if os.path.realpath(path) in taken:
                raise InputError(f"{path}: is named twice, and would be overwritten")
            taken.add(os.path.realpath(path))


def _summary(results: "Results", measure: str) -> dict[str, Any]:
    from game.play.intervals import interval

    experiment, points = results.experiment, results.counts.shape[2]
    agents: list[dict[str, Any]] = [{"agent": contender.label} for contender in experiment.contenders]
    for part, first in (("overall", 0), ("final", points - math.ceil(points / 10))):
        means, reaches = interval(results.means(measure, (first, points))[:, :, 0])
        for agent, mean, reach in zip(agents, means.tolist(), reaches.tolist(), strict=True):
            agent[part] = {"mean": _or_none(mean), "ci95": _or_none(reach)}
    length = {f"{experiment.unit}s": experiment.length}
    return {"measure": measure, "seeds": len(experiment.seeds), **length, "agents": agents}


def _or_none(number: float) -> float | None:
    return number if math.isfinite(number) else None


def _table(summary: dict[str, Any], experiment: "Experiment") -> str:
    from game.files.curves import AXIS_NAMES

    rows = [("agent", "whole run", "last tenth")]
    rows += [(each["agent"], _cell(**each["overall"]), _cell(**each["final"])) for each in summary["agents"]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [f"{name:{widths[0]}}   {whole:>{widths[1]}}   {last:>{widths[2]}}" for name, whole, last in rows]
    runs = f"{summary['seeds']:,} × {experiment.length:,} {experiment.unit}s"
    heading = f"{AXIS_NAMES[summary['measure']]} per episode while exploring: mean ± 95% interval over {runs}"
    return "\n".join([heading, "", *lines])


def _cell(mean: float | None, ci95: float | None) -> str:
    if mean is None:
        return "no episodes"
    if not ci95:
        return f"{mean:.4g}" if ci95 is None else f"{mean:.4g} ± 0"
    digits = min(max(0, 1 - math.floor(math.log10(ci95))), 6)  # two significant digits of the interval
    return f"{mean:.{digits}f} ± {ci95:.{digits}f}"
