"""Read the questions and groups that `ask_survey` is given as lists, dicts or frames."""

from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl

from rashisa.files.normal_form import composed
from rashisa.jobs.errors import InputError
from rashisa.jobs.settings import checked
from rashisa.survey.questions import split_list
from rashisa.survey.settings import RealQuestion

GROUP = "group"
EVERYONE = "全員"
RESULT_COLUMNS = {"question", "option", "share", "on_letters", "order", "letter"}


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | Mapping)


def _rows(given: Any, name: str) -> list[Any]:
    """A mapping holds columns if all of its values are lists, and is one row otherwise."""
    if isinstance(given, pl.DataFrame):
        return given.to_dicts()
    if hasattr(given, "iloc") and hasattr(given, "columns"):
        return list(given.astype(object).where(given.notna(), None).to_dict("records"))
    if isinstance(given, Mapping) and given and all(map(_is_list, given.values())):
        if len({len(column) for column in given.values()}) > 1:
            raise InputError(f"{name}: the columns {', '.join(given)} differ in length.")
        return [dict(zip(given, row, strict=True)) for row in zip(*given.values(), strict=True)]
    return list(given) if _is_list(given) else [given]


def _require_distinct(values: list[str], name: str) -> None:
    if not values:
        raise InputError(f"{name} is empty.")
    rows: dict[str, int] = {}
    for number, value in enumerate(values, 1):
        if (first := rows.setdefault(value, number)) != number:
            raise InputError(f"{name}, rows {first} and {number}: {value} stands twice.")


def options_by_question(questions: Any) -> dict[str, list[str]]:
    if isinstance(questions, Mapping) and "question" not in questions:
        questions = [{"question": text, "options": own} for text, own in questions.items()]
    found = []
    for number, row in enumerate(_rows(questions, "questions"), 1):
        where = f"questions, row {number}"
        if not isinstance(row, Mapping) or not {"question", "options"} <= set(row):
            raise InputError(f"{where}: give `question` and `options`.")
        options = split_list(row["options"]) if isinstance(row["options"], str) else row["options"]
        given = {"question": row["question"], "options": options}
        found.append(checked(RealQuestion, given, where))
    _require_distinct([each.question for each in found], "questions")
    return {each.question: each.options for each in found}


def _description(row: Mapping[str, Any]) -> str:
    """An attribute without a value is left out, so that one table can hold wider groups too."""
    known = {name: value for name, value in row.items() if value is not None and value == value}
    parts = (str(value) if name == GROUP else f"{name}: {value}" for name, value in known.items())
    return composed(", ".join(parts)) or EVERYONE


def group_table(groups: Any) -> pl.DataFrame:
    """Each group's description as the model reads it, followed by the attributes as given."""
    rows = [{}] if groups is None else _rows(groups, "groups")
    rows = [{GROUP: row} if isinstance(row, str) else row for row in rows]
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            raise InputError(f"groups, row {number}: give a text, or attributes by name.")
        if taken := RESULT_COLUMNS & set(row):
            raise InputError(f"groups: rename {min(taken)}, since the result has such a column.")
    descriptions = list(map(_description, rows))
    _require_distinct(descriptions, "groups")
    described = [{**row, GROUP: text} for row, text in zip(rows, descriptions, strict=True)]
    return pl.DataFrame(described, infer_schema_length=None).select(GROUP, pl.exclude(GROUP))
