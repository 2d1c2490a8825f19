"""A comparison's experiment, and its report: the figures, what they rest on, and which runs fell short."""

import math
from collections.abc import Iterable
from typing import Any

from agents.support.errors import InputError
from game.api.settings import flaws_of
from game.files.curves import measure_title
from game.files.storage import readable
from game.play.coach.advice import counted
from game.play.coach.assessment import Assessment
from game.play.experiments.experiment import Contender, Experiment, Results
from game.play.experiments.intervals import interval, sample_sizes
from game.worlds.catalogue import world_of

_PARTS = ("overall", "final")
_DIGITS = 6  # of a mean with no interval
_HUGE = 1e10


def measure_for(measure: str | None, of: object) -> str:
    measure = measure or ("share" if of else "return")
    if (measure == "share") != bool(of):
        raise InputError("--measure share and --of STATE ACTION go together")
    return measure


def experiment_of(
    contenders: list[Contender],
    seeds: range,
    episodes: int | None,
    steps: int | None,
    measure: str,
    pair: tuple[str, str] | None,
) -> Experiment:
    length = episodes or steps or max(world_of(each.level).tuning.budget for each in contenders)
    experiment = Experiment(contenders, seeds, length, not episodes, measure, pair)
    experiment.conditions  # noqa: B018  (this runs the agents' files, and so finds those that they import)
    return experiment


def flaws_in(experiment: Experiment) -> list[str]:
    contenders = experiment.contenders
    return grouped([each.label for each in contenders], (flaws_of(each.level) for each in contenders))


def advice_on(results: Results) -> list[str]:
    """A level's flaw is told apart, and explains the rest."""
    contenders, seeds = results.experiment.contenders, results.experiment.seeds
    assessed = zip(contenders, results.assessments, strict=True)
    verdicts = ([] if flaws_of(each.level) else _verdict_on(runs, seeds) for each, runs in assessed)
    return grouped([each.label for each in contenders], verdicts)


def summary_of(results: Results, measure: str) -> dict[str, Any]:
    experiment, points = results.experiment, results.counts.shape[2]
    labels = [readable(contender.label) for contender in experiment.contenders]
    agents: list[dict[str, Any]] = [{"agent": label} for label in labels]
    for part, first in zip(_PARTS, (0, points - math.ceil(points / 10)), strict=True):
        samples = results.means(measure, (first, points))[:, :, 0]
        columns = (array.tolist() for array in (*interval(samples), sample_sizes(samples)))
        for agent, mean, reach, seeds in zip(agents, *columns, strict=True):
            agent[part] = {"mean": _or_none(mean), "ci95": _or_none(reach), "seeds": seeds}
    notes = grouped(labels, map(results.departures, range(len(labels))))
    if any(agent[part]["seeds"] < len(experiment.seeds) for agent in agents for part in _PARTS):
        lack = "that state was not visited" if experiment.pair else "no episode from the level's start ended"
        more = f"more --{experiment.unit}s would bring those in"
        notes.append(f"A figure leaves out each seed in which {lack} in that stretch; {more}.")
    notes += filter(None, [results.interruption])
    length = {f"{experiment.unit}s": experiment.length}
    return {"measure": measure, "seeds": len(experiment.seeds), **length, "agents": agents, "notes": notes}


def _or_none(number: float) -> float | None:
    return number if math.isfinite(number) else None


def grouped(labels: list[str], sentences: Iterable[list[str]]) -> list[str]:
    """Each contender's sentences, each said once, with whom it is about unless that is everybody."""
    about: dict[str, list[str]] = {}
    for label, own in zip(labels, sentences, strict=True):
        for sentence in own:
            about.setdefault(sentence, []).append(label)
    return [text if who == labels else f"{', '.join(who)}: {text}" for text, who in about.items()]


def table_of(summary: dict[str, Any], experiment: Experiment) -> list[str]:
    agents, seeds, unit = summary["agents"], summary["seeds"], experiment.unit
    complete = all(agent[part]["seeds"] == seeds for agent in agents for part in _PARTS)
    rows = [("agent", "whole run", "last tenth")]
    rows += [
        (each["agent"], _cell(each["overall"], complete), _cell(each["final"], complete)) for each in agents
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [f"{name:{widths[0]}}   {whole:>{widths[1]}}   {last:>{widths[2]}}" for name, whole, last in rows]
    length = counted(summary[f"{unit}s"], unit)
    runs = f"{counted(seeds, 'seed')} × {length}" if complete else f"the seeds shown, in runs of {length}"
    heading = f"{measure_title(experiment)}: mean ± 95% interval over {runs}"
    return [heading, "", *lines, *([""] if summary["notes"] else []), *summary["notes"]]


def _cell(figure: dict[str, Any], complete: bool) -> str:
    if figure["mean"] is None:
        return "no episodes"
    seeds = "" if complete else f" ({counted(figure['seeds'], 'seed')})"
    return _with_interval(figure["mean"], figure["ci95"]) + seeds


def _with_interval(mean: float, reach: float | None) -> str:
    """To two significant digits of the interval."""
    if not reach:
        return f"{mean:z.{_DIGITS}g}" + (" ± 0" if reach == 0 else "")
    decimals = max(0, 1 - math.floor(math.log10(reach)))
    if decimals > _DIGITS or abs(mean) >= _HUGE:
        return f"{mean:z.4g} ± {reach:.2g}"
    shown = f"{mean:z.{decimals}f}"
    return f"{shown if float(shown) or not mean else f'{mean:.1g}'} ± {reach:.{decimals}f}"


def _verdict_on(assessments: list[Assessment], seeds: range) -> list[str]:
    """Of one contender's runs, the first that drew advice speaks for the rest."""
    advised = [(seed, each.advice) for seed, each in zip(seeds, assessments, strict=False) if each.advice]
    if not advised:
        obstacles = [each.obstacle for each in assessments if each.obstacle]
        return [f"Not checked against the best possible: {obstacle}." for obstacle in obstacles[:1]]
    seed, advice = advised[0]
    share = f"Advice for {len(advised)} of {len(assessments)} seeds checked. " if assessments[1:] else ""
    return [f"{share}With seed {seed}: {advice.sentence}"]
