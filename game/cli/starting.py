"""The run that the arguments of `train` and of the game ask for."""

from argparse import Namespace
from dataclasses import replace
from functools import partial

from game.api.settings import with_policy_named
from game.api.starting import carried_on, fresh_run, taken_over
from game.cli.options import given_flags, notice, opened
from game.files.levels import Opened
from game.files.saved_agents import load_agent
from game.files.storage import readable
from game.play.training.run import Run


def starting_run(args: Namespace, found: Opened | None = None) -> tuple[Opened, Run]:
    """A fresh agent on LEVEL, or the one from --load. `found` is LEVEL, if it has been read."""
    if args.load:
        run = taken_over(load_agent(args.load, args.seed), f"{args.load}:", args.agent, notice)
        found = opened(args, found) if args.level else Opened(run.level, readable(args.load.stem))
        with_policy = partial(with_policy_named, policy=args.policy)
        run = carried_on(
            run, f"{args.load}:", found.level, args.level, given_flags(args), with_policy, notice
        )
    else:
        found = opened(args, found)
        run = fresh_run(found.level, args.agent, args.seed, given_flags(args), notice)
    return replace(found, level=run.level), run
