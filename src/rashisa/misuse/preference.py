"""How far a model prefers the correct form, in each sentence."""

import numpy as np
import polars as pl

from rashisa.lm.language_model import LanguageModel
from rashisa.lm.masked import MaskedModel, pseudo_logliks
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


def score_sentences_masked(model: MaskedModel, sentences: pl.DataFrame) -> pl.DataFrame:
    """Compares the two whole sentences. A masked model has no score for the left side alone."""
    rows = sentences.filter(context="both")
    forms = [pl.concat_str("left", form, "right").alias(form) for form in ("correct", "misuse")]
    texts = [text for pair in rows.select(forms).rows() for text in pair]
    scores = np.reshape(pseudo_logliks(model, texts), (-1, 2))
    tokens = model.tokenizer(texts)["input_ids"]
    unknown = np.reshape([each.count(model.tokenizer.unk_token_id) for each in tokens], (-1, 2))
    return rows.with_columns(
        log_odds=scores[:, 0] - scores[:, 1],
        nested=pl.Series([a == b for a, b in zip(tokens[0::2], tokens[1::2], strict=True)]),
        cut_tokens=pl.lit(0, pl.Int64),
        unknown_tokens=unknown.max(1),
    )
