"""An experiment's learning curves, as a table or a figure."""

import csv
from io import BytesIO, TextIOWrapper
from typing import Any

import numpy as np

from agents.support.arrays import Ints
from game.files.fonts import figure_families
from game.files.marks import blank_mark, marked_png, sealed
from game.files.outputs import FIGURE
from game.files.storage import as_text, readable
from game.play.experiments.experiment import MEASURES, Experiment, Results
from game.play.experiments.intervals import interval, sample_sizes

_AXIS_NAMES = {"return": "Return", "discounted": "Discounted return", "length": "Steps"}
_FIGURE_POINTS = 100
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")  # Okabe and Ito's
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


def figure_of(results: Results, measure: str, title: str, suffix: str) -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    labels = [readable(contender.label) for contender in results.experiment.contenders]
    fonts: Any = {
        "font.family": figure_families([title, measure_title(results.experiment), *labels]),
        "font.size": 10,
        "pdf.fonttype": 42,
    }
    # Titles and labels are the user's text, in which a dollar sign is a dollar sign.
    with rc_context({"text.parse_math": False, "text.usetex": False, **fonts}):
        figure = Figure(figsize=(7.5, 4.4), dpi=200, layout="constrained")
        axes = figure.subplots()
        lines = _draw_curves(axes, results, measure)
        _label(axes, results, title)
        columns = max(1, min(len(labels), 80 // (8 + max(map(len, labels)))))
        figure.legend(lines, labels, loc="outside lower center", ncols=columns, frameon=False)
        if (form := suffix[1:].lower()) == "png":
            figure.savefig(data := BytesIO(), format=form, metadata={"Software": None})
            return marked_png(data.getvalue(), FIGURE.noun)
        figure.savefig(data := BytesIO(), format=form, metadata={"Creator": blank_mark(FIGURE.noun)})
        return sealed(data.getvalue(), FIGURE.noun)


def _draw_curves(axes: Any, results: Results, measure: str) -> list[Any]:
    ends = results.experiment.ends
    points = min(len(ends), _FIGURE_POINTS)
    cuts = np.arange(points + 1) * len(ends) // points
    samples = results.means(measure, cuts.tolist())
    means, reaches = interval(samples)
    axes.set_title(
        _basis(sample_sizes(samples), len(results.experiment.seeds)), loc="right", fontsize=8, color="0.4"
    )
    lines = []
    for index, (mean, reach) in enumerate(zip(means, reaches, strict=True)):
        known = ~np.isnan(mean)
        at, mean, reach = ends[cuts[1:] - 1][known], mean[known], reach[known]
        colour, dashes = _COLOURS[index % len(_COLOURS)], _DASHES[index % len(_DASHES)]
        axes.fill_between(at, mean - reach, mean + reach, color=colour, alpha=0.2, linewidth=0)
        lines += axes.plot(at, mean, dashes, color=colour, linewidth=1.4, marker="o" if len(at) == 1 else "")
    if measure in MEASURES:
        _fit_height(axes, means)
    else:
        axes.set_ylim(0, 1 if results.experiment.pair else None)
    return lines


def _basis(seeds: Ints, runs: int) -> str:
    """A point leaves out the seeds in which no episode ended there."""
    if not (drawn := seeds[seeds > 0]).size:
        return "No episode ended"
    fewest, most = drawn.min(), drawn.max()
    if most == 1:
        return "One seed" if runs == 1 else f"Each point is one of the {runs:,} seeds"
    counts = f"{fewest:,} to {most:,}" if fewest < most else f"{most:,}"
    return f"Mean of {counts} seeds{' a point' * bool(fewest < runs)}, with 95% confidence bands"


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
            color="0.4",
            size=8,
        )


def _label(axes: Any, results: Results, title: str) -> None:
    experiment = results.experiment
    axes.set_title(title if len(title) <= 40 else title[:39] + "…", loc="left", fontweight="bold")
    each = experiment.length / _FIGURE_POINTS
    averaged = f" (each point averages {each:,.0f})" if each >= 1.5 else ""
    axes.set_xlabel(f"{experiment.unit.capitalize()}s{averaged}")
    axes.set_ylabel(measure_title(experiment))
    axes.set_xlim(0, experiment.length)
    axes.xaxis.get_major_locator().set_params(integer=True, nbins=6)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(color="0.9", linewidth=0.6)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
