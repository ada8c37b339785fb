"""Ask a tuned model. Each prompt has one question, so that no answer depends on another."""

import numpy as np
import polars as pl

from rashisa.lm.generation import generate
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.scoring import score_choices
from rashisa.survey.prompts import Row, random_id, write_answer, write_prompt
from rashisa.survey.units import Question, Representation

SPARE_TOKENS = 8
PROMPTS_AT_ONCE = 5000
"""Each token takes over 100 bytes during encoding, so prompts are scored in parts."""


def _reply_token_limit(model: LanguageModel, unit: Representation, rows: list[Row]) -> int:
    random, questions = np.random.default_rng(0), {row["question"]: row for row in rows}.values()
    replies = [
        write_answer(1, unit.write(Question.of(row), shares / shares.sum(), random))
        for row in questions
        for shares in [*np.eye(len(row["options"])), np.ones(len(row["options"]))]
    ]
    return max(map(len, model.vocabulary.encode([("", replies)])[0])) + SPARE_TOKENS


def ask(
    model: LanguageModel, unit: Representation, asked: pl.DataFrame, template: str, seed: int
) -> pl.DataFrame:
    """Returns the `probabilities` of each row's options, or its `reply` and `finished`."""
    rows, random = asked.to_dicts(), np.random.default_rng(seed)
    texts = (write_prompt(template, [r], random_id(random) if unit.with_id else None) for r in rows)
    prompts, keys = list(map(model.vocabulary.prompt, texts)), asked.select("cell", "question")
    if unit.decoding == "options":
        items = [
            (prompt, [write_answer(1, option) for option in row["options"]])
            for prompt, row in zip(prompts, rows, strict=True)
        ]
        # Sorting puts the prompts with the longest common prefixes into the same chunk.
        keys, scores = keys.with_row_index().sort("cell", "question", "index"), []
        for chunk in keys.iter_slices(PROMPTS_AT_ONCE):
            scores += score_choices(model, [items[at] for at in chunk["index"]])
        probabilities = pl.Series(scores).list.eval(pl.element().exp())
        return keys.drop("index").with_columns(probabilities=probabilities)
    new_tokens = _reply_token_limit(model, unit, rows)
    replies = generate(model, prompts, new_tokens, seed if unit.decoding == "sampled" else None)
    return keys.hstack(pl.DataFrame(replies, ["reply", "finished"], orient="row"))
