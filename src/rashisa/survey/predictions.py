"""Predict a group's answers to a new question.

A tuned model has seen only complete profiles, so it is asked about every cell in the group.
"""

import numpy as np
import polars as pl

from rashisa.jobs.errors import InputError
from rashisa.jobs.settings import nearest
from rashisa.survey.distances import completed
from rashisa.survey.estimates import exact_if_available
from rashisa.survey.settings import NewQuestion
from rashisa.survey.tables import MOST_UNREADABLE

SCHEMA = pl.Schema(
    {"question": pl.String(), "options": pl.List(pl.String), "counts_from": pl.List(pl.Int64)}
)


def rows_to_ask(answers: pl.DataFrame, questions: list[NewQuestion]) -> pl.DataFrame:
    """One row for each question, group and cell in that group."""
    cells = answers.filter(pl.col("respondents") > 0).select("cell", "profile", "respondents")
    cells, lines, parts = cells.unique().sort("cell"), pl.col("profile").str.split("\n"), []
    known = set(cells.select(lines.explode()).to_series())
    for question in questions:
        wanted = sorted(f"{name}: {value}" for name, value in question.group.items())
        if unknown := set(wanted) - known:
            name = min(unknown)
            raise InputError(f"survey.predictions: nobody has '{name}'. {nearest(name, known)}")
        members = cells.filter(True, *(lines.list.contains(line) for line in wanted))
        if members.is_empty():
            raise InputError(f"survey.predictions: nobody has all of {', '.join(wanted)}.")
        asked = pl.DataFrame([question.model_dump(include=set(SCHEMA))], SCHEMA)
        group = pl.lit(", ".join(wanted) or "everyone")
        parts.append(members.join(asked, how="cross").with_columns(group=group))
    return pl.concat(parts)


def prediction_table(estimates: pl.DataFrame, asked: pl.DataFrame) -> pl.DataFrame:
    """A group's shares are the mean of its cells' shares, weighted by their respondents."""
    best = exact_if_available(estimates)
    rows = asked.join(best, ["cell", "question"], maintain_order="left")
    parts = []
    for (question, group), cells in rows.group_by("question", "group", maintain_order=True):
        mass = np.average(cells["mass"].to_list(), 0, cells["respondents"])
        columns = {"question": question, "group": group, "option": cells["options"][0]}
        unparsed = max(0.0, round(1 - mass.sum(), 12))
        parts.append(pl.DataFrame(columns | {"share": completed(mass), "unparsed": unparsed}))
    is_readable = pl.col("unparsed") <= MOST_UNREADABLE
    return pl.concat(parts).with_columns(pl.when(is_readable).then("share"))
