"""People against each model, pair by pair."""

import math

import polars as pl
from matplotlib.figure import Figure

PANELS_A_ROW = 4
INCHES_A_PANEL = 3


def agreement_figure(item_table: pl.DataFrame) -> Figure:
    """One panel for each untuned model and context. Points on the diagonal agree with people."""
    rows = item_table.filter(~pl.col("nested"), tuning="none")
    panels = sorted(rows.partition_by("model", "context", as_dict=True).items())
    columns = min(PANELS_A_ROW, len(panels))
    lines = math.ceil(len(panels) / columns)
    figure = Figure((INCHES_A_PANEL * columns, INCHES_A_PANEL * lines + 0.8), layout="constrained")
    item_sets = sorted(set(rows.select("item_set", "origin").rows()))
    for place, ((model, context), panel) in enumerate(panels, 1):
        axes = figure.add_subplot(lines, columns, place, xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
        axes.plot([0, 1], [0, 1], color="0.8", zorder=0)
        for name, origin in item_sets:
            points = panel.filter(item_set=name)
            size = 14 if len(points) < 200 else 3
            axes.scatter(
                points["q_human"], points["q"], s=size, alpha=0.7, label=f"{name}: {origin}"
            )
        axes.set(title=f"{model}, {context}", xlabel="People's Q", ylabel="Model's Q", aspect=1)
    handles = figure.axes[0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside lower center", frameon=False)
    return figure
