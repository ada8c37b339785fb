"""Sentences that a pretrained model writes: as one more corpus, or after real contexts."""

import re
from dataclasses import replace

from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import logger
from rashisa.lm.generation import generate
from rashisa.lm.language_model import LanguageModel
from rashisa.style.next_sentence import LONGEST_SENTENCE, first_sentence, holds_a_sentence

FIRST_SENTENCE = re.compile(r"\s*([^。\n]+。)")
NEW_TOKENS = 128
MOST_ROUNDS = 10
TOKENS_A_CHARACTER = 3
"""A vocabulary of bytes needs this many for a Japanese character."""
FEWEST_BATCH_TOKENS = 4096
"""Each step reads all the weights, so a CPU's usual batch of a dozen replies wastes its time."""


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


def _fitted(model: LanguageModel, context: str, room: int) -> str:
    """The context without as much of its beginning as the model's window has no room for."""
    while context and len(model.vocabulary.encode([(context, [""])])[0][0]) > room:
        context = context[1:]
    return context


def next_sentences(model: LanguageModel, contexts: list[str], seed: int) -> list[str]:
    """The sentence that the model writes after each context, at temperature 1 and as plain text.

    The author always goes on, so the model may not end the text at once. If it writes only white
    space, it is asked again.
    """
    model = replace(model, batch_tokens=max(model.batch_tokens, FEWEST_BATCH_TOKENS))
    new_tokens = TOKENS_A_CHARACTER * (LONGEST_SENTENCE + 1)
    if model.window:
        new_tokens = min(new_tokens, model.window // 2)
        contexts = [_fitted(model, context, model.window - new_tokens) for context in contexts]
    sentences = [""] * len(contexts)
    for attempt in range(MOST_ROUNDS):
        if not (empty := [at for at, sentence in enumerate(sentences) if not sentence]):
            break
        prompts, own_seed = [contexts[at] for at in empty], seed * MOST_ROUNDS + attempt
        replies = generate(
            model, prompts, new_tokens, own_seed, until=holds_a_sentence, fewest_tokens=1
        )
        for at, reply in zip(empty, replies, strict=True):
            sentences[at] = first_sentence(reply.text)
    return sentences
