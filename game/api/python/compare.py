"""`compare`, and its result."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from agents.agent import Method
from agents.support.arrays import Floats, Ints
from agents.support.errors import InputError
from game.api import limits
from game.api.comparison import advice_on, experiment_of, flaws_in, measure_for, summary_of, table_of
from game.api.contenders import contenders_for
from game.api.inputs import files_read
from game.api.python.arguments import (
    File,
    Value,
    Whole,
    check_name,
    names_for,
    one_of,
    only_one,
    optional_whole,
    path_in,
    plain,
    refusal,
    whole,
)
from game.api.python.calls import public, warn, with_keywords
from game.api.python.drawing import THEMES
from game.api.python.levels import Level, configured, level_in
from game.api.python.methods import AgentKind, method_in
from game.api.python.policies import Policy, following
from game.api.python.results import captioned
from game.api.python.saving import save
from game.files.curves import curves_csv, figure_of
from game.files.outputs import CURVES, FIGURE
from game.play.experiments.experiment import MEASURES, Results, conduct
from game.play.experiments.probes import PROBED


class Means(NamedTuple):
    """Over seeds, with an entry for each label. NaN where there were too few episodes."""

    mean: Floats
    ci95: Floats  # how far the 95% interval reaches to each side
    seeds: Ints  # that it rests on


class Comparison:
    """`curves` is (labels, seeds, points), and `x` has the last episode or step of each point."""

    def __init__(self, level: Level, results: Results, against: str | None, inputs: Sequence[Path]) -> None:
        experiment = results.experiment
        self._results, self._inputs = results, [path.absolute() for path in inputs]
        self._against = against
        self._summary = summary_of(results, experiment.measure)
        agents = self._summary["agents"]
        self.level, self.measure = level, experiment.measure
        self.labels: tuple[str, ...] = tuple(each["agent"] for each in agents)
        self.x: Ints = experiment.ends
        self.curves: Floats = results.means(self.measure, range(len(self.x) + 1))
        self.overall = _means([each["overall"] for each in agents])
        self.final = _means([each["final"] for each in agents])  # of the last tenth
        self.notes = tuple(map(with_keywords, self._summary["notes"]))
        self.advice = tuple(map(with_keywords, advice_on(results)))

    @public
    def save(self, path: File, *, theme: str = "light", force: bool = False) -> None:
        """The figure as .png, .svg or .pdf, or every curve as .csv."""
        one_of("theme", theme, THEMES)
        if path_in("path", path).suffix.lower() == ".csv":
            save(path, CURVES, lambda _: curves_csv(self._results), force, self._inputs)
        else:
            save(path, FIGURE, lambda suffix: self._figure(suffix, theme), force, self._inputs)

    def _figure(self, suffix: str, theme: str) -> bytes:
        return figure_of(self._results, self.measure, self.level._opened.title, suffix, theme, self._against)

    def _repr_png_(self) -> bytes:
        return self._figure(".png", "light")

    def _repr_html_(self) -> str:
        return captioned(self._repr_png_(), repr(self))

    def __repr__(self) -> str:
        table = table_of(self._summary | {"notes": self.notes}, self._results.experiment)
        return "\n".join([*table, *(f"Coach: {each}" for each in self.advice)])


def _means(figures: list[dict[str, Any]]) -> Means:
    mean, reach = (np.array([each[key] for each in figures], np.float64) for key in ("mean", "ci95"))
    return Means(mean, reach, np.array([each["seeds"] for each in figures]))


@public
def compare(
    level: Level | File,
    agents: Iterable[AgentKind] | AgentKind | None = None,
    *,
    vary: Mapping[str, Iterable[Value]] | None = None,
    against: str | None = None,
    seeds: Whole = 10,
    seed: Whole = 0,
    episodes: Whole | None = None,
    steps: Whole | None = None,
    measure: str | None = None,
    of: tuple[str | int, str | int] | None = None,
    policy: Policy = None,
    jobs: Whole | None = None,
    **settings: Value,
) -> Comparison:
    """Learning curves of each agent, with each combination of `vary`, as in `{"alpha": [0.1, 0.5]}`.

    With `against`, the figure shows each whole run's mean against that varied number.
    `measure` is return, discounted, length, error, or the share of moves that are `of=(state, action)`.
    Other keywords set the agents' settings and the level's keys. Ctrl+C keeps the seeds that are finished.
    """
    only_one(steps=steps, episodes=episodes)
    length = (
        optional_whole("episodes", episodes, limits.EPISODES),
        optional_whole("steps", steps, limits.STEPS),
    )
    count, first = whole("seeds", seeds, limits.SEEDS), whole("seed", seed, limits.FIRST_SEED)
    cores, pair = optional_whole("jobs", jobs, limits.JOBS) or os.cpu_count() or 1, _pair(of)
    measured = measure_for(
        None if measure is None else one_of("measure", measure, [*MEASURES, *PROBED]), pair
    )
    found, given = configured(level_in(level), settings, compare)
    found = found._with(following(found._opened.level, policy))
    varied = _varied(vary, found)
    if against is not None and against not in [name for name, *_ in varied]:
        raise refusal("against", "one of the names in vary", against)
    contenders = contenders_for(
        found._opened.level, found.name, _methods(agents), varied, given, count, warn, against
    )
    experiment = experiment_of(contenders, range(first, first + count), *length, measured, pair)
    for flaw in flaws_in(experiment):
        warn(f"{found.name}: {flaw}")
    inputs = [*found._inputs, *files_read(None, found._opened, (each.own for each in contenders))]
    results = conduct(experiment, cores)
    if results.interruption:
        warn(results.interruption)
    return Comparison(found, results, against, inputs)


def _methods(agents: object) -> list[str | Method]:
    if agents is None:
        return []
    several = isinstance(agents, Iterable) and not isinstance(agents, str | Mapping)
    listed = list(agents) if several else [agents]  # type: ignore[call-overload]
    if not listed:
        raise InputError("agents is empty")
    methods, seen = [], Counter[str]()
    for method in map(method_in, listed):
        seen[name := method if isinstance(method, str) else method.name] += 1
        # Two cells of a notebook may each define an `Agent`.
        twin = isinstance(method, Method) and seen[name] > 1
        methods.append(replace(method, name=f"{name} ({seen[name]})") if twin else method)  # type: ignore[type-var]
    return methods


def _varied(vary: object, level: Level) -> list[list[Any]]:
    if vary is None:
        return []
    if not isinstance(vary, Mapping):
        raise refusal("vary", 'a dictionary like {"alpha": [0.1, 0.5]}', vary)
    varied = []
    for name, values in vary.items():
        check_name(str(name), names_for(level._opened.level), "vary", level._opened.level)
        if not (isinstance(listed := plain(f"vary[{name!r}]", values), list) and listed):
            raise refusal(f"vary[{name!r}]", "a list of values", values)
        varied.append([name, *listed])
    return varied


def _pair(of: object) -> tuple[str, str] | None:
    if of is None:
        return None
    if not (isinstance(pair := plain("of", of), list) and len(pair) == 2):
        raise refusal("of", "a state and an action", of)
    return str(pair[0]), str(pair[1])
