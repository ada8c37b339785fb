"""A model's surprisal of each word of a corpus."""

import polars as pl

from rashisa.lm.language_model import LanguageModel
from rashisa.lm.scoring import surprisal_of_texts


def word_surprisal(
    model: LanguageModel, words: pl.DataFrame, separator: str, correction: bool = False
) -> pl.DataFrame:
    """Return each word's surprisal. `words` must be in reading order.

    The number of unknown tokens in a whole context is stored in the row of its first word.
    """
    texts = words.group_by("context", maintain_order=True).agg("surface")["surface"].to_list()
    results = surprisal_of_texts(model, texts, separator, correction)
    unknown = ([result.unknown_tokens] + [0] * (len(result.bits) - 1) for result in results)
    return words.select("article", "word_id").with_columns(
        surprisal=pl.Series([bits for result in results for bits in result.bits]),
        tokens=pl.Series([count for result in results for count in result.tokens]),
        unknown_tokens=pl.Series([count for counts in unknown for count in counts]),
    )
