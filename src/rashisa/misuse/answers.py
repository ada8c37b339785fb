"""People's answers, reduced to counts. No respondent's id leaves this module."""

from pathlib import Path
from typing import Any

import polars as pl

from rashisa.files.documents import read_json_lines
from rashisa.files.tables import ROW, plain, read_table, refuse
from rashisa.jobs.errors import InputError
from rashisa.misuse.corrections import Correction
from rashisa.misuse.settings import Answers

QUESTION = {"id": pl.String, **dict.fromkeys(Correction._fields, pl.String), "check": pl.Boolean}


def read_questions(files: list[Path]) -> pl.DataFrame:
    """Every question that was ever issued. An id stands for its content, so they cannot clash."""
    rows = []
    for file in files:
        for number, row in read_json_lines(file):
            if missing := [name for name in QUESTION if name not in row]:
                raise InputError(f"{file}, line {number}: {missing[0]} is missing")
            rows.append([row[name] for name in QUESTION])
    return pl.DataFrame(rows, QUESTION, orient="row").unique("id")


def _read_rows(path: Path, settings: Answers) -> pl.DataFrame:
    names = settings.columns
    columns: dict[str, type[pl.DataType]] = {names.seconds: pl.Float64}
    columns |= dict.fromkeys([names.respondent, names.question, names.answer], pl.String)
    unique, may_be_blank = [names.respondent, names.question], [names.answer, names.seconds]
    rows = read_table(path, columns, unique, may_be_blank, codes=unique)
    rows = rows.rename({theirs: ours for ours, theirs in names})
    return rows.with_columns(pl.col("seconds").max().over("respondent"))


def _judged(path: Path, rows: pl.DataFrame) -> pl.DataFrame:
    """Add whether each answer is the correct form."""
    forms = rows.select("answer", "correct", "misuse").rows()
    right = [
        {plain(correct): True, plain(misuse): False}.get(plain(a)) for a, correct, misuse in forms
    ]
    rows = rows.with_columns(is_correct=pl.Series(right, dtype=pl.Boolean))
    refuse(path, rows.filter(pl.col("is_correct").is_null()), "the answer is neither option's text")
    return rows


def count_answers(
    path: Path, questions: pl.DataFrame, settings: Answers
) -> tuple[pl.DataFrame, dict[str, Any]]:
    """Each item's counts after the paper's exclusions, and a count of all that was left out."""
    everything = _read_rows(path, settings)
    answered = everything.drop_nulls("answer")
    rows = _judged(path, answered.join(questions, left_on="question", right_on="id").sort(ROW))
    shown = everything.join(
        questions.filter("check"), left_on="question", right_on="id", how="semi"
    )
    rows = rows.join(shown.group_by("respondent").len("checks"), "respondent", "left")
    people = rows.group_by("respondent").agg(
        # A blank check is a missed one, and someone who was shown none has not passed them.
        careless=(
            pl.col("is_correct").filter("check").sum() / pl.col("checks").first()
            < settings.lowest_check_accuracy
        ).fill_null(True),
        hasty=pl.col("seconds").first() < settings.fewest_seconds,
    )
    kept = people.filter(~pl.col("careless"), ~pl.col("hasty").fill_null(False))
    scored = rows.filter(~pl.col("check")).join(kept, "respondent", "semi")
    counted = scored.group_by(Correction._fields).agg(
        answers=pl.len(), correct_answers=pl.col("is_correct").sum()
    )
    # Sorted, so that the sum's rounding does not depend on the order of the groups.
    shares = scored.group_by("respondent").agg(pl.mean("is_correct"))["is_correct"].sort()
    items = counted.filter(pl.col("answers") >= settings.fewest_answers).sort(Correction._fields)
    counts = {
        "rows": len(everything),
        "blank_rows": len(everything) - len(answered),
        "rows_of_unknown_questions": len(answered) - len(rows),
        "respondents": len(people),
        "failed_checks": int(people["careless"].sum()),
        "too_fast": int(people["hasty"].sum()),
        "without_a_time": people["hasty"].null_count(),
        "excluded": len(people) - len(kept),
        "items_with_too_few_answers": len(counted) - len(items),
        "items": len(items),
        "correct_share_sd": shares.std(),
    }
    if rows.is_empty():
        raise InputError(f"{path} answers no question that was issued: {counts}")
    return items.with_columns(q_human=pl.col("correct_answers") / pl.col("answers")), counts
