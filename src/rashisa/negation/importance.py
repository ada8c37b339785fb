"""Decide from the annotators' answers whether removing a cue changes the label (Table 7)."""

from collections import Counter
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from rashisa.files.normal_form import plain
from rashisa.jobs.progress import understood
from rashisa.negation.annotation import UNSURE, Answer
from rashisa.negation.items import Item
from rashisa.negation.pairs import Pair, PairSet, Side
from rashisa.negation.settings import Aggregation, TaskType
from rashisa.report.tables import with_origin
from rashisa.stats.shares import share_columns

MAJORITY = 2
DIGITS = 9
"""Differences are rounded to this many digits, so that 3.2 - 2.2 is exactly 1."""
TABLE_SCHEMA: dict[str, Any] = {
    **dict.fromkeys(["dataset", "edit", "position"], pl.String),
    "n": pl.Int64,
    **dict.fromkeys(["important", "important_low", "important_high"], pl.Float64),
    **dict.fromkeys(["dropped_no_agreement", "unanswered"], pl.Int64),
    **dict.fromkeys(["pairwise_agreement", "kappa"], pl.Float64),
    "unedited_n": pl.Int64,
    **{f"unedited_changed{end}": pl.Float64 for end in ["", "_low", "_high"]},
}
LIST_SCHEMA: dict[str, Any] = dict.fromkeys(["id", "original", "removed"], pl.String)
LIST_SCHEMA |= dict.fromkeys(["options", "original_label", "removed_label"], pl.List(pl.String))
LIST_SCHEMA |= {"important": pl.Boolean}


class Verdict(NamedTuple):
    item: Item
    label: list[str]
    changed: bool


def judge(
    item: Item, answers: list[Answer], task_type: TaskType, settings: Aggregation
) -> Verdict | None:
    """Return None if the annotators do not agree on a label."""
    if task_type == "similarity":
        scores = [int(score) for (score,) in answers]
        variance = np.var(scores, ddof=int(settings.variance == "sample"))
        if round(variance, DIGITS) >= settings.variance_limit:
            return None
        mean = float(np.mean(scores))
        change = round(abs(mean - float(item.label[0])), DIGITS)
        return Verdict(item, [str(mean)], change >= settings.smallest_change)
    votes = Counter(part for answer in answers for part in answer)
    label = {part for part, count in votes.items() if count >= MAJORITY} - {UNSURE}
    if not label:
        return None
    return Verdict(item, sorted(label), not label <= set(map(plain, item.label)))


def _agreement(answers: list[list[Answer]]) -> dict[str, float | None]:
    if not answers:
        return {"pairwise_agreement": None, "kappa": None}
    # statsmodels is slow to import, and the jobs that read a contrast set do not need it.
    from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

    same = [one == other for row in answers for one, other in combinations(row, 2)]
    table, categories = aggregate_raters([[",".join(sorted(a)) for a in row] for row in answers])
    kappa = float(fleiss_kappa(table)) if len(categories) > 1 else None
    return {"pairwise_agreement": float(np.mean(same)), "kappa": kappa}


def aggregate(
    items: dict[str, Item],
    sheets: list[dict[str, Answer | None]],
    task_type: TaskType,
    settings: Aggregation,
) -> tuple[list[Verdict], dict[str, Any]]:
    """Return the verdicts on the edited items, and the data set's row of the table."""
    ids = sorted({id_ for sheet in sheets for id_ in sheet})
    given = {id_: [answer for sheet in sheets if (answer := sheet.get(id_))] for id_ in ids}
    complete = {id_: answers for id_, answers in given.items() if len(answers) == len(sheets)}
    verdicts = [
        v
        for id_, answers in complete.items()
        if (v := judge(items[id_], answers, task_type, settings))
    ]
    edited = [verdict for verdict in verdicts if verdict.item.edited]
    controls = [verdict for verdict in verdicts if not verdict.item.edited]
    asked, answered = ([id_ for id_ in some if items[id_].edited] for some in (ids, complete))
    row = (
        {"n": len(edited)}
        | share_columns("important", sum(verdict.changed for verdict in edited), len(edited))
        | {
            "dropped_no_agreement": len(answered) - len(edited),
            "unanswered": len(asked) - len(answered),
        }
        | _agreement([complete[id_] for id_ in answered])
        | {"unedited_n": len(controls)}
        | share_columns(
            "unedited_changed", sum(verdict.changed for verdict in controls), len(controls)
        )
    )
    understood.info("%d items judged, %d still lack an answer", row["n"], row["unanswered"])
    return edited, row


def contrast_list(verdicts: list[Verdict]) -> pl.DataFrame:
    """List each judged question with its cue and without it, for use outside rashisa."""
    rows = [
        (item.id, item.original.question, item.question, item.options, item.label, label, changed)
        for item, label, changed in verdicts
    ]
    return pl.DataFrame(rows, LIST_SCHEMA, orient="row")


def judged_pairs(verdicts: list[Verdict]) -> PairSet:
    """Turn the judged items that have options into pairs on which a model can be scored."""

    def side(item: Item, numbers: list[str]) -> Side:
        # Two options with the same text are one option to a model that reads them.
        right = (text for n, text in enumerate(item.options, 1) if str(n) in numbers)
        options, labels = (tuple(dict.fromkeys(texts)) for texts in (item.options, right))
        return Side(tuple(item.shown.items()), options, labels)

    pairs = [
        Pair(side(item, label), side(item.original, item.label), changed, item.original.question)
        for item, label, changed in verdicts
        if item.options
    ]
    return PairSet(pairs, "choice", "removed")


def importance_rows(dataset: str, rows: list[dict[str, Any]], origin: str) -> pl.DataFrame:
    """Rows from sheets and from contrast sets get the same columns, in the same order."""
    labelled = [{"dataset": dataset, "edit": "removed", "position": "all"} | row for row in rows]
    return with_origin(pl.DataFrame(labelled, TABLE_SCHEMA), origin)
