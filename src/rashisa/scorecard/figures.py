"""The scorecard's figures: every model on a line from baseline to people, and training curves."""

from collections.abc import Iterator
from itertools import cycle
from math import ceil

import matplotlib_fontja  # noqa: F401 (importing it sets a font that has Japanese)
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rashisa.scorecard.rows import ROWS, Row

COLUMNS = 2
MARKERS, LINES = "osD^vP", ["-", "--", "-.", ":"]
ENDS = {"baseline": ("baseline", ":"), "human": ("people", "--")}
LONGEST_LABEL = 40


def _label(model: str, step: int | None = None) -> str:
    short = model if len(model) <= LONGEST_LABEL else f"…{model[1 - LONGEST_LABEL :]}"
    return short.replace("$", r"\$") + ("" if step is None else f" (step {step})")


def _panels(
    table: pl.DataFrame, figure: Figure, width: float, height: float, sharey: bool
) -> Iterator[tuple[Axes, Row, pl.DataFrame]]:
    by_row = table.partition_by("study", "measure", as_dict=True)
    shown = [row for row in ROWS if row[:2] in by_row]
    lines = ceil(len(shown) / COLUMNS)
    figure.set_size_inches(width, height * lines)
    panels = list(figure.subplots(lines, COLUMNS, sharey=sharey, squeeze=False).flat)
    for unused in panels[len(shown) :]:
        unused.remove()
    for axes, row in zip(panels, shown, strict=False):
        axes.spines[["top", "right"]].set_visible(False)
        yield axes, row, by_row[row[:2]]


def _ends(rows: pl.DataFrame) -> Iterator[tuple[str, str, float]]:
    """The baseline and people's level. They are the same for every model."""
    for column, (name, style) in ENDS.items():
        for value in rows[column].drop_nulls().head(1):
            yield name, style, value


def scorecard_figure(table: pl.DataFrame) -> Figure:
    """People are on the right in every panel. A series is shown at its last checkpoint."""
    last = table.filter(pl.col("step").eq_missing(pl.col("step").max().over("model")))
    labels = [
        _label(*key) for key in last.select("model", "step").unique(maintain_order=True).rows()
    ]
    figure = Figure(layout="constrained")
    size = 7.6 + 0.085 * max(map(len, labels)), 1.15 + 0.26 * len(labels)
    for axes, row, rows in _panels(last, figure, *size, sharey=True):
        axes.set_title(f"{row.study}: {row.title}", loc="left", fontsize=10, pad=14)
        for name, style, value in _ends(rows):
            axes.axvline(value, color="0.35", linestyle=style, linewidth=1)
            above = axes.get_xaxis_transform()
            axes.text(value, 1, name, transform=above, ha="center", va="bottom", fontsize=8)
        if rows["human"].is_null().all() and rows["value"].is_not_null().any():
            axes.plot(row.limits[not row.lower_is_human], 0, alpha=0)
        for place, (value, low, high) in enumerate(rows["value", "value_low", "value_high"].rows()):
            if value is None:
                middle = axes.get_yaxis_transform()
                axes.text(
                    0.5, place, "no value", transform=middle, ha="center", va="center", c="0.45"
                )
                continue
            axes.plot([low, high], [place] * 2, color="C0", linewidth=2)
            axes.plot(value, place, "o", color="black", markersize=5)
        axes.set_yticks(range(len(labels)), labels)
        axes.set_ylim(len(labels) - 0.5, -0.5)
        axes.margins(x=0.08)
        axes.xaxis.set_inverted(row.lower_is_human)
    return figure


def curves_figure(table: pl.DataFrame) -> Figure:
    """People are at the top in every panel."""
    series, figure = table.drop_nulls("step"), Figure(layout="constrained")
    drawn = {}
    for axes, row, rows in _panels(series, figure, 9, 2.6, sharey=False):
        axes.set_title(f"{row.study}: {row.title}", loc="left", fontsize=10)
        for name, style, value in _ends(rows):
            axes.axhline(value, color="0.35", linestyle=style, linewidth=1)
            axes.text(1.01, value, name, transform=axes.get_yaxis_transform(), va="center", size=8)
        looks = zip(cycle(MARKERS), cycle(LINES))
        for own, (marker, line) in zip(rows.partition_by("model"), looks, strict=False):
            steps, value, low, high = own["step", "value", "value_low", "value_high"].to_numpy().T
            (curve,) = axes.plot(steps, value, marker=marker, linestyle=line, markersize=4)
            axes.fill_between(steps, low, high, color=curve.get_color(), alpha=0.15, linewidth=0)
            drawn[_label(own["model"][0])] = curve
        axes.set_xlabel("Training step")
        axes.yaxis.set_inverted(row.lower_is_human)
    figure.legend(list(drawn.values()), list(drawn), loc="outside lower center", frameon=False)
    return figure
