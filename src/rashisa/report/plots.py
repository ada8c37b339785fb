"""Values and their intervals as places on a line, for the plots that the page draws itself."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby, islice

import polars as pl

from rashisa.report.grid import Cell, Grid, Row
from rashisa.report.layout import lay_out
from rashisa.report.papers import VALUE, Layout, Plot
from rashisa.report.terms import Term, Terms

MARGIN_PERCENT = 6
MOST_PANELS = 6


@dataclass(frozen=True)
class Axis:
    lowest: float
    highest: float

    def percent(self, value: float) -> float:
        """How far from the left a value is drawn."""
        span = self.highest - self.lowest
        share = (value - self.lowest) / span if span else 0.5
        return round(MARGIN_PERCENT + (100 - 2 * MARGIN_PERCENT) * share, 1)


def axis_around(reference: float, values: Iterable[float | None]) -> Axis:
    """It reaches a little past the reference on both sides, so that both sides can be seen."""
    known = [reference, *(value for value in values if value is not None and math.isfinite(value))]
    room = (max(known) - min(known)) / 10
    return Axis(min(*known, reference - room), max(*known, reference + room))


@dataclass(frozen=True)
class Line:
    label: str
    cell: Cell
    published: float | None
    origins: list[str]


@dataclass(frozen=True)
class Chart:
    """One value of a long table, with a line for each of some of its rows."""

    title: str
    panels: dict[str, list[Line]]
    axis: Axis
    terms: list[Term]


def _line(row: Row, first_key: int) -> Line:
    (cell,) = row.cells
    try:
        published = float((cell.published or "").split(" ")[0].replace(",", ""))
    except ValueError:
        published = None
    label = ", ".join(key.label for key in row.keys[first_key:] if key.label)
    return Line(label, cell, published, row.origins)


def _default_plot(table: pl.DataFrame, layout: Layout) -> Plot:
    with_interval = (name for name in layout.values if f"{name}_low" in table.columns)
    return Plot(value=next(with_interval, next(iter(layout.values))))


def _one_column(table: pl.DataFrame, layout: Layout, plot: Plot, terms: Terms) -> Grid:
    rows = [name for name in layout.rows + layout.columns if name not in {VALUE, *plot.only}]
    changes = {"rows": rows, "columns": [], "only": layout.only | plot.only}
    grid = lay_out(table, layout.model_copy(update=changes), terms).our_rows()
    (at,) = (n for n, (term,) in enumerate(grid.columns) if term.name == plot.value)
    kept = [replace(row, cells=[row.cells[at]]) for row in grid.rows]
    drawn = [row for row in kept if row.cells[0].numbers[0] is not None]
    return replace(grid, columns=[grid.columns[at]], rows=drawn)


def chart(table: pl.DataFrame, layout: Layout, terms: Terms) -> Chart | None:
    """The first of the rows' labels names the panel. None if there is no number to draw."""
    plot = layout.plot
    if not plot or table.filter(True, **plot.only).is_empty():
        plot = _default_plot(table, layout)
    if (
        plot.value not in table.columns
        or not (grid := _one_column(table, layout, plot, terms)).rows
    ):
        return None
    in_panels = int(len(grid.row_names) > 1)
    groups = groupby(grid.rows, lambda row: row.keys[0].label if in_panels else "")
    rows = {name: list(islice(own, plot.most_rows)) for name, own in islice(groups, MOST_PANELS)}
    panels = {name: [_line(row, in_panels) for row in own] for name, own in rows.items()}
    lines = [line for own in panels.values() for line in own]
    title = grid.columns[0][0].label
    if plot.only:
        title += f" ({', '.join(terms.value(*pair).label for pair in plot.only.items())})"
    if len(lines) < len(grid.rows):
        title += f", for {len(lines)} of {len(grid.rows)} rows"
    numbers = (number for line in lines for number in [*line.cell.numbers, line.published])
    return Chart(title, panels, axis_around(0, numbers), grid.terms)
