"""Sheets that people fill in. test_saved_forms.py has the forms in which they may save them."""

import runpy
import unicodedata
from dataclasses import replace

import polars as pl
import pytest
from files.brought import SAMPLES, TABLES, annotations
from support import ROOT

from rashisa.files.sheets import write_sheet
from rashisa.jobs.errors import InputError
from rashisa.misuse.corpus import read_corrections
from rashisa.negation.items import Item, read_items
from rashisa.negation.review import read_review, review_rows
from rashisa.negation.settings import Task


@pytest.mark.parametrize(
    ("name", "task"), [("misuse labels", "development"), ("negation review", "x")]
)
def test_a_sheet_of_another_task_is_refused(tmp_path, name, task):
    rows = TABLES[name].rows.head(2).with_columns(task=pl.lit(task))
    write_sheet(rows, tmp_path / "sheet.xlsx", "", {})
    with pytest.raises(InputError, match=f"row 2, 3: this is the sheet of the task '{task}'"):
        TABLES[name].read(tmp_path / "sheet.xlsx")


def test_an_annotators_sheet_of_another_data_set_is_refused():
    with pytest.raises(InputError, match=r"row 2, 3, .*: no such id was issued for this data set"):
        annotations(SAMPLES / "negation-sheets/sample-questions-annotator1.csv")


def test_annotators_who_are_equally_far_have_finished_the_same_items(tmp_path):
    main = runpy.run_path(str(ROOT / "workflow/scripts/negation/write_annotator_sheets.py"))["main"]
    mixed = SAMPLES / "negation-sheets/sample-pairs-key.jsonl"
    sheets = {name: tmp_path / f"{name}.xlsx" for name in "abc"}
    prompts, task = ROOT / "resources/negation/prompts.yaml", Task(type="similarity")
    main(mixed, prompts, task, tmp_path, tmp_path / "key.jsonl", **sheets)
    for sheet in sheets.values():
        assert pl.read_excel(sheet)["id"].to_list() == [item.id for item in read_items(mixed)]


def test_decomposed_text_keeps_the_ids_that_the_first_release_gave_it(tmp_path):
    """The expected ids are those that release 0.1.0 computes."""
    pairs = "pre_text,post_text\n仕事で以来が来た,仕事で依頼が来た\n"
    (tmp_path / "pairs.csv").write_text(unicodedata.normalize("NFD", pairs))
    (row,) = read_corrections([tmp_path / "pairs.csv"], [], None, 0)[0].to_dicts()
    assert (row["id"], row["left"]) == ("c9e2864e8e5903f2", "仕事で")
    assert row["sentence"] == unicodedata.normalize("NFD", "仕事で<以来/依頼>が来た")

    text = unicodedata.normalize("NFD", "パンがない。")
    item = Item([("q", text)], [], ["3.0"], "q", 0, text, (5, 7))
    edited = unicodedata.normalize("NFD", "パンがある。")
    rows = review_rows([replace(item, edited="x")])
    rows.with_columns(decision=pl.lit("edit"), edited=pl.lit(edited)).write_csv(tmp_path / "r.csv")
    assert [item.id for item in read_review(tmp_path / "r.csv", "x")[0]] == ["n2c829418c3ca2ad"]
