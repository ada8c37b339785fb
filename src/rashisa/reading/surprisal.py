"""A model's surprisal of each word of a corpus."""

import polars as pl

from rashisa.lm.language_model import LanguageModel
from rashisa.lm.scoring import surprisal_of_texts


def word_surprisal(model: LanguageModel, words: pl.DataFrame, separator: str) -> pl.DataFrame:
    """`words` must be in reading order. Each article is one text."""
    articles = words.group_by("article", maintain_order=True).agg("word_id", "surface")
    results = surprisal_of_texts(model, articles["surface"].to_list(), separator)
    return (
        articles.drop("surface")
        .with_columns(
            surprisal=pl.Series([result.bits for result in results]),
            tokens_in_article=pl.Series([result.tokens for result in results]),
            unknown_tokens_in_article=pl.Series([result.unknown_tokens for result in results]),
        )
        .explode("word_id", "surprisal")
    )
