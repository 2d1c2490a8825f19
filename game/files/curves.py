"""An experiment's learning curves, as a table or a figure."""

import csv
from io import BytesIO, TextIOWrapper
from typing import Any

import numpy as np

from agents.support.arrays import Floats, Ints
from game.files.figures import drawing_figure, figure_bytes, writable
from game.files.outputs import FIGURE
from game.files.storage import as_text, readable
from game.play.coach.advice import counted
from game.play.experiments.experiment import MEASURES, Experiment, Results
from game.play.experiments.intervals import interval, sample_sizes
from game.play.experiments.sensitivity import Line, lines_against

_AXIS_NAMES = {"return": "Return", "discounted": "Discounted return", "length": "Steps"}
_FIGURE_POINTS = 100
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")  # Okabe and Ito's
_THEMES = {  # paper, ink, grid and lines
    "light": ("#ffffff", "#000000", "#e6e6e6", _COLOURS),
    "dark": (
        "#171a23",
        "#eceff6",
        "#2c3140",
        ("#56B4E9", "#F0803C", "#2FC49A", *_COLOURS[3:5], "#F0E442", "#ffffff"),
    ),
}
_MARKERS = "os^Dvx"
_SYMBOLS = {"alpha": "α", "gamma": "γ", "epsilon": "ε"}
_SMALL_PRINT = {"fontsize": 9, "alpha": 0.65}
_DASHES = ("-", "--", "-.", ":")


def measure_title(experiment: Experiment) -> str:
    if experiment.pair:
        return 'Share of the moves from "{}" that are "{}"'.format(*map(readable, experiment.pair))
    given = experiment.contenders[0].level.agent.policy
    if experiment.measure == "error":
        return f"RMS error against {'the exact values of the policy' if given else 'the optimal values'}"
    return (
        f"{_AXIS_NAMES[experiment.measure]} per episode {'under the policy' if given else 'while exploring'}"
    )


def curves_csv(results: Results) -> bytes:
    """Tidy CSV: one row for each contender, seed and point. A point with nothing to tell has none."""
    experiment = results.experiment
    ends, measures = experiment.ends, list(dict.fromkeys([*MEASURES, experiment.measure]))
    with TextIOWrapper(data := BytesIO(), encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["agent", "seed", experiment.unit, "episodes", *measures])
        means = np.stack([results.means(measure, range(len(ends) + 1)) for measure in measures], axis=2)
        for contender, all_counts, all_means in zip(
            experiment.contenders, results.counts, means, strict=True
        ):
            label = as_text(contender.label)
            for seed, counts, curves in zip(experiment.seeds, all_counts, all_means, strict=True):
                used = ~np.isnan(curves).all(axis=0)
                cells = np.where(np.isnan(curves), None, curves)[:, used].tolist()  # type: ignore[call-overload]
                rows = zip(ends[used].tolist(), counts[used].astype(int).tolist(), *cells, strict=True)
                table.writerows((label, seed, *row) for row in rows)
        file.flush()
        return data.getvalue()


def figure_of(
    results: Results, measure: str, title: str, suffix: str, theme: str = "light", against: str | None = None
) -> bytes:
    """The learning curves, or else each whole run's mean `against` a varied number."""
    from matplotlib.figure import Figure

    experiment, title = results.experiment, writable(title)
    studied = lines_against(results, measure, against) if against else []
    labels = [writable(each.label) for each in studied or experiment.contenders]
    with drawing_figure([title, measure_title(experiment), *labels], _settings(*_THEMES[theme])):
        figure = Figure(figsize=(7.5, 4.4), dpi=200, layout="constrained")
        axes = figure.subplots()
        axes.set_title(title if len(title) <= 40 else title[:39] + "…", loc="left", fontweight="bold")
        axes.set_ylabel(writable(measure_title(experiment)))
        lines = (
            _draw_against(axes, experiment, studied, against)
            if against
            else _draw_curves(axes, results, measure)
        )
        columns = max(1, min(len(labels), 80 // (8 + max(map(len, labels)))))
        figure.legend(lines, labels, loc="outside lower center", ncols=columns, frameon=False)
        return figure_bytes(figure, suffix, FIGURE.noun)


def _settings(paper: str, ink: str, grid: str, colours: tuple[str, ...]) -> dict[str, Any]:
    from matplotlib.rcsetup import cycler

    inked = ("text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color")
    return {
        **dict.fromkeys(inked, ink),
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), paper),
        **{"axes.grid": True, "axes.axisbelow": True, "grid.color": grid, "grid.linewidth": 0.6},
        **{"axes.spines.top": False, "axes.spines.right": False, "font.size": 11.5},
        "axes.prop_cycle": cycler(color=colours),
    }


def _draw_against(axes: Any, experiment: Experiment, studied: list[Line], setting: str) -> list[Any]:
    seeds = np.concatenate([line.seeds for line in studied])
    axes.set_title(_basis(seeds, len(experiment.seeds), "intervals"), loc="right", **_SMALL_PRINT)
    lines = []
    for index, line in enumerate(studied):
        style = _DASHES[index % len(_DASHES)] + _MARKERS[index % len(_MARKERS)]
        lines += axes.plot(line.numbers, line.means, style, linewidth=1.4, markersize=5)
        axes.errorbar(
            line.numbers,
            line.means,
            line.reaches,
            fmt="none",
            color=lines[-1].get_color(),
            capsize=2.5,
            linewidth=1,
        )
    _leave_out_extremes(axes, np.concatenate([line.means for line in studied]))
    numbers = studied[0].numbers
    if (
        len(numbers) > 2
        and numbers[0] > 0
        and np.ptp(np.diff(np.log(numbers))) < np.log(3) < np.log(numbers[-1] / numbers[0] / 5)
    ):
        axes.set_xscale("log")  # they were chosen by multiplying, as 1, 2, 5, 10, 20 are
        axes.minorticks_off()
        ticks = numbers[:: -(-len(numbers) // 12)]
        axes.set_xticks(ticks, [f"{number:.4g}" for number in ticks])
    elif (numbers % 1 == 0).all():
        axes.xaxis.get_major_locator().set_params(integer=True)
    name = setting.replace("_", " ")
    axes.set_xlabel(_SYMBOLS.get(name, name.capitalize()))
    axes.set_ylabel(f"{axes.get_ylabel()}\n(mean over {counted(experiment.length, experiment.unit)})")
    return lines


def _leave_out_extremes(axes: Any, means: Floats) -> None:
    """One value at which a method fails can be a hundred times worse than the rest."""
    means = np.sort(means[np.isfinite(means)])
    if not (few := len(means) // 10):
        return
    reach = 5 * (means[-1 - few] - means[few])
    kept = means[(means >= means[few] - reach) & (means <= means[-1 - few] + reach)]
    if reach and len(kept) < len(means):
        axes.set_ylim(kept[0] - 0.15 * np.ptp(kept), kept[-1] + 0.15 * np.ptp(kept))
        left_out = ", ".join(f"{mean:,.4g}".replace("-", "−") for mean in np.setdiff1d(means, kept)[:4])
        more = ", …" * (len(means) - len(kept) > 4)
        axes.annotate(
            f"off the scale: {left_out}{more}", (0.01, 0.02), xycoords="axes fraction", **_SMALL_PRINT
        )


def _draw_curves(axes: Any, results: Results, measure: str) -> list[Any]:
    ends = results.experiment.ends
    points = min(len(ends), _FIGURE_POINTS)
    cuts = np.arange(points + 1) * len(ends) // points
    samples = results.means(measure, cuts.tolist())
    means, reaches = interval(samples)
    axes.set_title(_basis(sample_sizes(samples), len(results.experiment.seeds)), loc="right", **_SMALL_PRINT)
    lines = []
    for index, (mean, reach) in enumerate(zip(means, reaches, strict=True)):
        known = ~np.isnan(mean)
        at, mean, reach = ends[cuts[1:] - 1][known], mean[known], reach[known]
        lines += axes.plot(at, mean, _DASHES[index % len(_DASHES)] + "o" * (len(at) == 1), linewidth=1.4)
        axes.fill_between(at, mean - reach, mean + reach, color=lines[-1].get_color(), alpha=0.2, linewidth=0)
    _label_time(axes, results.experiment)
    if measure in MEASURES:
        _fit_height(axes, means)
    else:
        axes.set_ylim(0, 1 if results.experiment.pair else None)
    return lines


def _basis(seeds: Ints, runs: int, spans: str = "bands") -> str:
    """A point leaves out the seeds in which no episode ended there."""
    if not (drawn := seeds[seeds > 0]).size:
        return "No episode ended"
    fewest, most = drawn.min(), drawn.max()
    if most == 1:
        return "One seed" if runs == 1 else f"Each point is one of the {runs:,} seeds"
    counts = f"{fewest:,} to {most:,}" if fewest < most else f"{most:,}"
    return f"Mean of {counts} seeds{' a point' * bool(fewest < runs)}, with 95% confidence {spans}"


def _fit_height(axes: Any, means: Any) -> None:
    """The first few episodes can be a hundred times worse than the rest, and would flatten every curve."""
    later = means[:, means.shape[1] // 20 :]
    later = later[~np.isnan(later)]
    if later.size and (span := np.ptp(later)) > 0:
        low, high = axes.get_ylim()
        axes.set_ylim(max(low, later.min() - 0.6 * span), min(high, later.max() + 0.6 * span))
        if np.nanmin(means) >= later.min() - 0.6 * span and np.nanmax(means) <= later.max() + 0.6 * span:
            return
        axes.annotate(
            "early values are off the scale",
            (0.99, 0.02),
            xycoords="axes fraction",
            ha="right",
            **_SMALL_PRINT,
        )


def _label_time(axes: Any, experiment: Experiment) -> None:
    each = experiment.length / _FIGURE_POINTS
    averaged = f" (each point averages {each:,.0f})" if each >= 1.5 else ""
    axes.set_xlabel(f"{experiment.unit.capitalize()}s{averaged}")
    axes.set_xlim(0, experiment.length)
    axes.xaxis.get_major_locator().set_params(integer=True, nbins=6)
    axes.xaxis.set_major_formatter("{x:,.0f}")
