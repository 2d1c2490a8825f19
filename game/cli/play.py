"""`qarcade [LEVEL]`: open the game."""

import gc
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from agents.support.errors import InputError
from game.api.window import Show, are_slides, run_until_quit, showing_demo, showing_puzzle, showing_slides
from game.cli.endings import explain
from game.cli.options import add_agent, add_level, add_seed, given_settings, mention_settings, notice

if TYPE_CHECKING:
    from game.files.levels import Opened
    from game.files.maps.drawing import Drawing
    from game.play.training.run import Run
    from game.ui.app import App
    from game.ui.library.homework import Homework


def add_arguments(parser: ArgumentParser) -> None:
    add_level(parser, optional=True)
    add_agent(parser)
    parser.add_argument(
        "--exercise", metavar="NAME", help="check --agent against it, each time that it is saved"
    )
    add_seed(parser)
    parser.add_argument("--load", type=Path, metavar="FILE", help="carry on with a saved agent")
    mention_settings(parser)


def run(args: Namespace) -> None:
    gc.disable()  # until the window opens: imports leave no garbage, and looking takes a sixth of their time
    try:
        from agents.support.jit import compiling_in_background

        with compiling_in_background():
            _open(args)
    finally:
        gc.enable()


def _open(args: Namespace) -> None:
    from game.cli.starting import starting_run
    from game.files.demos.collection import is_demo
    from game.files.levels import Opened, built_in_names, read_level
    from game.files.saved_agents import is_agent
    from game.ui.app import App

    has_settings = args.agent or args.policy or args.seed is not None or given_settings(args)
    if args.level and are_slides(args.level):
        if args.load or has_settings or args.exercise or args.format or args.legend:
            raise InputError(f"{args.level}: slides open as they were saved, and take no settings")
        play_showing(showing_slides(Path(args.level)))
        return
    if args.level and is_demo(Path(args.level)):
        if args.load or has_settings:
            raise InputError(f"{args.level}: is a demo, which plays as it was recorded and takes no settings")
        play_showing(showing_demo(Path(args.level)))
        return
    if args.level and not args.load and is_agent(Path(args.level)):
        args.level, args.load = None, Path(args.level)
    elif not (args.level or args.load) and has_settings:
        args.level = built_in_names()[0]
    # Before the window opens, so that bad input is one message and not a flash.
    homework = _homework(args)
    found = read_level(args.level, args.format, args.legend) if args.level else None
    if found is not None and not isinstance(found, Opened):
        play_map(args, found, homework)
        return
    if found and found.level.puzzle and not (args.load or has_settings):
        play_showing(showing_puzzle(found, args.level))
        return
    start = starting_run(args, found) if args.level or args.load else None
    if start and homework and homework.is_planner and not start[1].world.problem:
        raise InputError(
            f"{homework.code.path}: needs a maze or another finite MDP, which {args.level} is not"
        )
    app = App()
    if start:
        _watch(app, args, start, homework)
    play(app)


def _homework(args: Namespace) -> "Homework | None":
    """A planner is no agent, so the level keeps its own."""
    if not (args.agent or "").lower().endswith(".py"):
        if args.exercise:
            raise InputError("--exercise needs the file to check, as --agent FILE.py")
        return None
    from game.files.own_code import OwnCode
    from game.files.solutions import exercise_of
    from game.play.exercises.catalogue import exercise_named
    from game.ui.library.homework import Homework

    path = Path(args.agent)
    exercise = exercise_named(args.exercise) if args.exercise else exercise_of(OwnCode(path))
    homework = Homework(path, exercise) if exercise else None
    if homework and homework.is_planner:
        args.agent = None
    return homework


def _watch(app: "App", args: Namespace, start: "tuple[Opened, Run]", homework: "Homework | None") -> None:
    document = app.go.level(*start, afresh=_afresh(args))
    document.live.pacer.paused = args.load is not None  # or it would have converged before anyone looked
    if homework:
        document.set_homework(homework)


def play_map(args: Namespace, drawing: "Drawing", homework: "Homework | None") -> None:
    """Its key is shown first. A map that is not in doubt waits behind the key, ready to go."""
    from game.cli.starting import starting_run
    from game.files.levels import Opened, settled
    from game.ui.app import App

    sure = None if drawing.in_doubt else settled(drawing, args.level)
    start = starting_run(args, sure) if sure else None
    app = App()

    def watch(made: "tuple[Opened, Run]") -> None:
        _watch(app, args, made, homework)

    def accept(chosen: Opened) -> None:
        if not sure or chosen.level != sure.level:
            app.errand(lambda: starting_run(args, chosen), watch)

    if start:
        watch((replace(start[0], notes=()), start[1]))
    app.filing.show_key(drawing, accept)
    play(app)


def _afresh(args: Namespace) -> bool:
    """The agent kept from last time must not replace a seeded run, or a loaded one."""
    return args.seed is not None or args.load is not None


def play_showing(show: Show) -> None:
    from game.ui.app import App

    show(app := App())
    play(app)


def play(app: "App") -> None:
    """Run until the user quits. However it ends, unsaved work is written first."""
    gc.freeze()
    gc.enable()
    try:
        run_until_quit(app)
    finally:
        statuses = [explain(problem) for problem in app.shut_down()]
        if not statuses and sys.exception() and any(document.unsaved for document in app.documents.all):
            notice("Unsaved work will be offered at the next start.")
    if statuses:
        raise SystemExit(min(statuses))
