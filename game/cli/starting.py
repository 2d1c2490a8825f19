"""The run that `train` and the game start from."""

from argparse import Namespace
from dataclasses import replace

from agents.agent import Method
from agents.support.errors import InputError
from game.cli.options import (
    given_flags,
    given_settings,
    notice,
    opened,
    warn_of_unused,
    with_agent,
    with_flags,
    with_policy_flag,
)
from game.files.levels import Opened
from game.files.saved_agents import load_agent
from game.files.storage import readable
from game.play.training.fit import kind_of
from game.play.training.run import Run


def starting_run(args: Namespace, found: Opened | None = None) -> tuple[Opened, Run]:
    """A fresh agent on LEVEL, or the one from --load. `found` is LEVEL, if it has been read."""
    if args.load:
        found, run = _loaded(args, found)
    else:
        found = opened(args, found)
        level, method = with_agent(found.level, args.agent)
        found, run = replace(found, level=level), Run(level, args.seed or 0, method)
    warn_of_unused(given_settings(args), [run.method])
    return found, run


def _loaded(args: Namespace, found: Opened | None) -> tuple[Opened, Run]:
    """It keeps its own settings, except for flags. Given a LEVEL too, it moves to that world."""
    run = load_agent(args.load, args.seed)
    if args.agent and (method := with_agent(run.level, args.agent)[1]) is not run.method:
        run = _as_method(run, method, args)
    found = opened(args, found) if args.level else Opened(run.level, readable(args.load.stem))
    level = with_flags(found.level.replace(agent=run.level.agent), given_flags(args))
    level = with_policy_flag(level, args)
    if bool(level.agent.policy) != run.method.predicts:
        holds = "only the values of a given policy" if run.method.predicts else f"a {run.method.name} agent"
        remedy = "" if run.method.predicts else "; to evaluate its policy, give it as --policy and not --load"
        raise InputError(f"{args.load}: holds {holds}, so it cannot carry on with that --policy{remedy}")
    if kind_of(level) != kind_of(run.level):
        other = f"{args.level or 'this'} is {kind_of(level)}"
        raise InputError(f"{args.load}: was trained on {kind_of(run.level)}, but {other}")
    if not level.same_world(run.level):
        notice(f"{args.load}: was trained on another version of this world; it keeps what it learned")
    if args.initial_q is not None:
        notice("--initial-q has no effect here: a saved agent has its values already")
    rebuilt = any(
        getattr(level.agent, name) != getattr(run.level.agent, name) for name in run.method.fixed_settings
    )
    run.edit(level)
    if rebuilt:
        run = Run.resume(run.checkpoint(), method=run.method)
    return replace(found, level=level), run


def _as_method(run: Run, method: Method, args: Namespace) -> Run:
    if not method.by_student or run.method.stochastic:
        raise InputError(f"{args.load}: holds a {run.method.name} agent, not {args.agent}")
    return Run.resume(run.checkpoint(), method=method)
