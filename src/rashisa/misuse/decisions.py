"""From a classifier's output to decisions, and how far they agree with people's labels."""

import math
from typing import Any

import polars as pl
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import logger
from rashisa.misuse.labelling import set_name
from rashisa.misuse.prompts import read_label
from rashisa.misuse.settings import Decision
from rashisa.stats.shares import share_columns


def decide(verdicts: pl.DataFrame, decision: Decision) -> pl.DataFrame:
    """Add `cognitive`. It is null where the model failed, or its reply cannot be read."""
    replies = verdicts["reply"]
    said = pl.Series(
        [None if reply is None else read_label(reply) for reply in replies], dtype=pl.Boolean
    )
    odds = pl.col("log_odds")
    if decision.threshold is not None:
        above = odds >= math.log(decision.threshold / (1 - decision.threshold))
    else:
        above = odds.rank("ordinal", descending=True) <= (odds.count() * decision.top_share).ceil()
    decided = verdicts.with_columns(cognitive=pl.coalesce(above, said))
    causes = decided.filter(pl.col("cognitive").is_null())["failure"].fill_null("unreadable")
    logger.info("%d of %d undecided: %s", len(causes), len(decided), causes.value_counts().rows())
    return decided


def agreement(decided: pl.DataFrame, labels: pl.DataFrame) -> dict[str, Any]:
    """A row of Table 1, on the items that the model answered."""
    rows = decided.join(labels, "id").drop_nulls("cognitive")
    counts = {"n": len(rows), "unreadable": len(labels) - len(rows)}
    if rows.is_empty():
        return counts | dict.fromkeys(["accuracy", "precision", "recall", "f1"])
    truth, said = rows["truth"].to_numpy(), rows["cognitive"].to_numpy()
    _, recall, f1, _ = precision_recall_fscore_support(
        truth, said, average="binary", zero_division=math.nan
    )
    return (
        counts
        | {"accuracy": accuracy_score(truth, said)}
        | share_columns("precision", int((truth & said).sum()), int(said.sum()))
        | {"recall": recall, "f1": f1}
    )


def most_precise(table: pl.DataFrame) -> int:
    """Choose among the classifiers that answered most items. Recall breaks a tie."""
    ranked = (
        table.with_row_index().filter(pl.col("n") > pl.col("unreadable")).drop_nulls("precision")
    )
    if ranked.is_empty():
        raise InputError(f"No candidate answered most items and found a cognitive error:\n{table}")
    order = ranked.sort(
        "precision", "recall", descending=True, nulls_last=True, maintain_order=True
    )
    return int(order["index"][0])


def audit(cognitive: pl.DataFrame, labels: pl.DataFrame) -> dict[str, Any]:
    """An audit of an earlier classification is no evidence about rows that only this one keeps."""
    kept = labels.join(cognitive, "id", "semi")
    drawn_from = set(labels["drawn_from"]) if "drawn_from" in labels.columns else set()
    stands_for_all = drawn_from == {set_name(cognitive["id"])} or len(kept) == len(cognitive)
    return (
        {
            "n": len(kept),
            "no_longer_kept": len(labels) - len(kept),
            "sample_is_current": stands_for_all,
        }
        | share_columns("precision", kept["truth"].sum(), len(kept) * stands_for_all)
        | {"precision_of_audited": kept["truth"].mean()}
    )
