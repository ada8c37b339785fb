"""Draw sentences from a trained network."""

import torch

from rashisa.jobs.progress import Progress, logger
from rashisa.style.lstm import Lstm

SENTENCES_AT_ONCE = 1024
MOST_DRAWS_PER_SENTENCE = 20


def sample(network: Lstm, count: int, longest: int, seed: int) -> tuple[list[list[int]], int]:
    """`count` sentences, and how many others were redrawn for being empty or too long."""
    random = torch.Generator(network.bias.device).manual_seed(seed)
    sentences: list[list[int]] = []
    redrawn, progress = 0, Progress("sentences", count)
    while len(sentences) < count:
        drawn = network.sample(min(SENTENCES_AT_ONCE, count - len(sentences)), longest, random)
        whole = [pieces for pieces in drawn if pieces]
        sentences += whole
        redrawn += len(drawn) - len(whole)
        progress.advance(len(whole))
        if redrawn > MOST_DRAWS_PER_SENTENCE * count:
            raise ArithmeticError("The network hardly ever ends a sentence. Train it for longer.")
    logger.info("%d sentences were redrawn", redrawn)
    return sentences, redrawn
