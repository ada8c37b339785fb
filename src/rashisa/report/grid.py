"""A table that is laid out, ready to be written as HTML, Markdown or LaTeX."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby

from rashisa.report.terms import Term

Key = tuple[str, ...]
NOTHING = "–"


@dataclass(frozen=True)
class Cell:
    text: str = NOTHING
    interval: str | None = None
    published: str | None = None
    source: tuple[int, str] | None = field(default=None, compare=False)
    """The row, counted from 0, and the column of the CSV file that it shows."""
    numbers: tuple[float | None, ...] = field(default=(None, None, None), compare=False)
    """The value and the two ends of its interval, in the unit that is shown."""


@dataclass(frozen=True)
class Row:
    keys: tuple[Term, ...]
    cells: list[Cell]
    origins: list[str]
    """Of our figures in it. It is empty where the row holds only published figures."""


def _batches(count: int, most: int) -> list[range]:
    """As few as possible, and of about the same size."""
    size = math.ceil(count / math.ceil(count / most)) if count else 1
    return [range(start, min(count, start + size)) for start in range(0, max(1, count), size)]


@dataclass(frozen=True)
class Grid:
    title: str
    row_names: list[Term]
    over: str | None
    """A heading over all the columns of figures, where their own headings need one."""
    over_terms: list[Term]
    columns: list[tuple[Term, ...]]
    rows: list[Row]
    notes: list[str]

    @property
    def origins(self) -> list[str]:
        return list(dict.fromkeys(origin for row in self.rows for origin in row.origins))

    @property
    def headings(self) -> list[list[tuple[str, int]]]:
        """For each level of the header: its texts, each with the number of columns below it."""
        levels = [
            [(k[-1].label, len(list(run))) for k, run in groupby(c[: n + 1] for c in self.columns)]
            for n in range(len(self.columns[0]) if self.columns else 0)
        ]
        return [[(self.over, len(self.columns))], *levels] if self.over and levels else levels

    @property
    def terms(self) -> list[Term]:
        """Those in its headings and its rows' labels that have a definition, column by column."""
        keys = zip(self.row_names, *(row.keys for row in self.rows), strict=True)
        used = chain(*keys, self.over_terms, *zip(*self.columns, strict=True))
        return [term for term in dict.fromkeys(used) if term.meaning]

    def _with_columns(self, kept: Sequence[int]) -> "Grid":
        rows = [replace(row, cells=[row.cells[n] for n in kept]) for row in self.rows]
        return replace(self, columns=[self.columns[n] for n in kept], rows=rows)

    def _without_empty_columns(self) -> "Grid":
        columns = enumerate(zip(*(row.cells for row in self.rows), strict=True))
        return self._with_columns(
            [n for n, cells in columns if any(cell.source or cell.published for cell in cells)]
        )

    def our_rows(self) -> "Grid":
        """With the published figures that stand beside ours."""
        return replace(self, rows=[row for row in self.rows if row.origins])

    def published_rows(self) -> "Grid":
        """Those for which this run has no figure."""
        rows = [row for row in self.rows if not row.origins]
        return replace(self, rows=rows, notes=[])._without_empty_columns()

    def without_published(self) -> "Grid":
        rows = [
            replace(row, cells=[replace(cell, published=None) for cell in row.cells])
            for row in self.our_rows().rows
        ]
        return replace(self, rows=rows)._without_empty_columns()

    def split(self, most_columns: int, most_rows: int | None = None) -> list["Grid"]:
        """Into parts that fit on a page. Each part repeats the labels of its rows."""
        return [
            replace(self, rows=[self.rows[n] for n in rows])._with_columns(columns)
            for columns in _batches(len(self.columns), most_columns)
            for rows in _batches(len(self.rows), most_rows or len(self.rows))
        ]
