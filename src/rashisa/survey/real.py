"""Read a real survey into the same table that the artificial survey has.

The shares of the held-out respondents take the place of the true distribution.
"""

import re

import numpy as np
import polars as pl

from rashisa.files.cells import GROUP, ID, codes_of, refuse
from rashisa.files.headers import SOUGHT
from rashisa.files.normal_form import plain
from rashisa.files.settings import Parsing
from rashisa.files.tables import PLACE, Files, named, read_table
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import understood
from rashisa.survey.cells import profile
from rashisa.survey.questions import COLUMNS as OF_QUESTIONS
from rashisa.survey.questions import as_options
from rashisa.survey.settings import Design, RealQuestion

RESPONDENT = "respondent"
_PERSON = "respondent|member|participant|subj(ect)?|user|worker|person|panell?(ist)?|学生|学籍"
_PERSON += "|会員|回答者|被験者|参加者|調査対象者|モニター?|ユーザー?"
_ID = r"(\w*_)?[psu]id|(id|ＩＤ)(番号)?|.*(e-?mail|メールアドレス).*|mail"
NAMES_A_PERSON = rf"(?i:^\W*(({_PERSON})[\W_]*(id|ＩＤ|no|number|code|番号|コード)?|{_ID})\W*$)"
ANY_ID = re.compile(rf"{NAMES_A_PERSON}|(?<![A-Za-z])(?i:id|ＩＤ)$|[a-z]I[Dd]$")
MOST_LEVELS_OF_A_CATEGORY = 50
"""A column such as `prefecture_id` also has repeats, but it has fewer values than people's ids."""


def _refuse_repeated_ids(rows: pl.DataFrame) -> None:
    for name in (name for name in rows.columns if name.startswith(SOUGHT)):
        header, known = name.removeprefix(SOUGHT), rows.drop_nulls(name)
        people = known[name].n_unique()
        if re.search(NAMES_A_PERSON, header) or people > MOST_LEVELS_OF_A_CATEGORY:
            refuse(
                known.filter(pl.col(name).is_duplicated()),
                f"{header} looks like an id, and its {len(known)} rows have {people} values. If "
                f"those are people, set survey.real.columns: {{respondent: {header}}}, so that "
                "nobody is both trained on and held out. If not, set respondent to null",
            )


def _read_answers(
    files: Files, attributes: list[str], options: dict[str, list[str]], parsing: Parsing
) -> pl.DataFrame:
    """`options` maps each column of answers to that question's options."""
    columns = dict.fromkeys(attributes, GROUP.or_missing())
    columns |= {name: ID.or_missing().coded(own) for name, own in options.items()}
    columns[RESPONDENT] = ID.or_missing().optional()
    rows = read_table(files, columns, parsing, others=OF_QUESTIONS, sought=ANY_ID)
    used = {SOUGHT + (parsing.columns.get(name) or name) for name in columns}
    if RESPONDENT not in {*parsing.columns, *rows.columns}:
        _refuse_repeated_ids(rows.drop(used, strict=False))
    broken = pl.any_horizontal(pl.col(name).str.contains("\n") for name in attributes)
    refuse(rows.filter(broken), "an attribute holds a line break")
    for name, own in options.items():
        is_coded = any(codes_of(name, columns[name], parsing).values())
        rows = as_options(rows, name, own, is_coded)
    known = pl.col(RESPONDENT) if RESPONDENT in rows.columns else pl.lit(None, pl.String)
    return rows.select(*PLACE, *attributes, *options, known.alias(RESPONDENT))


def _with_respondent_numbers(rows: pl.DataFrame, content: list[str], repeats: str) -> pl.DataFrame:
    """Replace the ids by numbers from 0. Each row without an id counts as a separate person."""
    id_ = pl.col(RESPONDENT)
    chosen = {"all": pl.lit(True), "first": id_.is_first_distinct(), "last": id_.is_last_distinct()}
    # Rows are sorted by content, so that their order in the file does not decide who is held out.
    rows = rows.filter(id_.is_null() | chosen[repeats]).sort(*content, RESPONDENT)
    rows = rows.select(*content, RESPONDENT, pl.int_range(pl.len()).alias("@place"))
    first = pl.when(id_.is_null()).then("@place").otherwise(pl.min("@place").over(RESPONDENT))
    return rows.select(*content, (first.rank("dense") - 1).alias(RESPONDENT))


def _question_rows(
    cells: pl.DataFrame, people: pl.DataFrame, question: RealQuestion, fewest: int
) -> pl.DataFrame:
    """Each person has the same weight in the truth, however often they answered."""
    answered = people.drop_nulls("option").with_columns(
        weight=1 / pl.len().over("cell", RESPONDENT)
    )
    counts, weights = np.zeros((2, len(cells), len(question.options)))
    trained, held_out = (answered.filter(held_out=side) for side in (False, True))
    np.add.at(counts, (trained["cell"].to_numpy(), trained["option"].to_numpy()), 1)
    where = held_out["cell"].to_numpy(), held_out["option"].to_numpy()
    np.add.at(weights, where, held_out["weight"].to_numpy())
    truths = [(w / w.sum()).tolist() if round(w.sum()) >= fewest else None for w in weights]
    return cells.with_columns(
        question=pl.lit(question.question),
        options=pl.lit(question.options),
        counts_from=pl.lit(question.counts_from, pl.List(pl.Int64)),
        seen=not question.unseen,
        truth=pl.Series(truths, dtype=pl.List(pl.Float64)),
        counts=pl.Series(counts.astype(int).tolist()),
    )


def _by_column(questions: list[RealQuestion], attributes: list[str]) -> dict[str, RealQuestion]:
    if all(question.unseen for question in questions):
        raise InputError("survey.real: every question is unseen, so there is nothing to learn.")
    ordered = sorted(questions, key=lambda question: question.question)
    columns = [question.column or question.question for question in ordered]
    for names in ([*columns, *attributes, RESPONDENT], [each.question for each in ordered]):
        if twice := [name for name in names if [*map(plain, names)].count(plain(name)) > 1]:
            raise InputError(
                f"survey.real: {twice[0]} stands twice. Each question needs a text of its own, "
                "and each question and attribute a column of its own."
            )
    return dict(zip(columns, ordered, strict=True))


def read_survey(
    files: Files, questions: list[RealQuestion], design: Design, parsing: Parsing, seed: int
) -> tuple[pl.DataFrame, dict[str, int]]:
    """Returns a row for each cell and question, and counts of what was read and left out."""
    attributes, asked = design.attributes, _by_column(questions, design.attributes)
    read = _read_answers(files, attributes, {n: q.options for n, q in asked.items()}, parsing)
    if (described := read.drop_nulls(attributes)).is_empty():
        raise InputError(f"{named(files)}: no row has all of {', '.join(attributes)}.")
    rows = _with_respondent_numbers(described, [*attributes, *asked], design.repeats)
    profiles, cell = np.unique(rows.select(profile(attributes)).to_series(), return_inverse=True)
    count = rows[RESPONDENT].n_unique()
    is_held_out = np.random.default_rng(seed).permutation(count) / count < design.held_out_share
    people = rows.select(RESPONDENT, cell=cell, held_out=is_held_out[rows[RESPONDENT].to_numpy()])
    trained = people.filter(held_out=False).unique()["cell"].to_numpy()
    cells = pl.DataFrame({"profile": profiles.tolist()}).with_row_index("cell")
    cells = cells.with_columns(respondents=np.bincount(trained, minlength=len(cells)))
    parts = []
    for column, question in asked.items():
        if rows[column].null_count() == len(rows):
            raise InputError(f"{named(files)}: nobody has answered {column}.")
        places = {option: place for place, option in enumerate(question.options)}
        chosen = people.with_columns(option=rows[column].replace_strict(places))
        parts.append(_question_rows(cells, chosen, question, design.fewest_held_out))
    table = pl.concat(parts)
    counts = {
        "rows": len(read),
        "dropped_missing_attribute": len(read) - len(described),
        "dropped_repeats": len(described) - len(rows),
        "respondents": count,
        "held_out": int(is_held_out.sum()),
        "missing_answers": sum(rows.select(list(asked)).null_count().row(0)),
        "cells": len(cells),
        "cells_by_questions_too_small": table["truth"].null_count(),
    }
    understood.info("%s", ", ".join(f"{name} {number}" for name, number in counts.items()))
    for name in [*attributes, *list(asked)[:3]]:
        levels = rows[name].alias("level").drop_nulls().value_counts().sort("level").head(12).rows()
        understood.info("%s: %s", name, ", ".join(f"{level} ({n})" for level, n in levels))
    return table, counts
