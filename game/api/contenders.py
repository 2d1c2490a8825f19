"""Who takes part in a comparison: each agent with each combination of the varied values."""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

from agents.agent import Method
from agents.catalogue import Settings
from agents.support.declare import helps
from agents.support.errors import InputError
from game.api.settings import Notice, flag, keys_of, require_start, warn_of_unused, with_method, with_settings
from game.play.experiments.experiment import Contender
from game.worlds.level import Level

_MOST_CONTENDERS = 24
_MOST_POINTS = 50  # on a curve against a varied number
_MOST_RUNS = 20_000
_SWITCHES = {"true": True, "false": False}


def contenders_for(
    level: Level,
    name: str,
    agents: Sequence[str | Method],
    vary: Iterable[Sequence[Any]],
    given: dict[str, Any],
    seeds: int,
    notice: Notice,
    against: str | None = None,
) -> list[Contender]:
    """Each of `vary` is a setting or a key, and then its values. Those of `against` lie along one curve."""
    named = {each if isinstance(each, str) else each.name: each for each in agents or [level.agent.name]}
    varied = _varied(level, vary, given)
    count = len(named) * math.prod(map(len, varied.values()))
    curves = count // _points_against(against, varied)
    if curves > _MOST_CONTENDERS or count * seeds > _MOST_RUNS:
        limits = f"{_MOST_CONTENDERS} curves and {_MOST_RUNS:,} runs"
        raise InputError(f"that makes {curves:,} curves and {count * seeds:,} runs; the limits are {limits}")
    contenders, methods = [], []
    for (label, agent), values in product(named.items(), product(*varied.values())):
        choice = dict(zip(varied, values, strict=True))
        own = {key: _SWITCHES.get(str(value).lower(), value) for key, value in choice.items()}
        chosen, method = with_method(with_settings(level, given | own), agent, notice)
        texts = tuple((key, _brief(value)) for key, value in choice.items())
        label += "".join(f" {key}={text}" for key, text in texts)
        require_start(chosen, name)
        contenders.append(Contender(label, chosen, method if method.by_student else None, texts))
        methods.append(method)
    warn_of_unused([*given, *varied], methods, notice)
    return contenders


def _points_against(against: str | None, varied: dict[str, list[Any]]) -> int:
    if against is None:
        return 1
    if against not in varied:
        typed = against.replace("_", "-")
        raise InputError(
            f"--against needs a number that is varied, as in --vary {typed} 0.1 0.5 --against {typed}"
        )
    for value in varied[against]:
        try:
            float(_brief(value))
        except ValueError:
            raise InputError(f"--against needs numbers, but {flag(against)} is varied over {value}") from None
    if len(varied[against]) > _MOST_POINTS:
        raise InputError(f"--against takes up to {_MOST_POINTS} values")
    return len(varied[against])


def _brief(value: Any) -> str:
    """numpy's ranges have numbers like 0.30000000000000004."""
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _varied(level: Level, vary: Iterable[Sequence[Any]], given: dict[str, Any]) -> dict[str, list[Any]]:
    varied: dict[str, list[Any]] = {}
    names = [*helps(Settings), *keys_of(type(level))]
    for typed, *values in vary:
        name = typed.replace("-", "_")
        if name not in names:
            raise InputError(f"--vary cannot be {typed}; choose from {', '.join(names).replace('_', '-')}")
        if not values:
            raise InputError(f"--vary needs values after the setting, as in --vary {typed} 0.1 0.5")
        if name in given:
            raise InputError(f"{flag(name)} cannot be both set and varied")
        varied[name] = list({_brief(value): value for value in [*varied.get(name, ()), *values]}.values())
    return varied
