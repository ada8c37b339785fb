"""Every table that a user can bring, as people and programs save it."""

import csv
import gzip
import io
import json
import random
import unicodedata
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pytest
import xlsxwriter
from files.brought import TABLES
from hypothesis import given, settings
from hypothesis import strategies as st

from rashisa.files.cells import MISSING
from rashisa.jobs.errors import InputError

WIDE = str.maketrans("0123456789", "０１２３４５６７８９")


def grid(table, missing=""):
    cells = ([missing if cell is None else str(cell) for cell in row] for row in table.rows.rows())
    return [table.rows.columns, *cells]


def saved(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def retyped(table, change, columns=None):
    header, *rows = grid(table)
    places = [header.index(name) for name in columns or table.typed if name in header]
    changed = ([change(c) if n in places and c else c for n, c in enumerate(row)] for row in rows)
    return saved([header, *changed])


def by_r(table, separator, decimal=".", escape='""', has_corner=True):
    """As write.csv and write.table do, with row names and with names made legal."""

    def cell(value):
        if isinstance(value, str):
            return '"{}"'.format(value.replace('"', escape))
        return "NA" if value is None else str(value).replace(".", decimal)

    names = ["".join(c if c.isalnum() or c == "_" else "." for c in n) for n in table.rows.columns]
    rows = [[""] * has_corner + names, *([str(n), *r] for n, r in enumerate(table.rows.rows(), 1))]
    return "".join(separator.join(map(cell, row)) + "\n" for row in rows).encode()


def in_pandas(table):
    """Its columns of whole numbers become floats where one is missing."""
    return pd.DataFrame(table.rows.to_dict(as_series=False))


def by_excel(table, sheets_before=0):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        for _ in range(sheets_before):
            book.add_worksheet().write("A1", "説明")
        table.rows.write_excel(book, position="B2")
    return content.getvalue()


def as_parquet(table):
    table.rows.write_parquet(content := io.BytesIO())
    return content.getvalue()


def without_missing_fields(table):
    rows = [{n: v for n, v in row.items() if v is not None} for row in table.rows.to_dicts()]
    return json.dumps(rows).encode()


def shuffled(table):
    header, *rows = grid(table)
    return saved([header, *(rows if table.has_order else random.Random(0).sample(rows, len(rows)))])


def with_rows(table, above=(), below=(), last=()):
    header, *rows = grid(table)
    return saved([*above, header, *below, *rows, *last])


def renamed(table, change):
    return saved([list(map(change, table.rows.columns)), *grid(table)[1:]])


def figures(table, label, figure):
    return [[label, *[figure] * (table.rows.width - 1)]]


FORMS = {
    "bom.csv": lambda t: saved(grid(t), "utf-8-sig"),
    "shift_jis.csv": lambda t: saved(grid(t), "cp932"),
    "excel's unicode text.txt": lambda t: saved(grid(t), "utf-16", delimiter="\t"),
    "semicolons.csv": lambda t: saved(grid(t), delimiter=";", lineterminator="\n"),
    "gzip.csv.gz": lambda t: gzip.compress(saved(grid(t))),
    "empty rows.csv": lambda t: with_rows(t, below=[[], [""] * t.rows.width], last=[[]]),
    "title.csv": lambda t: with_rows(t, above=[["第1回 作業"], []]),
    "units.csv": lambda t: with_rows(t, below=figures(t, "", "(ms)")),
    "totals.csv": lambda t: with_rows(t, last=figures(t, "合計", "12")),
    "wide headers.csv": lambda t: renamed(t, lambda name: f"　{name.upper()}".translate(WIDE)),
    "spaced headers.csv": lambda t: renamed(t, lambda name: name.replace("_", " ").title()),
    "column order.csv": lambda t: saved([row[::-1] for row in grid(t)]),
    "row order.csv": shuffled,
    "wide digits.csv": lambda t: retyped(t, lambda cell: cell.translate(WIDE)),
    "stray spaces.csv": lambda t: retyped(t, "　{} ".format),
    "letter case.csv": lambda t: retyped(t, str.upper, ["label", "decision"]),
    "r write.csv": lambda t: by_r(t, ","),
    "r write.csv2.csv": lambda t: by_r(t, ";", decimal=","),
    "r write.table.txt": lambda t: by_r(t, " ", escape='\\"', has_corner=False),
    "r write.table with tabs.tsv": lambda t: by_r(t, "\t", escape='\\"', has_corner=False),
    "r jsonlite.json": without_missing_fields,
    "pandas.csv": lambda t: in_pandas(t).to_csv().encode(),
    "pandas.tsv": lambda t: in_pandas(t).to_csv(sep="\t", index=False, na_rep="NaN").encode(),
    "pandas.jsonl": lambda t: in_pandas(t).to_json(orient="records", lines=True).encode(),
    "polars.parquet": as_parquet,
    "excel.xlsx": by_excel,
    "excel's second sheet.xlsx": lambda t: by_excel(t, sheets_before=1),
}
# jsonlite leaves out a column that holds nothing.
REFUSED = {("negation review", "r jsonlite.json"): "has no column edited"}


def result(name, content, file="clean.csv"):
    with TemporaryDirectory() as folder:
        Path(folder, file).write_bytes(content)
        return TABLES[name].read(Path(folder, file))


@cache
def clean_result(name):
    return result(name, saved(grid(TABLES[name])))


@pytest.mark.parametrize("name", TABLES)
def test_every_form_gives_the_clean_files_result(name, subtests):
    for form, save in FORMS.items():
        with subtests.test(form):
            if cause := REFUSED.get((name, form)):
                with pytest.raises(InputError, match=cause):
                    result(name, save(TABLES[name]), form)
            else:
                assert result(name, save(TABLES[name]), form) == clean_result(name)


@pytest.mark.parametrize(
    "name", [name for name, t in TABLES.items() if t.rows.null_count().sum_horizontal()[0]]
)
@settings(max_examples=5)
@given(st.randoms(use_true_random=True))
def test_no_way_of_writing_a_missing_value_changes_a_result(name, chance):
    spellings = ["", " ", "NaN", *MISSING, *map(str.upper, MISSING)]
    rows = [[cell or chance.choice(spellings) for cell in row] for row in grid(TABLES[name])]
    assert result(name, saved(rows)) == clean_result(name)


# A review sheet's items hold offsets, which count the characters of the text that was issued.
@pytest.mark.parametrize("name", sorted(TABLES.keys() - {"negation review"}))
@settings(max_examples=3)
@given(st.randoms(use_true_random=True))
def test_decomposing_any_part_of_the_text_changes_no_result(name, chance):
    text = saved(grid(TABLES[name])).decode()
    mixed = "".join(unicodedata.normalize(chance.choice(["NFC", "NFD", "NFD"]), c) for c in text)
    assert result(name, mixed.encode()) == clean_result(name)
