"""Sheets for people to fill in, and reading their choices back."""

import shutil
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

import polars as pl
from xlsxwriter import Workbook

from rashisa.files.cells import ID, refuse
from rashisa.files.normal_form import plain
from rashisa.files.settings import Parsing
from rashisa.files.tables import Columns, Files, read_table
from rashisa.jobs import digests

TASK = "task"
WIDEST_COLUMN = 70
# A fixed date, so that writing the same sheet again gives the same bytes.
CREATED = datetime(2025, 1, 1)


def write_sheet(
    rows: pl.DataFrame,
    path: Path,
    instructions: str,
    to_fill: Mapping[str, Sequence[str]],
    only_listed: bool = True,
) -> None:
    """An .xlsx file in which all text stays text.

    `to_fill` names the columns that people fill in, each with its drop-down list if it has one.
    Those that `rows` lacks are added empty. Without `only_listed`, people may type other values.
    """
    columns = [*rows.columns, *(name for name in to_fill if name not in rows.columns)]
    literal = {"strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(path, literal) as book:
        book.set_properties({"created": CREATED})
        sheet = book.add_worksheet("task")
        # Format the cells as text, or Excel would turn a typed 1-2 into a date.
        text = {"num_format": "@", "text_wrap": True, "valign": "top"}
        given, open_ = book.add_format(text), book.add_format(text | {"bg_color": "#FFF8DC"})
        sheet.write_row(0, 0, columns, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        for at, name in enumerate(columns):
            values = rows[name].to_list() if name in rows.columns else [None] * len(rows)
            style = open_ if name in to_fill else given
            sheet.write_column(1, at, values, style)
            longest = max(len(str(v)) for v in [name, *values, *to_fill.get(name, [])])
            sheet.set_column(at, at, min(WIDEST_COLUMN, 2 * longest + 2))
            if choices := to_fill.get(name):
                sheet.data_validation(
                    1,
                    at,
                    len(rows),
                    at,
                    {"validate": "list", "source": list(choices), "show_error": only_listed},
                )
        notes = book.add_worksheet("instructions")
        notes.set_column(0, 0, 2 * WIDEST_COLUMN)
        notes.write_column(0, 0, instructions.splitlines(), book.add_format({"text_wrap": True}))


def keep_issued(key: Path, folder: Path) -> None:
    """Keep a copy of a sheet's key that no re-run deletes. People may be using this version."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(key, folder / f"{digests.of_bytes(key)[:16]}.jsonl")


def read_sheet(
    files: Files,
    task: str,
    columns: Columns,
    key: str,
    parsing: Parsing,
    others: Sequence[str] = (),
) -> pl.DataFrame:
    """Like `read_table`, but refuse a sheet whose column `task` names another task."""
    marked = {**columns, TASK: ID.or_missing().optional()}
    rows = read_table(files, marked, parsing, [key], others)
    if TASK in rows.columns:
        wrong = rows.filter(pl.Series([plain(t or task) != plain(task) for t in rows[TASK]]))
        refuse(wrong, f"this is the sheet of the task '{wrong[TASK].first()!s}', not '{task}'")
    return rows.drop(TASK, strict=False)
