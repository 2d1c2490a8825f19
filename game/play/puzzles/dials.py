"""The settings and level keys that a puzzle lets its player change."""

import difflib
import math
from dataclasses import dataclass, replace
from typing import Literal, get_args, get_origin

import msgspec

from agents.catalogue import METHODS, Settings
from agents.support.declare import Knob, changed, knobs
from agents.support.errors import InputError
from game.play.evaluation.measures import discount_of
from game.play.puzzles.table import table_of
from game.play.training.fit import why_unfit
from game.worlds.catalogue import world_of
from game.worlds.level import Level
from game.worlds.puzzle import Choice, Range

_MOST_STOPS = 1001


@dataclass(frozen=True)
class Dial:
    name: str
    title: str  # the puzzle's own word for it, if it has one
    stops: tuple[Choice, ...]  # where it can be turned to, in order
    labels: tuple[str, ...]  # of each stop
    knob: Knob | None  # for a slider, if its stops are evenly spaced numbers
    free: bool  # the puzzle lists no stops, so any number that the key takes will do

    def stop_at(self, value: Choice | None) -> int | None:
        return next((index for index, stop in enumerate(self.stops) if same(stop, value)), None)

    def label(self, value: Choice | None) -> str:
        index = self.stop_at(value)
        return spelt(value) if index is None else self.labels[index]

    @property
    def allowed(self) -> str:
        if knob := self.knob:
            return f"from {knob.low:g} to {knob.high:g} in steps of {knob.step:g}"
        return "one of " + ", ".join(map(spelt, self.stops))


def same(one: object, other: object) -> bool:
    """Typed numbers and computed ones differ in their last digits."""
    if isinstance(one, float | int) and isinstance(other, float | int):
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-300)
    return one == other


def spelt(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "unset" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)


def dials_of(level: Level) -> list[Dial]:
    return [_dial(level, name) for name in dict.fromkeys(table_of(level).dials)]


def note_on(level: Level, name: str) -> str:
    """What a dial means, or what its present choice does."""
    notes = table_of(level).notes
    return notes.get(f"{name}={spelt(dial_value(level, name))}") or notes.get(name, "")


def dial_value(level: Level, name: str) -> Choice | None:
    """None for a setting that is left to the agent."""
    if name == "gamma":
        return discount_of(level, world_of(level))
    if name in Settings.__struct_fields__:
        return getattr(level.agent, name)
    return level.setting(name) if level.knob(name) else getattr(level, name)


def with_dial(level: Level, name: str, value: Choice | None) -> Level:
    if name in Settings.__struct_fields__:
        return level.replace(agent=changed(level.agent, **{name: value}))
    if not (knob := level.knob(name)):
        return changed(level, **{name: value}).cleaned()
    if value is None or isinstance(value, str | bool) or not knob.low <= value <= knob.high:
        raise InputError(f"{name} must be a number from {knob.low:,} to {knob.high:,}")
    return level.with_setting(name, value).cleaned()


def dial_names(level: Level) -> list[str]:
    """All that could be dials. The reward of a kind of cell, such as `cells.t.reward`, can be one too."""
    keys = [key for key in level.__struct_fields__ if key not in (*Level.__struct_fields__, level.drawn_key)]
    plain = [key for key in keys if level.knob(key) or isinstance(getattr(level, key), bool | str)]
    return [*plain, *Settings.__struct_fields__]


def _dial(level: Level, name: str) -> Dial:
    table, knob = table_of(level), knobs(Settings).get(name) or level.knob(name)
    if not knob and name not in (known := dial_names(level)):
        close = difflib.get_close_matches(name, known, n=1)
        hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"
        raise InputError(f"puzzle.dials has {name!r}, which is no setting or key of this level; {hint}")
    given = table.stops.get(name)
    usual = knob.title if knob else "Method" if name == "name" else name.replace("_", " ").capitalize()
    title, slider = table.names.get(name, usual), None
    listed = _usual_stops(level, name, knob) if given is None else given
    if isinstance(listed, Range):
        numbers = msgspec.structs.astuple(listed)
        if not (knob and all(map(math.isfinite, numbers)) and listed.step > 0 and listed.low <= listed.high):
            raise InputError(f"puzzle.stops.{name} needs a number to turn, from ≤ to, and a step above 0")
        if given and (listed.high - listed.low) / listed.step >= _MOST_STOPS:
            raise InputError(f"puzzle.stops.{name} has more than {_MOST_STOPS:,} stops")
        step = int(listed.step) if knob.whole else float(listed.step)
        ends = listed.low, listed.stops[-1]
        slider = replace(knob, title=title, low=ends[0], high=ends[1], step=step, slider=ends)
        listed = tuple(int(stop) if knob.whole and stop % 1 == 0 else stop for stop in listed.stops)
    if not listed:
        raise InputError(f"puzzle.stops.{name} must list what the dial can be set to")
    labels = tuple(table.names.get(f"{name}={spelt(stop)}") or _label(name, stop) for stop in listed)
    return Dial(name, title, listed, labels, slider, given is None and knob is not None)


def _label(name: str, stop: Choice) -> str:
    return METHODS[str(stop)].title if name == "name" and stop in METHODS else spelt(stop)


def _usual_stops(level: Level, name: str, knob: Knob | None) -> Range | tuple[Choice, ...]:
    if knob:
        return Range(low=knob.slider[0], high=knob.slider[1], step=knob.step)
    if name == "name":
        world = world_of(level)
        return tuple(name for name, method in METHODS.items() if not why_unfit(method, world))
    if isinstance(dial_value(level, name), bool):
        return False, True
    kinds = {field.name: field.type for field in msgspec.structs.fields(level)}
    return get_args(kinds[name]) if get_origin(kinds.get(name)) is Literal else ()
