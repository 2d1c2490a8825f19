"""Arguments that several commands share."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from agents.catalogue import Settings
from agents.support.declare import changed, helps, knobs
from agents.support.errors import InputError
from game.cli.level_keys import flag, given_keys, with_key

# Everything else is imported on use, so that --help answers at once.
if TYPE_CHECKING:
    from agents.agent import Method
    from game.files.levels import Opened
    from game.worlds.level import Level


def notice(text: str) -> None:
    print(text, file=sys.stderr)


def whole(low: int, high: int) -> Callable[[str], int]:
    """An argument type that also takes 1e6 and 1_000_000."""

    def parse(text: str) -> int:
        value = _number(text)
        if isinstance(value, str) or not low <= value <= high or value != int(value):
            raise ArgumentTypeError(f"must be a whole number from {low:,} to {high:,}, not {text}")
        return int(value)

    return parse


def _number(text: str) -> float | str:
    try:
        value = float(text)
    except ValueError:
        return text
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def add_level(parser: ArgumentParser, optional: bool = False) -> None:
    about = "a built-in name, one of your own levels, a level, map or MDP file, or gym:NAME"
    parser.add_argument("level", metavar="LEVEL", nargs="?" if optional else None, help=about)
    parser.add_argument("--format", metavar="NAME", help="the map's format, where it cannot be told")
    about = 'what a map\'s symbols mean, as in "X=wall,o=floor,A=start,B=goal,2=pit,7=-5"'
    parser.add_argument("--legend", metavar="TEXT", help=about)


def add_force(parser: ArgumentParser, about: str = "let an output replace a file of another kind") -> None:
    parser.add_argument("--force", action="store_true", help=about)


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=whole(0, 2**32 - 1), metavar="S", help="default 0")


def add_agent(parser: ArgumentParser) -> None:
    parser.add_argument("--agent", metavar="NAME|FILE.py", help="a built-in method, or your own agent")


def add_settings(parser: ArgumentParser, only: tuple[str, ...] | None = None) -> None:
    group = parser.add_argument_group("agent settings (they override the level's [agent] table)")
    about = "evaluate this policy: random, a saved agent, a maze drawn in ^>v<, or a CSV; optimal for none"
    group.add_argument("--policy", metavar="random|FILE", help=about)
    for name, about in helps(Settings).items():
        if only and name not in only:
            continue
        if knob := knobs(Settings).get(name):
            group.add_argument(flag(name), metavar="N" if knob.whole else "X", help=about)
        else:
            group.add_argument(flag(name), action=BooleanOptionalAction, help=about)


def with_setting(settings: Settings, name: str, given: Any) -> Settings:
    """Settings with one more flag applied. `given` is as typed, or a bool."""
    try:
        return changed(settings, **{name: _number(given) if isinstance(given, str) else given})
    except InputError as error:
        raise InputError(f"{flag(name)}{str(error).removeprefix(name)}, not {given}") from None


def given_settings(args: Namespace) -> dict[str, Any]:
    return {name: value for name in helps(Settings) if (value := getattr(args, name, None)) is not None}


def given_flags(args: Namespace) -> dict[str, Any]:
    return given_keys(args) | given_settings(args)


def with_flags(level: "Level", given: dict[str, Any]) -> "Level":
    """`given` holds agent settings and level keys, each as typed or as a bool."""
    # A given α or ε is constant unless its decay is given too, whatever decay the level has.
    unset = {f"{name}_decay": None for name in ("alpha", "epsilon") if name in given}
    for name, value in (unset | given).items():
        if name in helps(Settings):
            level = level.replace(agent=with_setting(level.agent, name, value))
        else:
            level = with_key(level, name, _number(value) if isinstance(value, str) else value)
    return level


def opened(args: Namespace, found: "Opened | None" = None) -> "Opened":
    """The level that the arguments name, unless it is `found` already, with their settings applied."""
    from dataclasses import replace

    from game.files.levels import open_level

    found = found or open_level(args.level, args.format, args.legend)
    for note in found.notes:
        notice(f"{args.level}: {note}")
    return replace(found, level=with_policy_flag(with_flags(found.level, given_flags(args)), args))


def policy_path(args: Namespace) -> Path | None:
    given = getattr(args, "policy", None)
    return None if given in (None, "random", "optimal") else Path(str(given))


def with_policy_flag(level: "Level", args: Namespace) -> "Level":
    from game.worlds.policies import RANDOM, with_policy

    if path := policy_path(args):
        from game.files.policies import read_policy

        return with_policy(level, read_policy(path, level))
    given = getattr(args, "policy", None)
    return level if given is None else with_policy(level, RANDOM if given == RANDOM else "")


def policy_name(level: "Level", args: Namespace) -> str:
    from game.files.storage import readable

    known = {"": "optimal", "random": "random"}
    return known.get(level.agent.policy) or readable(args.policy or "the level's own")


def with_agent(level: "Level", agent: str | None) -> "tuple[Level, Method]":
    """The method that `--agent` names, and the level set to use it."""
    from agents.catalogue import method_for, method_named

    if agent and agent.lower().endswith(".py"):
        from game.files.own_agent import load_method

        # A level never names code. Saved, such an agent is a plain table, which Q-learning can take over.
        return level.replace(agent=changed(level.agent, name=Settings().name)), load_method(Path(agent))
    method = method_for(method_named(agent or level.agent.name), level.agent)
    if agent and agent != method.name:
        notice(f"With a given policy there is nothing for {agent} to improve, so {method.title} evaluates it")
    return level.replace(agent=changed(level.agent, name=method.name)), method


def require_start(level: "Level", name: str) -> None:
    if level.start_missing:
        raise InputError(f'{name}: map has no start; mark one with S, or set start = "anywhere"')


def flaws_of(level: "Level") -> list[str]:
    """Why no agent can do well, as when no goal can be reached."""
    from game.worlds.catalogue import world_of

    flaw = None if level.agent.policy else world_of(level).flaw()
    return [f"{flaw[0]}: {flaw[1]}."] if flaw else []


def warn_of_flaws(level: "Level", name: str) -> None:
    for flaw in flaws_of(level):
        notice(f"{name}: {flaw}")


def warn_of_unused(names: Iterable[str], methods: "list[Method]") -> None:
    """Say so if a flag belongs to some other method, since it would silently do nothing."""
    from agents.catalogue import METHODS

    for name in names:
        readers = [method.name for method in METHODS.values() if name in method.own_settings]
        if readers and not any(name in method.own_settings for method in methods):
            notice(f"{flag(name)} has no effect here: it is a setting of {' and '.join(readers)}")
        elif name.startswith("epsilon") and all(method.stochastic for method in methods):
            how = "follows the given policy" if methods[0].predicts else "explores by its own probabilities"
            notice(f"{flag(name)} has no effect here: {methods[0].name} {how}")
