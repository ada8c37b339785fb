from pathlib import Path

import polars as pl

from rashisa.misuse import variants
from rashisa.misuse.items import SENTENCE
from rashisa.misuse.variants import dpo_examples, sft_examples, with_folds


def main(
    pairs: Path,
    sentences: Path,
    needed: list[Path],
    variant: str,
    preferences: str,
    folds: int,
    seed: int,
    examples: Path,
    scored: Path,
) -> None:
    items = to_score = with_folds(pl.read_parquet(pairs), preferences, folds, seed)
    if variants.is_untuned(variant):
        rows = pl.DataFrame()
    elif variant.startswith("sft"):
        rows = sft_examples(pl.read_parquet(needed), items, form=variant.removeprefix("sft_"))
    elif variant == variants.IN_SAMPLE:
        rows, to_score = dpo_examples(items, preferences, None), items.filter(item_set=preferences)
    else:
        fold = int(variant.removeprefix("dpo-"))
        rows, to_score = dpo_examples(items, preferences, fold), items.filter(fold=fold)
    rows.write_parquet(examples)
    asked = pl.read_parquet(sentences).join(to_score, SENTENCE, "semi")
    asked.sort(asked.columns).write_parquet(scored)
