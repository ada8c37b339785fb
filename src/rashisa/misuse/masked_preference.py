"""How far a masked model prefers the correct form, given both sides of it."""

import numpy as np
import polars as pl

from rashisa.lm.masked import MaskedModel, pseudo_logliks


def score_sentences(model: MaskedModel, sentences: pl.DataFrame) -> pl.DataFrame:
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
