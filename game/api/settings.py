"""Applies the settings and keys that a user gives, as flags or as keywords, to a level."""

import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from agents.catalogue import METHODS, Settings
from agents.support.declare import changed, helps
from agents.support.errors import InputError

# Everything else is imported on use, so that --help answers at once.
if TYPE_CHECKING:
    from agents.agent import Method
    from game.worlds.level import Level

Notice = Callable[[str], object]  # is told what the user should know, but what stops nothing


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def as_number(text: str) -> float | str:
    try:
        value = float(text)
    except ValueError:
        return text
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def keys_of(kind: "type[Level]") -> dict[str, Any]:
    """With their defaults."""
    from game.worlds.level import Level

    fields = msgspec.structs.fields(kind)
    return {field.name: field.default for field in fields if field.name not in Level.__struct_fields__}


def all_keys() -> dict[str, Any]:
    from game.worlds.catalogue import WORLDS

    return {name: value for world in WORLDS.values() for name, value in keys_of(world.level_type).items()}


def with_settings(level: "Level", given: dict[str, Any]) -> "Level":
    """`given` holds agent settings and level keys, each as plain data or as typed."""
    # A given α or ε is constant unless its decay is given too, whatever decay the level has.
    unset = {f"{name}_decay": None for name in ("alpha", "epsilon") if name in given}
    for name, value in (unset | given).items():
        if name in helps(Settings):
            level = level.replace(agent=_with_setting(level.agent, name, value))
        else:
            level = _with_key(level, name, as_number(value) if isinstance(value, str) else value)
    return level


def _with_setting(settings: Settings, name: str, given: Any) -> Settings:
    try:
        return changed(settings, **{name: as_number(given) if isinstance(given, str) else given})
    except InputError as error:
        rule = str(error).removeprefix(name).partition(", not ")[0]
        raise InputError(f"{flag(name)}{rule}, not {given}") from None


def _with_key(level: "Level", name: str, value: Any) -> "Level":
    """`value` is a number, a bool, or text as it would stand in the level's file."""
    if name not in (keys := keys_of(type(level))):
        choices = ", ".join(map(flag, keys))
        raise InputError(f"{flag(name)} is not a key of a {level.world} level; choose from {choices}")
    knob = next((knob for knob in level.knobs() if knob.name == name), None)
    try:
        if knob and not isinstance(value := _as_data(value), dict):  # one number may stand for a table
            if type(value) not in (int, float) or not knob.low <= value <= knob.high:
                raise InputError(f"must be a number from {knob.low:,} to {knob.high:,}")
            return level.with_setting(name, value).cleaned()
        return level.with_key(name, _as_data(value))
    except InputError as error:
        raise InputError(f"{flag(name)} {value}: {str(error).removeprefix(f'{name} ')}") from None


def _as_data(value: Any) -> Any:
    if not (isinstance(value, str) and value.startswith(("[", "{"))):
        return value
    try:
        return tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        raise InputError("is not a list or a table as TOML writes them") from None


def policy_path(policy: str | None) -> Path | None:
    return None if policy is None or policy in ("random", "optimal") else Path(policy)


def with_policy_named(level: "Level", policy: str | None) -> "Level":
    """`policy` is random, optimal or a file. None leaves the level's own."""
    from game.worlds.policies import RANDOM, with_policy

    if path := policy_path(policy):
        from game.files.policies import read_policy

        return with_policy(level, read_policy(path, level))
    return level if policy is None else with_policy(level, RANDOM if policy == RANDOM else "")


def with_method(level: "Level", agent: "str | Method | None", notice: Notice) -> "tuple[Level, Method]":
    """The method that is named, or is in a file or a class of the user's, and the level set to use it."""
    from agents.catalogue import method_for, method_named

    if isinstance(agent, str) and agent.lower().endswith(".py"):
        from game.files.own_agent import load_method

        agent = load_method(Path(agent))
    if not (agent is None or isinstance(agent, str)):
        # A level never names code. Saved, such an agent is a plain table, which Q-learning can take over.
        return level.replace(agent=changed(level.agent, name=Settings().name)), agent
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


def warn_of_flaws(level: "Level", name: str, notice: Notice) -> None:
    for flaw in flaws_of(level):
        notice(f"{name}: {flaw}")


def warn_of_unused(names: Iterable[str], methods: "list[Method]", notice: Notice) -> None:
    """Say so if a flag belongs to some other method, since it would silently do nothing."""
    for name in names:
        readers = [method.name for method in METHODS.values() if name in method.own_settings]
        if readers and not any(name in method.own_settings for method in methods):
            notice(f"{flag(name)} has no effect here: it is a setting of {' and '.join(readers)}")
        elif name.startswith("epsilon") and all(method.stochastic for method in methods):
            how = "follows the given policy" if methods[0].predicts else "explores by its own probabilities"
            notice(f"{flag(name)} has no effect here: {methods[0].name} {how}")
