"""The untuned models side by side, fit against perplexity, and the training curves."""

from typing import get_args

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rashisa.reading.evidence import SHARE
from rashisa.reading.settings import Condition
from rashisa.report.figures import in_words, look, say_if_empty

CONDITIONS = get_args(Condition)
LABELS = {"fpt": "first-pass time", "total": "total time"}
LABELS |= {"eye_track": "times only", "eye_track_random": "times only random"}


def _label(name: str) -> str:
    return LABELS.get(name) or in_words(name)


def _intervals(axes: Axes, labels: pl.Series, rows: pl.DataFrame, column: str) -> None:
    """The values are drawn in percent, with the first row on top."""
    value, low, high = (100 * rows[column + end].cast(pl.Float64) for end in ["", "_low", "_high"])
    axes.axvline(0, color="0.6", linewidth=0.8)
    axes.hlines(range(len(rows)), low.to_numpy(), high.to_numpy(), color="C0")
    axes.plot(value.to_numpy(), range(len(rows)), "o", color="C0")
    axes.set_yticks(range(len(rows)), labels.to_list())
    axes.set_ylim(len(rows) - 0.5, -0.5)
    say_if_empty(axes, value)


def untuned_figure(fits: pl.DataFrame, gaps: pl.DataFrame) -> Figure:
    """For each corpus and measure: the models, and the first one's lead over each of the others."""
    panels = fits.partition_by("corpus", "measure", as_dict=True)
    heights = [0.3 * len(panel) + 1 for panel in panels.values()]
    figure = Figure((5.5 if gaps.is_empty() else 11, sum(heights)), layout="constrained")
    grid = figure.add_gridspec(len(panels), 1 if gaps.is_empty() else 2, height_ratios=heights)
    for at, ((corpus, measure), panel) in enumerate(panels.items()):
        title = f"{corpus}, {_label(measure)}"
        axes = figure.add_subplot(grid[at, 0], title=title, xlabel="Words' variance explained, %")
        _intervals(axes, panel["model"], panel, SHARE)
        if len(panel) > 1:
            own = gaps.filter(corpus=corpus, measure=measure, model=(first := panel["model"][0]))
            axes = figure.add_subplot(
                grid[at, 1], title=f"{first} minus", xlabel="Paired difference, points"
            )
            _intervals(axes, own["minus"], own, f"{SHARE}_difference")
    return figure


def perplexity_figure(runs: pl.DataFrame) -> Figure:
    """There is one point for each seed."""
    panels = runs.partition_by("measure", as_dict=True)
    figure = Figure((4.5 * len(panels) + 2, 4), layout="constrained")
    for place, ((measure,), panel) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(
            1, len(panels), place, title=_label(measure), xlabel="Perplexity", ylabel="ΔLogLik"
        )
        for (condition,), points in panel.group_by("condition", maintain_order=True):
            axes.plot(
                points["perplexity"],
                points["delta_loglik"],
                linestyle="",
                fillstyle="none" if condition.endswith(("random", "shuffled")) else "full",
                label=_label(condition),
                **look(CONDITIONS.index(condition)),
            )
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(), loc="outside right center", frameon=False
    )
    return figure


def curve_figure(curves: pl.DataFrame) -> Figure:
    """The curves are means over seeds and folds."""
    means = curves.group_by("condition", "measure", "epoch", maintain_order=True).agg(
        pl.mean("training", "validation")
    )
    panels = means.partition_by("condition", as_dict=True)
    columns = min(3, max(1, len(panels)))
    rows = max(1, -(-len(panels) // columns))
    figure = Figure((3.2 * columns, 3 * rows), layout="constrained")
    if not panels:
        figure.text(0.5, 0.5, "No model was tuned.", ha="center")
    for place, ((condition,), panel) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(
            rows, columns, place, title=_label(condition), xlabel="Epoch", ylabel="Loss"
        )
        axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
        for number, ((measure,), line) in enumerate(panel.group_by("measure", maintain_order=True)):
            for part, style in [("training", "-"), ("validation", "--")]:
                label = part if measure == "any" else f"{_label(measure)}, {part}"
                axes.plot(
                    line["epoch"], line[part], style, markersize=4, label=label, **look(number)
                )
        axes.legend(fontsize="x-small", frameon=False)
    return figure
