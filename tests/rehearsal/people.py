"""Simulated people, who fill in the sheets that a run has written and save them in data_dir."""

import random
import shutil

import polars as pl

from rashisa.files.sheets import write_sheet
from rashisa.negation.annotation import SCORES
from rehearsal.releases import eyetrack_segments

LABELS = ["CognitiveError", "CognitiveError", "KeystrokeError"]


def _choices(rows, options):
    return pl.Series(random.choices(options, k=len(rows)))


def _labels(rows, _sheet):
    return rows.with_columns(label=_choices(rows, LABELS))


def _answers(rows, sheet):
    """Each item has its own chance of a right answer. The first respondent rushes."""
    questions = pl.read_ndjson(sheet.with_name("questions.jsonl")).rows_by_key("id", named=True)
    chances = {id_: 1 if q["check"] else random.uniform(0.2, 1) for id_, (q,) in questions.items()}
    answers = [
        questions[id_][0]["correct" if random.random() < chances[id_] else "misuse"]
        for id_ in rows["question"]
    ]
    seconds = pl.when(pl.col("respondent") == pl.first("respondent")).then(20).otherwise(400)
    return rows.with_columns(answer=pl.Series(answers), seconds=seconds)


def _text(rows, _sheet):
    place = ["sample_screen", "lineN", "segmentN"]
    text = eyetrack_segments().select(pl.col(place).cast(pl.String), "surface")
    return rows.drop("surface").join(text, place, maintain_order="left")


def _review(rows, _sheet):
    return rows.with_columns(decision=_choices(rows, ["keep"] * 7 + ["exclude"]))


def _annotations(rows, sheet):
    """The annotators mostly agree, since an item's id sets its likeliest answer."""
    options = SCORES if sheet.name.startswith("jsts") else SCORES[1:]
    answers = [random.Random(id_).choice(options) for id_ in rows["id"]]
    answers = [answer if random.random() < 0.9 else random.choice(options) for answer in answers]
    return rows.with_columns(answer=pl.Series(answers))


# By a sheet's path under the run: its folder in data_dir, who fills it in, and its key file.
SHEETS = {
    "misuse/tasks/development.xlsx": ("misuse-labels", _labels, None),
    "misuse/tasks/audit.xlsx": ("misuse-labels", _labels, None),
    "misuse/tasks/answers.xlsx": ("misuse-answers", _answers, "questions.jsonl"),
    "reading/tasks/text.xlsx": ("bccwj-eyetrack", _text, None),
    "negation/tasks/*-review.xlsx": ("negation-sheets", _review, None),
    "negation/tasks/*-annotator?.xlsx": ("negation-sheets", _annotations, "*-key.jsonl"),
}


def fill_in_sheets(results, data_dir):
    """Those that are not filled in yet."""
    for pattern, (source, fill, keys) in SHEETS.items():
        for sheet in results.glob(pattern):
            if not (filled := data_dir / source / sheet.name).exists():
                filled.parent.mkdir(exist_ok=True)
                for key in sheet.parent.glob(keys) if keys else []:
                    shutil.copy(key, filled.parent)
                random.seed(sheet.name)
                rows = pl.read_excel(sheet, infer_schema_length=0, drop_empty_cols=False)
                write_sheet(fill(rows, sheet), filled, "Filled in by a simulation.", {})
