"""The annotators' sheets. They show neither the original label nor whether an item was edited."""

import re

import numpy as np
import polars as pl

from rashisa.files.cells import ID, refuse
from rashisa.files.normal_form import plain
from rashisa.files.settings import AS_DOCUMENTED, Parsing
from rashisa.files.sheets import TASK
from rashisa.files.tables import Files, read_table
from rashisa.negation.items import HIGHEST_SIMILARITY, Item
from rashisa.negation.review import COLUMNS as REVIEWED
from rashisa.negation.settings import TaskType

NO_ANSWER, UNSURE = "存在しない", "わからない"
SCORES = [str(score) for score in range(HIGHEST_SIMILARITY + 1)]
SEPARATORS = re.compile(r"[,、;\s]+")

Answer = frozenset[str]


def to_annotate(edited: list[Item], unedited_share: float, seed: int) -> list[Item]:
    """Mix the edited items with originals, which show how often a label changes without an edit."""
    random = np.random.default_rng(seed)
    originals = list({item.original.question: item.original for item in edited}.values())
    controls = random.permutation(len(originals))[: round(unedited_share * len(edited))]
    items = [*edited, *(originals[at] for at in controls)]
    return [items[at] for at in random.permutation(len(items))]


def allowed_answers(task_type: TaskType, options: int) -> list[str]:
    numbers = [str(number) for number in range(1, options + 1)]
    fixed = {
        "similarity": SCORES,
        "classification": numbers,
        "choice": [*numbers, NO_ANSWER, UNSURE],
    }
    return fixed.get(task_type, [NO_ANSWER, UNSURE])


def read_answer(text: str, task_type: TaskType, item: Item) -> Answer | None:
    """Return None for an answer that is not allowed. Only a `choice` task allows several."""
    text, allowed = plain(text), allowed_answers(task_type, len(item.options))
    if task_type == "span":
        in_text = text and any(text in plain(shown) for shown in item.shown.values())
        return Answer([text]) if in_text or text in allowed else None
    by_name = {plain(option): str(n) for n, option in enumerate(item.options, 1)}
    if text not in allowed and text in by_name:
        return Answer([by_name[text]])
    parts = Answer(SEPARATORS.split(text))
    must_be_single = task_type != "choice" or not parts.isdisjoint({NO_ANSWER, UNSURE})
    return parts if parts.issubset(allowed) and not (must_be_single and len(parts) > 1) else None


def read_annotations(
    files: Files, task_type: TaskType, items: dict[str, Item], parsing: Parsing = AS_DOCUMENTED
) -> dict[str, Answer | None]:
    """Return one annotator's answer to each item of the sheet, or None where it is blank."""
    options = {option for item in items.values() for option in item.options}
    known = [*options, *SCORES, *map(str, range(len(options) + 1)), NO_ANSWER, UNSURE]
    columns = {"id": ID, "answer": ID.or_missing().coded(known)}
    rows = read_table(files, columns, parsing, ["id"], others=[*REVIEWED, TASK])
    refuse(rows.filter(~pl.col("id").is_in(list(items))), "no such id was issued for this data set")
    answers = {
        id_: None if text is None else read_answer(text, task_type, items[id_])
        for id_, text in rows.select("id", "answer").rows()
    }
    unread = (
        pl.Series([answer is None for answer in answers.values()]) & rows["answer"].is_not_null()
    )
    refuse(rows.filter(unread), "the answer is not one that the sheet's instructions allow")
    return answers
