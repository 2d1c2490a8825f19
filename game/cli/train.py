"""`qarcade train`: learn without a window."""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents.support.errors import InputError
from game.api import limits
from game.api.settings import require_start
from game.cli.digits import figure, json_number
from game.cli.level_keys import add_level_keys
from game.cli.options import (
    add_agent,
    add_level,
    add_seed,
    add_settings,
    notice,
    policy_name,
    whole,
)
from game.cli.report import add_outputs, picture_of, print_json, print_states, print_summary, state_tables

if TYPE_CHECKING:
    from game.cli.training import Training
    from game.play.coach.assessment import Assessment
    from game.play.training.run import Run


def add_arguments(parser: ArgumentParser) -> None:
    add_level(parser, optional=True)
    add_agent(parser)
    length = parser.add_mutually_exclusive_group()
    length.add_argument(
        "--steps", type=whole(*limits.TRAINING), metavar="N", help="default: a budget that suits the level"
    )
    length.add_argument(
        "--episodes", type=whole(*limits.TRAINING), metavar="N", help="those from random starts count too"
    )
    add_seed(parser)
    parser.add_argument(
        "--save", type=Path, metavar="FILE", help="save the agent, also now and then on the way"
    )
    parser.add_argument("--load", type=Path, metavar="FILE", help="carry on from a saved agent")
    parser.add_argument("--demo", metavar="FILE", help="first learn from the moves in a demo")
    add_outputs(parser)
    add_settings(parser)
    add_level_keys(parser)


def run(args: Namespace) -> None:
    from game.api.inputs import files_read
    from game.api.starting import study
    from game.cli.delivery import Delivery
    from game.cli.starting import starting_run
    from game.cli.training import Training
    from game.files.demos.collection import find_demo
    from game.files.outputs import AGENT, PICTURE, VALUES
    from game.files.values import values_csv
    from game.play.coach.assessment import assess
    from game.play.coach.symptoms import counts_of
    from game.play.session.trainer import pane_of
    from game.play.snapshot import Snapshot

    if not (args.level or args.load):
        raise InputError("train needs a LEVEL, or --load FILE (see `qarcade train --help`)")
    found, run = starting_run(args)
    require_start(run.level, args.level or str(args.load))
    problem = run.world.problem
    if args.csv and not problem:
        raise InputError("--csv lists every state, so it is for mazes and other finite MDPs; try --picture")
    demos = [find_demo(args.demo)] if args.demo else []
    inputs = [*files_read(args.level, found, [run.method]), *demos]
    with Delivery(args, {AGENT: args.save, PICTURE: args.picture, VALUES: args.csv}, inputs) as delivery:
        since = counts_of(run)
        for demo in demos:
            study(run, demo, args.demo, notice)
        training = Training(run, delivery)
        training.carry_out(args.steps, args.episodes)
        overlays = ("q" if args.q else "values", "policy")
        delivery.write(PICTURE, lambda: picture_of(Snapshot(run.level, (pane_of(run),), overlays), args))
        if problem:
            with_q = not run.method.predicts
            delivery.write(VALUES, lambda: values_csv(problem, problem.listing(run.estimates()), with_q))
        assessment = assess(run, since)
        if args.q and run.method.predicts:
            notice("--q has no effect here: only state values are learned; `qarcade solve --q` gives Q")
        report = _print_json if args.json else partial(_print_report, policy=policy_name(run.level, args))
        report(training, assessment, found.name, args.q and not run.method.predicts)
        if assessment.obstacle:
            notice(f"An exact return could not be worked out, so the Coach is silent: {assessment.obstacle}.")
        if assessment.advice:
            notice(f"Coach: {assessment.advice.sentence}")


def _returns(run: "Run", assessment: "Assessment") -> dict[str, float | None]:
    if run.method.predicts and (problem := run.world.problem):
        from game.play.evaluation.measures import from_start

        return {
            "recent_return": run.recent_return,
            "start_value": from_start(problem, run.estimates().values()),
            "exact_start_value": assessment.optimal,
            "rms_error": assessment.error,
        }
    returns = {"recent_return": run.recent_return, "greedy_return": assessment.greedy}
    solvable = assessment.optimal is not None or assessment.obstacle
    return returns | ({"optimal_return": assessment.optimal} if solvable else {})


def _print_json(training: "Training", assessment: "Assessment", name: str, with_q: bool) -> None:
    run, world = training.run, training.run.world
    data: dict[str, Any] = {
        "level": name,
        "agent": run.method.name,
        "seed": run.seed,
        "steps": run.steps,
        "episodes": run.episodes,
        "episodes_from_start": training.from_start,
        "seconds": training.seconds,
        "interrupted": training.interrupted.is_set(),
    }
    if assessment.estimate is not None:
        data["greedy_estimate"] = assessment.estimate
    data |= {key: json_number(value) for key, value in _returns(run, assessment).items()}
    print_json(data | (state_tables(world.problem, run.estimates(), with_q) if world.problem else {}))


def _print_report(
    training: "Training", assessment: "Assessment", name: str, with_q: bool, policy: str
) -> None:
    from game.play.coach.assessment import SAMPLED_EPISODES

    run, world = training.run, training.run.world
    if world.problem:
        print_states(world.problem, run.estimates(), with_q, "Likeliest" if run.method.predicts else "Best")
    lines = {
        "Agent": f"{run.method.title} on {name}, seed {run.seed}",
        "Trained": f"{run.steps:,} steps, {run.episodes:,} episodes, {training.seconds:.2f} s",
    }
    if run.method.predicts:
        lines["Policy"] = policy
    if elsewhere := training.episodes - training.from_start:
        lines["Episodes"] = (
            f"{training.from_start:,} from the start, as curves and `compare` count them, and "
            f"{elsewhere:,} from random starts (--random-starts 0 turns those off)"
        )
    returns = _returns(run, assessment)
    exact = f"exact, from the start, γ = {run.gamma:.15g}"
    recent = f"undiscounted mean of episodes from the start: the last {len(run.recent)}"
    greedy, unsolved = exact if "optimal_return" in returns else "mean of 100 fresh episodes", "not known"
    how = "under the policy" if run.method.predicts else "while exploring"
    notes = {
        "start_value": ("Value of the start", "as learned", unsolved),
        "exact_start_value": ("Its exact value", f"under this policy, γ = {run.gamma:.15g}", unsolved),
        "rms_error": ("RMS error", "of the learned values, over all states", unsolved),
        "recent_return": (f"Return {how}", recent, "no episode from the start has finished"),
        "greedy_return": ("Greedy return", greedy, unsolved),
        "optimal_return": ("Best possible", exact, unsolved),
    }
    if assessment.estimate is not None:
        returns["greedy_return"] = assessment.estimate
        greedy = f"only an estimate: the discounted mean of {SAMPLED_EPISODES} episodes"
        notes["greedy_return"] = ("Greedy return", greedy, unsolved)
    for key, value in returns.items():
        label, note, lacking = notes[key]
        lines[label] = lacking if value is None else f"{figure(value, 4)}  ({note})"
    print_summary(lines)
