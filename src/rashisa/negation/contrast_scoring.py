"""A model's score for each option, with and without the cue."""

import polars as pl

from rashisa.lm.language_model import LanguageModel
from rashisa.lm.scoring import score_choices


def score_options(model: LanguageModel, questions: pl.DataFrame) -> pl.DataFrame:
    """Options are scored by their numbers, so that their lengths do not count."""
    items = [
        (model.vocabulary.prompt(text), [f"{number}." for number in range(1, options + 1)])
        for *texts, options in questions.select("original", "removed", "options").rows()
        for text in texts
    ]
    scores, kind = score_choices(model, items), pl.List(pl.Float64)
    return questions.select("id").with_columns(
        pl.Series("original", scores[0::2], kind), pl.Series("removed", scores[1::2], kind)
    )
