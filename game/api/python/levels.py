"""`load`, and the level that it returns."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from agents.support.errors import InputError
from game.api.inputs import files_read
from game.api.python.arguments import File, Value, Whole, settings_in, text, whole
from game.api.python.calls import public, warn
from game.api.python.drawing import Drawing
from game.api.python.saving import save
from game.api.settings import with_settings
from game.files.level_text import level_text
from game.files.levels import Opened, open_level
from game.files.mdps.imported import likely_typos
from game.files.outputs import LEVEL
from game.files.saved_agents import is_agent
from game.play.coach.advice import counted
from game.play.snapshot import Actor, Pane, Snapshot
from game.worlds.catalogue import outline_of, world_of
from game.worlds.problem import Problem
from game.worlds.world import World


class Level:
    """A world with its keys and its agent's settings. It never changes; `load(level, ...)` makes another."""

    def __init__(self, opened: Opened, inputs: Sequence[Path] = ()) -> None:
        self._opened, self._inputs = opened, [path.absolute() for path in inputs]

    @property
    def name(self) -> str:
        return self._opened.name

    @property
    def notes(self) -> tuple[str, ...]:
        """How an imported file was read, and what was assumed."""
        return self._opened.notes

    @cached_property
    def states(self) -> tuple[str, ...]:
        """Their names, by number. A maze's are like "2,3", for row and column."""
        problem = self._problem("numbered states")
        return tuple(map(problem.state_name, range(outline_of(self._opened.level).rows)))

    @property
    def actions(self) -> tuple[str, ...]:
        """Their names, by number. Where states share few actions, each numbers its own: see `action_name`."""
        return self._world.actions

    @public
    def action_name(self, state: Whole, action: Whole) -> str:
        number = whole("state", state, (0, len(self.states) - 1))
        return self._problem("numbered states").action_name(
            number, whole("action", action, (0, len(self.actions) - 1))
        )

    @public
    def save(self, path: File, *, force: bool = False) -> None:
        """As a .toml level file. Only `force` replaces a file."""
        save(path, LEVEL, lambda _: level_text(self._opened.level).encode(), force)

    @cached_property
    def _world(self) -> World:
        return world_of(self._opened.level)

    def _problem(self, lacking: str) -> Problem:
        if not self._world.problem:
            raise InputError(f"{self.name} is continuous, so it has no {lacking}")
        return self._world.problem

    def _with(self, level: Any) -> "Level":
        return (
            self if level is self._opened.level else Level(replace(self._opened, level=level), self._inputs)
        )

    def _drawing(self, pane: Pane, overlays: tuple[str, ...], theme: str = "dark") -> Drawing:
        return Drawing(Snapshot(self._opened.level, (pane,), overlays), self.name, self._inputs, theme)

    def _at_the_start(self) -> Pane:
        if problem := self._world.problem:
            poses = [problem.first_pose(int(state)) for state in problem.starts[:1]]
        else:
            poses = [self._world.env().pose]
        return Pane(actors=tuple(Actor("", "agent", pose) for pose in poses))

    def _repr_png_(self) -> bytes:
        return self._drawing(self._at_the_start(), ())._repr_png_()

    def __repr__(self) -> str:
        rows = outline_of(self._opened.level).rows
        states = counted(rows, "state") if self._world.problem else "continuous states"
        notes = "".join(f"\n  {note}" for note in self.notes)
        return f"<Level {self.name}: {states}, {counted(len(self.actions), 'action')}{notes}>"


@public
def load(
    level: Level | File, *, format: str | None = None, legend: str | None = None, **settings: Value
) -> Level:
    """A built-in level, one of your own, a level, map or MDP file, or `gym:NAME`.

    Other keywords set its keys and its agent's settings, as in `load("cliff", step_reward=-2, gamma=0.9)`.
    """
    reading = {"format": format, "legend": legend}
    if isinstance(level, Level) and (format or legend):
        raise InputError("format and legend are for a map's file, and this level has been read already")
    found = level_in(level, *(None if each is None else text(name, each) for name, each in reading.items()))
    return configured(found, settings, load)[0]


def level_in(level: object, map_format: str | None = None, legend: str | None = None) -> Level:
    if isinstance(level, Level):
        return level
    name = text("level", level, "a level's name, a file, or what load or mdp returned")
    if is_agent(Path(name)):
        raise InputError(f"{name}: is a saved agent; open it with qarcade.load_agent")
    found = open_level(name, map_format, legend)
    for typo in likely_typos(found.level):
        warn(f"{name}: {typo}")
    return Level(found, files_read(name, found))


def configured(
    level: Level, keywords: Mapping[str, Any], function: Callable[..., Any], only: Sequence[str] = ()
) -> tuple[Level, dict[str, Any]]:
    """With a function's spare keywords applied, and those as plain data."""
    given = settings_in(keywords, level._opened.level, function, only)
    return level._with(with_settings(level._opened.level, given)), given
