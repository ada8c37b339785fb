"""A model's tuning runs: their names and settings, and what each learns from and is scored on."""

import numpy as np
import polars as pl

from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import logger
from rashisa.misuse.items import UNORDERED
from rashisa.misuse.settings import Recipe, Tuning

IN_SAMPLE = "dpo_in_sample"


def of(tuning: Tuning, model_dtype: str) -> list[tuple[str, int]]:
    """List each variant and seed. If tuning changes the dtype, add the untuned model in it."""
    dpo = [IN_SAMPLE, *(f"dpo-{fold}" for fold in range(tuning.folds))]
    names = [name for method in tuning.methods for name in (dpo if method == "dpo" else [method])]
    runs = [(name, seed) for name in names for seed in tuning.seeds]
    return runs + [(f"none_{tuning.dtype}", 0)] * (tuning.dtype != model_dtype)


def is_untuned(variant: str) -> bool:
    return variant.startswith("none")


def recipe(tuning: Tuning, variant: str) -> Recipe:
    schedule, beta = (tuning.dpo, tuning.beta) if variant.startswith("dpo") else (tuning.sft, None)
    return Recipe(dtype=tuning.dtype, lora=tuning.lora, schedule=schedule, beta=beta)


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
    """The form that most people chose is preferred. Pairs with an even split are left out."""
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
