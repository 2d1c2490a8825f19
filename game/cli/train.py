"""`qarcade train`: learn without a window."""

import threading
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents.errors import InputError
from game.cli.endings import on_first_ctrl_c
from game.cli.options import add_agent, add_level, add_seed, add_settings, notice, require_start, whole
from game.cli.progress import progress_bar
from game.cli.report import (
    add_outputs,
    check_picture,
    json_number,
    maze_tables,
    print_json,
    print_maze,
    print_summary,
    write_picture,
)

if TYPE_CHECKING:
    from game.play.judge import Optimum
    from game.play.run import Run

_MOST = 10**15


def add_arguments(parser: ArgumentParser) -> None:
    add_level(parser, optional=True)
    add_agent(parser)
    length = parser.add_mutually_exclusive_group()
    length.add_argument(
        "--steps", type=whole(0, _MOST), metavar="N", help="default: a budget that suits the level"
    )
    length.add_argument(
        "--episodes", type=whole(0, _MOST), metavar="N", help="those from random starts count too"
    )
    add_seed(parser)
    parser.add_argument("--save", type=Path, metavar="FILE", help="save the trained agent")
    parser.add_argument("--load", type=Path, metavar="FILE", help="carry on from a saved agent")
    parser.add_argument("--demo", metavar="FILE", help="first learn from the moves in a demo")
    add_outputs(parser)
    add_settings(parser)


def run(args: Namespace) -> None:
    from game.cli.starting import starting_run
    from game.files.saved_agents import check_saveable, save_agent
    from game.play.coach import advice_on
    from game.play.judge import greedy_return, optimum
    from game.play.snapshot import Snapshot
    from game.play.symptoms import counts_of
    from game.play.trainer import pane_of

    if not (args.level or args.load):
        raise InputError("train needs a LEVEL, or --load FILE (see `qarcade train --help`)")
    found, learner = starting_run(args)
    require_start(learner.level, args.level or str(args.load))
    check_picture(args.picture)
    if args.save:
        check_saveable(args.save)
    since = counts_of(learner)
    if args.demo:
        _study(learner, args.demo)
    interrupted = threading.Event()
    with on_first_ctrl_c(interrupted.set):
        learner.prepare()
        seconds = _train(learner, args, interrupted)
        if args.save:
            save_agent(args.save, learner.trained())
            notice(f"Saved the agent to {args.save}")
    if interrupted.is_set():
        notice(f"Interrupted after {learner.steps:,} steps.")
    if args.picture:
        overlays = ("q" if args.q else "values", "policy")
        write_picture(args.picture, Snapshot(learner.level, (pane_of(learner),), overlays))
    best = optimum(learner.world, learner.gamma)
    greedy = greedy_return(learner.world, learner.beliefs(), learner.gamma, learner.seed)
    _report(learner, found.name, seconds, interrupted.is_set(), best, greedy, args)
    if advice := advice_on(learner, best, greedy, since):
        notice(f"Coach: {advice.sentence}")


def _study(learner: "Run", name: str) -> None:
    from game.files.demos.collection import find_demo
    from game.files.demos.reader import Demo
    from game.play.demos.transitions import lesson_for
    from game.play.study import study

    moves = lesson_for(learner.level, Demo(find_demo(name)).moments())
    if not (count := study(learner, moves)):
        raise InputError(f"{name}: holds no move that could happen in this level")
    notice(f"Learned from {count:,} of the demo's {len(moves):,} moves")


def _train(learner: "Run", args: Namespace, interrupted: threading.Event) -> float:
    from game.play.chunks import in_chunks

    steps = learner.tuning.budget if args.steps is None and args.episodes is None else args.steps
    with progress_bar("Training") as show:
        began = time.perf_counter()
        for share in in_chunks(learner, steps, args.episodes):
            show(share)
            if interrupted.is_set():
                break
        return time.perf_counter() - began


def _report(
    learner: "Run",
    name: str,
    seconds: float,
    interrupted: bool,
    best: "Optimum | None",
    greedy: float,
    args: Namespace,
) -> None:
    from game.worlds.maze.world import Maze

    world, beliefs = learner.world, learner.beliefs()
    returns = {
        "recent_return": learner.recent_return,
        "greedy_return": greedy,
    } | ({"optimal_return": best.start_value} if best else {})
    if args.json:
        data: dict[str, Any] = {"level": name, "agent": learner.method.name, "seed": learner.seed}
        data |= {
            "steps": learner.steps,
            "episodes": learner.episodes,
            "seconds": seconds,
            "interrupted": interrupted,
        }
        data |= {key: json_number(value) for key, value in returns.items()}
        print_json(data | (maze_tables(world, beliefs, args.q) if isinstance(world, Maze) else {}))
        return
    if isinstance(world, Maze):
        print_maze(world, beliefs, args.q)
    exact = f"exact, from the start, γ = {learner.gamma:g}"
    recent = f"undiscounted mean of episodes from the start: the last {len(learner.recent)}"
    notes = {
        "recent_return": ("Return while exploring", recent),
        "greedy_return": ("Greedy return", exact if best else "mean of 100 fresh episodes"),
        "optimal_return": ("Best possible", exact),
    }
    lines = {
        "Agent": f"{learner.method.title} on {name}, seed {learner.seed}",
        "Trained": f"{learner.steps:,} steps, {learner.episodes:,} episodes, {seconds:.2f} s",
    }
    for key, value in returns.items():
        lines[notes[key][0]] = (
            "no episode from the start has finished" if value is None else f"{value:z.4f}  ({notes[key][1]})"
        )
    print_summary(lines)
