"""Fit against perplexity, and the training curves."""

from typing import get_args

import polars as pl
from matplotlib.figure import Figure

from rashisa.reading.settings import Condition

COLOURS = {name: f"C{number}" for number, name in enumerate(get_args(Condition))}


def perplexity_figure(runs: pl.DataFrame) -> Figure:
    """One point a seed."""
    panels = runs.partition_by("measure", as_dict=True)
    figure = Figure((4.5 * len(panels) + 2, 4), layout="constrained")
    for place, ((measure,), panel) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(
            1, len(panels), place, title=measure, xlabel="Perplexity", ylabel="ΔLogLik"
        )
        for (condition,), points in panel.group_by("condition", maintain_order=True):
            marker = "x" if condition.endswith("random") else "o"
            axes.scatter(
                points["perplexity"],
                points["delta_loglik"],
                c=COLOURS[condition],
                marker=marker,
                label=condition,
            )
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(), loc="outside right center", frameon=False
    )
    return figure


def curve_figure(curves: pl.DataFrame) -> Figure:
    """Means over seeds and folds."""
    means = curves.group_by("condition", "measure", "epoch", maintain_order=True).agg(
        pl.mean("training", "validation")
    )
    panels = means.partition_by("condition", as_dict=True)
    figure = Figure((3 * max(1, len(panels)), 3.4), layout="constrained")
    for place, ((condition,), panel) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(
            1, len(panels), place, title=condition, xlabel="Epoch", ylabel="Loss"
        )
        axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
        for colour, ((measure,), line) in enumerate(panel.group_by("measure", maintain_order=True)):
            for part, style in [("training", ".-"), ("validation", ".--")]:
                label = part if measure == "any" else f"{measure}, {part}"
                axes.plot(line["epoch"], line[part], style, color=f"C{colour}", label=label)
        axes.legend(fontsize="x-small", frameon=False)
    return figure
