"""A study's tables and figures, as the page shows them."""

import json
import struct
from base64 import b64encode
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from rashisa.app.status import TableStatus, companions
from rashisa.report.grid import Grid
from rashisa.report.layout import as_it_is, lay_out
from rashisa.report.papers import Caption, Paper
from rashisa.report.plots import Chart, chart
from rashisa.report.tables import ORIGIN, read_result
from rashisa.report.terms import Term, Terms

MOST_ROWS_UNFOLDED = 20
FILE_NAMES = {".csv": "CSV", ".md": "Markdown", ".tex": "LaTeX", ".png": "PNG", ".pdf": "PDF"}
PNG_WIDTH = slice(16, 20)


@dataclass
class Result:
    status: TableStatus
    title: str
    origins: list[str] = field(default_factory=list)
    terms: list[Term] = field(default_factory=list)
    claims: list[int] = field(default_factory=list)
    """The numbers of the study's claims that rest on it."""

    @property
    def path(self) -> Path:
        return Path(self.status.path)

    @property
    def anchor(self) -> str:
        return "-".join(self.path.with_suffix("").parts[-3:])

    @property
    def files(self) -> dict[str, str]:
        """The page lies two folders above them, and links to them from there."""
        paths = [self.path, *map(Path, companions(self.status.path))]
        if self.path.suffix == ".png" and (pdf := self.path.with_suffix(".pdf")).exists():
            paths.insert(1, pdf)
        return {FILE_NAMES.get(p.suffix, "Provenance"): "/".join(p.parts[-3:]) for p in paths}

    def provenance(self) -> dict[str, Any]:
        found: dict[str, Any] = json.loads(Path(companions(self.status.path)[-1]).read_bytes())
        return found


@dataclass
class Figure(Result):
    note: str | None = None
    image: str = ""
    """The PNG file in Base64."""
    pixels: int = 0


@dataclass
class Table(Result):
    rows: pl.DataFrame | None = None
    grid: Grid | None = None
    is_folded: bool = False
    figure: str | None = None
    """The study's figure that is shown with it."""
    chart: Chart | None = None
    cited_cells: dict[tuple[int, str], list[int]] = field(default_factory=lambda: defaultdict(list))
    """The numbers of the claims that rest on each cell of the CSV file."""


def _figure(status: TableStatus, caption: Caption | None, terms: Terms) -> Figure:
    caption = caption or Caption(title=Path(status.path).name)
    if not status.is_current:
        return Figure(status, caption.title)
    tables = [read_result(Path(file)) for file in status.drawn_from]

    def values(column: str) -> list[str]:
        held = (value for table in tables if column in table for value in table[column])
        return list(dict.fromkeys(filter(None, held)))

    used = [
        t for c in caption.terms for t in [terms.column(c), *(terms.value(c, v) for v in values(c))]
    ]
    image = Path(status.path).read_bytes()
    return Figure(
        status,
        caption.title,
        origins=values(ORIGIN),
        terms=[term for term in used if term.meaning],
        note=caption.note,
        image=b64encode(image).decode(),
        pixels=struct.unpack(">I", image[PNG_WIDTH])[0],
    )


def _table(status: TableStatus, paper: Paper, terms: Terms, drawn: set[str]) -> Table:
    path = Path(status.path)
    layout, terms = paper.tables.get(path.stem), terms.in_table(path.stem)
    if not status.is_current:
        return Table(status, layout.title if layout else path.stem)
    rows = read_result(path)
    grid = lay_out(rows, layout := layout or as_it_is(path.stem, rows), terms)
    is_long = len(grid.our_rows().rows) > MOST_ROWS_UNFOLDED
    figure = layout.figure if layout.figure in drawn else None
    return Table(
        status,
        layout.title,
        origins=grid.origins,
        terms=grid.terms,
        rows=rows,
        grid=grid,
        is_folded=is_long,
        figure=figure,
        chart=chart(rows, layout, terms) if is_long and not figure else None,
    )


def shown_results(statuses: list[TableStatus], paper: Paper, terms: Terms) -> list[Table | Figure]:
    """The tables in the paper's order, each after its own figure, and then the other figures."""

    def of_kind(folder: str, suffix: str, order: list[str]) -> dict[str, TableStatus]:
        paths = {Path(status.path): status for status in statuses}
        own = {p.stem: s for p, s in paths.items() if (p.parent.name, p.suffix) == (folder, suffix)}
        return {name: own[name] for name in dict.fromkeys([*order, *own]) if name in own}

    figures = {
        name: _figure(status, paper.figures.get(name), terms)
        for name, status in of_kind("figures", ".png", list(paper.figures)).items()
    }
    drawn = {name for name, figure in figures.items() if figure.image}
    results: list[Table | Figure] = []
    for status in of_kind("tables", ".csv", list(paper.tables)).values():
        table = _table(status, paper, terms, drawn)
        results += [figures.pop(table.figure), table] if table.figure in figures else [table]
    return [*results, *figures.values()]
