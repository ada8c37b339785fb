"""How far a model prefers the correct form, in each sentence."""

import polars as pl

from rashisa.lm.language_model import LanguageModel
from rashisa.lm.scoring import score_items


def score_sentences(model: LanguageModel, sentences: pl.DataFrame) -> pl.DataFrame:
    """Add the log-odds of the correct form. With `both`, the rest of the sentence is scored too."""
    items = []
    for row in sentences.iter_rows(named=True):
        after = row["right"] if row["context"] == "both" else ""
        items.append((row["left"], [row["correct"] + after, row["misuse"] + after]))
    results = score_items(model, items)
    return sentences.with_columns(
        log_odds=pl.Series([result.scores[0] - result.scores[1] for result in results]),
        nested=pl.Series([result.nested for result in results]),
        cut_tokens=pl.Series([result.cut_tokens for result in results]),
        unknown_tokens=pl.Series([result.unknown_tokens for result in results]),
    )
