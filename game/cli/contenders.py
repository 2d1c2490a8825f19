"""Who takes part in `compare`: each agent with each combination of the varied values."""

import math
from argparse import Namespace
from itertools import product

from agents.catalogue import Settings
from agents.support.declare import helps
from agents.support.errors import InputError
from game.cli import options
from game.cli.level_keys import flag, keys_of
from game.play.experiments.experiment import Contender
from game.worlds.level import Level

_MOST_CONTENDERS = 24
_MOST_RUNS = 20_000
_SWITCHES = {"true": True, "false": False}


def contenders_for(level: Level, args: Namespace) -> list[Contender]:
    agents, varied = dict.fromkeys(args.agents or [level.agent.name]), _varied(level, args)
    count = len(agents) * math.prod(map(len, varied.values()))
    if count > _MOST_CONTENDERS or count * args.seeds > _MOST_RUNS:
        limits = f"{_MOST_CONTENDERS} curves and {_MOST_RUNS:,} runs"
        raise InputError(
            f"that makes {count:,} curves and {count * args.seeds:,} runs; the limits are {limits}"
        )
    contenders, methods = [], []
    for agent, values in product(agents, product(*varied.values())):
        choice = dict(zip(varied, values, strict=True))
        given = {name: _SWITCHES.get(value.lower(), value) for name, value in choice.items()}
        chosen, method = options.with_agent(
            options.with_flags(level, options.given_flags(args) | given), agent
        )
        label = agent + "".join(f" {name}={value}" for name, value in choice.items())
        options.require_start(chosen, args.level)
        contenders.append(Contender(label, chosen, method if method.by_student else None))
        methods.append(method)
    options.warn_of_unused([*options.given_settings(args), *varied], methods)
    return contenders


def _varied(level: Level, args: Namespace) -> dict[str, list[str]]:
    varied: dict[str, list[str]] = {}
    names = [*helps(Settings), *keys_of(type(level))]
    for typed, *values in args.vary or ():
        name = typed.replace("-", "_")
        if name not in names:
            raise InputError(f"--vary cannot be {typed}; choose from {', '.join(names).replace('_', '-')}")
        if not values:
            raise InputError(f"--vary needs values after the setting, as in --vary {typed} 0.1 0.5")
        if name in options.given_flags(args):
            raise InputError(f"{flag(name)} cannot be both set and varied")
        varied[name] = list(dict.fromkeys([*varied.get(name, ()), *values]))
    return varied
