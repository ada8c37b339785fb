"""A model's probability for each option of each question, in every rotation of the options."""

from typing import Any

import numpy as np
import polars as pl

from rashisa.lm.language_model import LanguageModel
from rashisa.lm.scoring import Item, score_items
from rashisa.negation.questions import Questions

SCHEMA: dict[str, Any] = {"id": pl.String, "logprobs": pl.List(pl.List(pl.Float64))}
SCHEMA |= {"cut_tokens": pl.Int64, "unknown_tokens": pl.Int64}


def _item(model: LanguageModel, question: dict[str, Any], rotation: int) -> Item:
    """An option is scored by its number, so that the length of its text does not count."""
    options = question["options"][rotation:] + question["options"][:rotation]
    listed = "".join(f"{number}. {option}\n" for number, option in enumerate(options, 1))
    # Without a full stop, the answer 1 would be the beginning of the answer 10.
    numbers = [f"{number}{'.' * (len(options) > 9)}" for number in range(1, len(options) + 1)]
    return model.vocabulary.prompt(question["before"] + listed + question["after"]), numbers


def score_options(model: LanguageModel, questions: Questions) -> pl.DataFrame:
    """`logprobs[r][i]` is for option i in rotation r, normalised over the question's options.

    Each option gets each number once:

        rotation 0:  1. A   2. B   3. C
        rotation 1:  1. B   2. C   3. A
        rotation 2:  1. C   2. A   3. B
    """
    asked = questions.table.to_dicts()
    rows = [{"id": q["id"], "logprobs": [], "cut_tokens": 0, "unknown_tokens": 0} for q in asked]
    # Each rotation is scored by itself, so that the beginning that its prompts share is cached.
    for rotation in range(max((len(question["options"]) for question in asked), default=0)):
        chosen = [at for at, question in enumerate(asked) if rotation < len(question["options"])]
        results = score_items(model, [_item(model, asked[at], rotation) for at in chosen])
        for row, result in zip((rows[at] for at in chosen), results, strict=True):
            normalised = result.scores - np.logaddexp.reduce(result.scores)
            row["logprobs"].append(np.roll(normalised, rotation).tolist())
            row["cut_tokens"] = max(row["cut_tokens"], result.cut_tokens)
            row["unknown_tokens"] = max(row["unknown_tokens"], result.unknown_tokens)
    return pl.DataFrame(rows, SCHEMA)
