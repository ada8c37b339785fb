"""People's answers, reduced to counts. No respondent's id leaves this module."""

from pathlib import Path
from typing import Any

import polars as pl

from rashisa.files.cells import ID, NUMBER, TEXT, refuse
from rashisa.files.documents import read_json_lines
from rashisa.files.normal_form import FORM, plain
from rashisa.files.settings import AS_DOCUMENTED, Parsing
from rashisa.files.tables import PLACE, Files, named, read_table
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import understood
from rashisa.misuse.corrections import Correction
from rashisa.misuse.settings import Exclusions

QUESTION = {"id": pl.String, **dict.fromkeys(Correction._fields, pl.String), "check": pl.Boolean}


def read_questions(files: list[Path]) -> pl.DataFrame:
    """Read every question that was ever issued. Ids are hashes of content, so they never clash."""
    rows = []
    for file in files:
        for number, row in read_json_lines(file):
            if missing := [name for name in QUESTION if name not in row]:
                raise InputError(f"{file}, line {number}: {missing[0]} is missing")
            rows.append([row[name] for name in QUESTION])
    questions = pl.DataFrame(rows, QUESTION, orient="row").unique("id")
    return questions.with_columns(pl.col(Correction._fields).str.normalize(FORM))


def _read_rows(files: Files, forms: list[str], parsing: Parsing) -> pl.DataFrame:
    columns = {"respondent": ID, "question": ID, "answer": TEXT.or_missing().coded(forms)}
    columns["seconds"] = NUMBER.or_missing().optional()
    rows = read_table(files, columns, parsing, unique=["respondent", "question"])
    seconds = pl.col("seconds") if "seconds" in rows.columns else pl.lit(None, pl.Float64)
    rows = rows.with_columns(seconds=seconds)
    refuse(rows.filter(pl.col("seconds") < 0), "seconds is negative")
    return rows.with_columns(pl.col("seconds").max().over("respondent"))


def _judged(rows: pl.DataFrame) -> pl.DataFrame:
    """Add whether each answer is the correct form."""
    forms = rows.select("answer", "correct", "misuse").rows()
    right = [
        {plain(correct): True, plain(misuse): False}.get(plain(a)) for a, correct, misuse in forms
    ]
    rows = rows.with_columns(is_correct=pl.Series(right, dtype=pl.Boolean))
    refuse(rows.filter(pl.col("is_correct").is_null()), "the answer is neither option's text")
    return rows


def count_answers(
    files: Files, questions: pl.DataFrame, settings: Exclusions, parsing: Parsing = AS_DOCUMENTED
) -> tuple[pl.DataFrame, dict[str, Any]]:
    """Each item's counts after the paper's exclusions, and a count of all that was left out."""
    everything = _read_rows(files, [*questions["correct"], *questions["misuse"]], parsing)
    answered = everything.drop_nulls("answer")
    rows = _judged(answered.join(questions, left_on="question", right_on="id").sort(PLACE))
    shown = everything.join(
        questions.filter("check"), left_on="question", right_on="id", how="semi"
    )
    rows = rows.join(shown.group_by("respondent").len("checks"), "respondent", "left")
    people = rows.group_by("respondent").agg(
        # A blank check counts as wrong, and a respondent who saw no check has not passed.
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
        raise InputError(f"{named(files)} answers no question that was issued: {counts}")
    if kept.is_empty():
        raise InputError(
            f"{named(files)}: all {len(people)} respondents are excluded. "
            f"{counts['failed_checks']} are below lowest_check_accuracy, where a blank check is "
            f"a missed one, and {counts['too_fast']} below fewest_seconds."
        )
    if items.is_empty():
        raise InputError(
            f"{named(files)}: no item has {settings.fewest_answers} answers yet from the "
            f"{len(kept)} respondents who are kept. Collect more, or lower fewest_answers."
        )
    understood.info("%s", ", ".join(f"{name} {count}" for name, count in counts.items()))
    return items.with_columns(q_human=pl.col("correct_answers") / pl.col("answers")), counts
