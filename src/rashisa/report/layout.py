"""A tidy table, laid out in rows and columns as its paper has it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from rashisa.report.grid import NOTHING, Cell, Grid, Key, Row
from rashisa.report.papers import VALUE, Layout
from rashisa.report.tables import ORIGIN
from rashisa.report.terms import NO_TERMS, Term, Terms

NOTE = "note"
"""A column of sentences. They are numbered, and stand below the table."""
INDEX = "_index"
Place = tuple[Key, Key]


def _float(text: str | None, scale: int) -> float | None:
    try:
        return scale * float(text or "")
    except ValueError:
        return None


def _cell(row: dict[str, Any], name: str, layout: Layout) -> Cell:
    scale = 100 if name in layout.percent else 1

    def shown(text: str | None) -> str:
        if (number := _float(text, scale)) is None:
            return text or NOTHING
        is_count = scale == 1 and str(text).isdigit()
        return f"{number:,.0f}" if is_count else f"{number:z.{layout.digits}f}"

    value, low, high, deviation = (row.get(name + end) for end in ["", "_low", "_high", "_sd"])
    return Cell(
        text=shown(value) + (f" ± {shown(deviation)}" if deviation else ""),
        interval=f"[{shown(low)}, {shown(high)}]" if low else None,
        source=(row[INDEX], name),
        numbers=(_float(value, scale), _float(low, scale), _float(high, scale)),
    )


def _grouped(keys: Sequence[Key]) -> list[Key]:
    """In the order of first appearance, level by level."""
    first: dict[Key, int] = {}
    for at, key in enumerate(keys):
        for n in range(len(key)):
            first.setdefault(key[: n + 1], at)
    return sorted(set(keys), key=lambda key: [first[key[: n + 1]] for n in range(len(key))])


def as_it_is(name: str, table: pl.DataFrame) -> Layout:
    """For a table that no paper lays out. Its columns of fractions are its values."""
    numbers = [c for c in table.columns if table[c].str.contains(r"^-?\d+\.\d").any()]
    values = [c for c in numbers if not c.endswith(("_low", "_high", "_sd"))]
    rows = [c for c in table.columns if c not in {*numbers, ORIGIN}]
    return Layout(title=name, rows=rows, values=dict.fromkeys(values or [ORIGIN]))


def _fitted(layout: Layout, table: pl.DataFrame) -> Layout:
    """Without columns that hold nothing, and with any that are needed to tell two rows apart."""
    filled = {VALUE, *(name for name in table.columns if table[name].count())}
    printed = set(layout.published[0] if layout.published else [])
    rows = [name for name in layout.rows if name in filled | printed]

    def distinct(names: list[str]) -> int:
        keys = [name for name in dict.fromkeys(names + layout.columns) if name in table.columns]
        return table.n_unique(keys) if keys else 1

    for name in as_it_is("", table).rows if len(table) > distinct(rows) else []:
        if name not in layout.values and distinct([*rows, name]) > distinct(rows):
            rows.append(name)
    known = {*table.columns, *printed} - ({NOTE} - filled)
    values = {name: heading for name, heading in layout.values.items() if name in known}
    return layout.model_copy(update={"rows": rows, "values": values or layout.values})


def _place(row: dict[str, Any], name: str, layout: Layout) -> Place:
    keys = row | {VALUE: name}
    left, top = (tuple(keys.get(k) or "" for k in side) for side in (layout.rows, layout.on_top))
    return left, top


def _published(ours: list[dict[str, Any]], layout: Layout) -> dict[Place, str]:
    """Each figure stands with every row of ours that it matches, or else in a row of its own."""
    header, *lines = layout.published or [[]]
    found = {}
    for line in lines:
        theirs = dict(zip(map(str, header), line, strict=True))
        keys = {name: text for name, text in theirs.items() if name not in layout.values}
        for row in [row for row in ours if keys.items() <= row.items()] or [keys]:
            for name in filter(theirs.get, layout.values):
                found[_place(row, name, layout)] = str(theirs[name])
    return found


def _value_term(name: str, layout: Layout, terms: Terms) -> Term:
    term = terms.column(name)
    label = layout.values[name] or term.label + ", %" * (name in layout.percent)
    return replace(term, label=label)


def _over_the_values(layout: Layout, terms: Terms) -> str | None:
    """What the columns hold and what tells them apart, such as "Q, by model"."""
    if not layout.columns:
        return None
    by = " and ".join(terms.column(name).label.lower() for name in layout.columns)
    first, *others = (_value_term(name, layout, terms).label for name in layout.values)
    return f"By {by}" if others else f"{first}, by {by}"


def lay_out(table: pl.DataFrame, layout: Layout, terms: Terms = NO_TERMS) -> Grid:
    """`table` holds text, as `read_result` gives it."""
    only = {name: value for name, value in layout.only.items() if name in table.columns}
    shown = table.with_row_index(INDEX).filter(True, **only)
    layout, ours = _fitted(layout, shown.drop(INDEX)), shown.to_dicts()
    notes = dict.fromkeys(row[NOTE] for row in ours if NOTE in layout.values and row[NOTE])
    marks = {note: f"({number})" for number, note in enumerate(notes, 1)}
    cells: dict[Place, Cell] = {}
    origins: dict[Key, dict[str, None]] = {}
    for row in ours:
        for name in layout.values:
            at = _place(row, name, layout)
            cells[at] = _cell(row | {NOTE: marks.get(row.get(NOTE))}, name, layout)
            origins.setdefault(at[0], {})[row[ORIGIN] or NOTHING] = None
    published = _published(ours, layout)
    cells |= {at: replace(cells.get(at, Cell()), published=text) for at, text in published.items()}
    # The paper's order of columns comes first, unless the layout itself lists them as its values.
    in_order = [*cells] if VALUE in layout.on_top else [*published, *cells]
    lefts, tops = _grouped([left for left, _ in cells]), _grouped([top for _, top in in_order])

    def worded(names: list[str], key: Key) -> tuple[Term, ...]:
        return tuple(
            _value_term(part, layout, terms) if name == VALUE else terms.value(name, part)
            for name, part in zip(names, key, strict=True)
        )

    implied = [] if VALUE in layout.rows + layout.on_top else list(layout.values)
    return Grid(
        title=layout.title,
        row_names=[Term("", "") if name == VALUE else terms.column(name) for name in layout.rows],
        over=_over_the_values(layout, terms),
        over_terms=[_value_term(name, layout, terms) for name in implied]
        + [terms.column(name) for name in layout.columns],
        columns=[worded(layout.on_top, top) for top in tops],
        rows=[
            Row(
                worded(layout.rows, left),
                [cells.get((left, top), Cell()) for top in tops],
                list(origins.get(left, [])),
            )
            for left in lefts
        ],
        notes=[f"{mark} {note}" for note, mark in marks.items()],
    )
