"""Sentences from a model on the hub, as one more corpus."""

import re

from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import logger
from rashisa.lm.generation import generate
from rashisa.lm.language_model import LanguageModel

FIRST_SENTENCE = re.compile(r"\s*([^。\n]+。)")
NEW_TOKENS = 128
MOST_ROUNDS = 10


def model_sentences(model: LanguageModel, prompt: str, count: int, seed: int) -> list[str]:
    """The first sentence of each of its continuations of `prompt`, sampled at temperature 1."""
    sentences: list[str] = []
    for attempt in range(MOST_ROUNDS):
        replies = generate(
            model,
            [prompt] * (count - len(sentences)),
            NEW_TOKENS,
            seed=seed * MOST_ROUNDS + attempt,
        )
        whole = [found[1] for reply in replies if (found := FIRST_SENTENCE.match(reply.text))]
        logger.info(
            "%d of %d continuations held no sentence", len(replies) - len(whole), len(replies)
        )
        sentences += whole
        if len(sentences) == count:
            break
    if not sentences:
        raise InputError("The model wrote no sentence that ends in 。. Give it a Japanese prompt.")
    return sentences
