"""People against each model, pair by pair."""

import math

import polars as pl
from matplotlib.figure import Figure

from rashisa.report.figures import look

# Our results for the set `paper` must not be taken for the paper's own results.
ITEM_SETS = {"survey": "Surveyed pairs", "paper": "Eight example pairs", "agency": "Agency's pairs"}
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
        for number, (name, origin) in enumerate(item_sets):
            points = panel.filter(item_set=name)
            axes.plot(
                points["q_human"],
                points["q"],
                linestyle="",
                markersize=5 if len(points) < 200 else 2,
                fillstyle="none" if number % 2 else "full",
                label=f"{ITEM_SETS.get(name, name)} (data: {origin})",
                **look(number),
            )
        side = "both sides" if context == "both" else f"{context} side"
        axes.set_title(f"{model}, {side}", fontsize="medium")
        axes.set(xlabel="People's Q", ylabel="Model's Q in this run", aspect=1)
    handles = figure.axes[0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside lower center", frameon=False)
    return figure
