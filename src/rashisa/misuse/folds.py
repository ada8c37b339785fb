"""What each tuning run learns from and is scored on, so that no pair is both."""

import numpy as np
import polars as pl

from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import logger
from rashisa.misuse.pairs import UNORDERED


def with_folds(items: pl.DataFrame, preferences: str, folds: int, seed: int) -> pl.DataFrame:
    """Each word pair gets one fold in all item sets. Those that DPO learns are spread evenly."""
    items = items.with_columns(UNORDERED)
    pairs = items.group_by("pair").agg(other=(pl.col("item_set") != preferences).all()).sort("pair")
    ordered = pl.concat(
        part[np.random.default_rng(seed).permutation(len(part))]
        for part in (pairs.filter(other=False), pairs.filter(other=True))
    )
    numbered = ordered.select("pair", fold=pl.int_range(pl.len()) % folds)
    return items.join(numbered, "pair", maintain_order="left").drop("pair")


def dpo_examples(items: pl.DataFrame, preferences: str, held_out: int | None) -> pl.DataFrame:
    """The form that most people chose, against the other. An even split teaches nothing."""
    rows = items.filter(item_set=preferences)
    rows = rows if held_out is None else rows.filter(pl.col("fold") != held_out)
    decided, majority = rows.filter(pl.col("q_human") != 0.5), pl.col("q_human") > 0.5
    logger.info("%d preferences; %d even splits left out", len(decided), len(rows) - len(decided))
    if decided.is_empty():
        raise InputError(f"The item set {preferences} has too few items for DPO.")
    return decided.select(
        context="left",
        chosen=pl.when(majority).then("correct").otherwise("misuse"),
        rejected=pl.when(majority).then("misuse").otherwise("correct"),
    )


def sft_examples(dataset: pl.DataFrame, items: pl.DataFrame, form: str) -> pl.DataFrame:
    """Every row of the data set whose pair is not scored, in either direction."""
    rows = dataset.filter(~UNORDERED.is_in(items.select(UNORDERED)["pair"].implode()))
    logger.info("%d examples; %d of scored pairs left out", len(rows), len(dataset) - len(rows))
    if rows.is_empty():
        raise InputError("Every pair of the data set is scored, so none is left for SFT.")
    return rows.select(context="left", chosen=form)
