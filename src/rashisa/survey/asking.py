"""Ask a tuned model for distributions."""

import polars as pl

from rashisa.lm.generation import generate
from rashisa.lm.language_model import LanguageModel
from rashisa.survey import categorical
from rashisa.survey.prompts import write_prompt, write_reply

SPARE_TOKENS = 8


def ask(model: LanguageModel, asked: pl.DataFrame, template: str) -> pl.DataFrame:
    """One question to a prompt, so that no answer leans on another. Adds the column `reply`."""
    prompts = [model.vocabulary.prompt(write_prompt(template, [row])) for row in asked.to_dicts()]
    fullest = [
        write_reply([categorical.write(options, [1] * len(options))])
        for options in asked["options"].unique().to_list()
    ]
    new_tokens = max(map(len, model.vocabulary.encode([("", fullest)])[0])) + SPARE_TOKENS
    replies = [reply.text for reply in generate(model, prompts, new_tokens)]
    return asked.select("cell", "question", reply=pl.Series(replies))
