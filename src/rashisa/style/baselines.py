"""Unigram and bigram models, as baselines for the networks."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from rashisa.style.actions import END, only_pieces

EDGE = ""


def bigram_sentences(training: list[list[str]], count: int, seed: int) -> list[str]:
    """Each word is drawn from those that follow the last one in the training sentences."""
    following, random = defaultdict(list), np.random.default_rng(seed)
    for words in training:
        for word, after in pairwise([EDGE, *words, EDGE]):
            following[word].append(after)
    sentences = []
    for _ in range(count):
        words = [EDGE]
        while word := (options := following[words[-1]])[random.integers(len(options))]:
            words.append(word)
        sentences.append("".join(words))
    return sentences


def unigram_loss(training: list[list[int]], validation: list[list[int]], pieces: int) -> float:
    """Nats for each held-out piece, the sentence's end included, with add-one smoothing."""
    seen, held_out = (
        np.concatenate([[*only_pieces(a), END] for a in part]) for part in (training, validation)
    )
    counts = np.bincount(seen, minlength=pieces) + 1
    return float(-np.log(counts / counts.sum())[held_out].sum() / (len(held_out) - len(validation)))
