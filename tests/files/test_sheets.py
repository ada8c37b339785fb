"""Each sheet that people fill in, as they may save it."""

import csv
import io
import random

import polars as pl
import pytest
from support import ROOT

from rashisa.files.sheets import write_sheet
from rashisa.jobs.errors import InputError
from rashisa.misuse.answers import count_answers, read_questions
from rashisa.misuse.labelling import read_labels
from rashisa.misuse.settings import Answers
from rashisa.negation.annotation import read_annotations
from rashisa.negation.items import read_items
from rashisa.negation.review import read_review
from rashisa.reading.corpus import read_tables

SAMPLES = ROOT / "resources/samples"
WIDE = str.maketrans("0123456789", "０１２３４５６７８９")
COLUMNS = {name: name for name in ["respondent", "question", "answer", "seconds"]}
EXCLUDING = Answers(
    source="x", columns=COLUMNS, lowest_check_accuracy=0.7, fewest_seconds=60, fewest_answers=3
)


def answers(path):
    questions = read_questions([SAMPLES / "misuse-answers/questions.jsonl"])
    items, counts = count_answers(path, questions, EXCLUDING)
    return items.rows(), counts


def annotations(path):
    items = read_items(SAMPLES / "negation-sheets/sample-pairs-key.jsonl")
    return read_annotations(path, "similarity", {item.id: item for item in items})


# Each sample, its reader, and the columns that hold labels, numbers or ids.
SHEETS = {
    "misuse-labels/audit.csv": (lambda p: read_labels(p, "audit").rows(), ["id", "label"]),
    "misuse-answers/answers.csv": (answers, list(COLUMNS)),
    "negation-sheets/sample-pairs-review.csv": (lambda p: read_review(p, "pairs"), ["decision"]),
    "negation-sheets/sample-pairs-annotator1.csv": (annotations, ["id", "answer"]),
    "reading/times.csv": (
        lambda p: sorted(read_tables(SAMPLES / "reading/words.csv", p)[1].rows()),
        ["subj", "article", "word_id", "fpt"],
    ),
}


def saved(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def retyped(rows, columns, change):
    places = [rows[0].index(name) for name in columns if name in rows[0]]
    return [
        rows[0],
        *([change(c) if n in places else c for n, c in enumerate(r)] for r in rows[1:]),
    ]


WAYS = {
    "bom": lambda rows, _: saved(rows, "utf-8-sig"),
    "shift_jis": lambda rows, _: saved(rows, "cp932"),
    "utf-16 with tabs": lambda rows, _: saved(rows, "utf-16", delimiter="\t"),
    "semicolons": lambda rows, _: saved(rows, delimiter=";", lineterminator="\n"),
    "empty rows": lambda rows, _: saved([*rows[:3], [], [""] * len(rows[0]), *rows[3:], []]),
    "title": lambda rows, _: saved([["第1回 作業"], [], *rows]),
    "headers": lambda rows, _: saved(
        [[f"　{name.upper()}".translate(WIDE) for name in rows[0]], *rows[1:]]
    ),
    "column order": lambda rows, _: saved([row[::-1] for row in rows]),
    "row order": lambda rows, _: saved(
        [rows[0], *random.Random(0).sample(rows[1:], len(rows) - 1)]
    ),
    "wide digits": lambda rows, typed: saved(retyped(rows, typed, lambda c: c.translate(WIDE))),
    "stray spaces": lambda rows, typed: saved(retyped(rows, typed, "　{} ".format)),
    "letter case": lambda rows, _: saved(retyped(rows, ["label", "decision"], str.upper)),
}


@pytest.mark.parametrize("way", [*WAYS, "excel"])
@pytest.mark.parametrize("sample", SHEETS)
def test_a_sheet_gives_the_clean_files_result(tmp_path, sample, way):
    read, typed = SHEETS[sample]
    path = tmp_path / ("sheet.xlsx" if way == "excel" else "sheet.csv")
    if way == "excel":  # with numbers as numbers
        pl.read_csv(SAMPLES / sample, infer_schema_length=None).write_excel(path, position="B2")
    else:
        with (SAMPLES / sample).open(newline="") as file:
            path.write_bytes(WAYS[way](list(csv.reader(file)), typed))
    assert read(path) == read(SAMPLES / sample)


@pytest.mark.parametrize(
    ("sample", "task"),
    [("misuse-labels/audit.csv", "development"), ("negation-sheets/sample-pairs-review.csv", "x")],
)
def test_a_sheet_of_another_task_is_refused(tmp_path, sample, task):
    rows = pl.read_csv(SAMPLES / sample).head(2).with_columns(task=pl.lit(task))
    write_sheet(rows, tmp_path / "sheet.xlsx", "", {})
    with pytest.raises(InputError, match=f"row 2, 3: this is the sheet of the task '{task}'"):
        SHEETS[sample][0](tmp_path / "sheet.xlsx")


def test_an_annotators_sheet_of_another_data_set_is_refused():
    with pytest.raises(InputError, match=r"row 2, 3, .*: no such id was issued for this data set"):
        annotations(SAMPLES / "negation-sheets/sample-questions-annotator1.csv")
