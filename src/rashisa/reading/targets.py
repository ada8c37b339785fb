"""What the head learns to predict: a log time for each token."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rashisa.lm.vocabulary import Span, Vocabulary
from rashisa.text.spans import segment_spans

FLOOR_MS = 1e-5


class Timed(NamedTuple):
    """One article. Index 0 is the start token, which has no time."""

    tokens: list[int]
    targets: np.ndarray
    """Each token's log time, or NaN for a token that has no time."""


def token_times(
    segments: Sequence[str], times: Sequence[float], separator: str, spans: Sequence[Span]
) -> np.ndarray:
    """Spread each segment's time evenly over its characters, and sum it by token.

    Byte tokens of one character share its time equally. If the tokenizer drops a character, its
    time goes to the next token. A token that covers only the separator, or no character, gets NaN.
    """
    per_character = np.full(len(separator.join(segments)), np.nan)
    for text, time, (_, end) in zip(
        segments, times, segment_spans(segments, separator), strict=True
    ):
        per_character[end - len(text) : end] = time / max(1, len(text))
    owners: list[list[int]] = [[] for _ in per_character]
    for token, (start, end) in enumerate(spans):
        for character in range(start, end):
            owners[character].append(token)
    totals, following = np.full(len(spans), np.nan), [len(spans) - 1] if spans else []
    for character in reversed(range(len(owners))):
        tokens = owners[character] or following
        following = tokens[:1]
        if not math.isnan(per_character[character]):
            totals[tokens] = np.nan_to_num(totals[tokens]) + per_character[character] / max(
                1, len(tokens)
            )
    return totals


def timed_article(
    vocabulary: Vocabulary,
    segments: Sequence[str],
    readers: Sequence[Sequence[float]],
    separator: str,
) -> Timed:
    """Tokenize an article, and give each token its log time.

    `readers` holds a row of times for each reader, or one row of means. A missing time is NaN.
    Under squared error, training on every reader's log time is the same as training on their mean.
    """
    tokens, spans = vocabulary.encode_with_spans(separator.join(segments))
    times = np.array([token_times(segments, row, separator, spans) for row in readers]).reshape(
        -1, len(spans)
    )
    logs = np.ma.masked_invalid(np.log2(times + FLOOR_MS))
    return Timed(tokens, np.concatenate([[np.nan], logs.mean(0).filled(np.nan)]))


def moments(articles: Sequence[Timed]) -> tuple[float, float]:
    values = np.concatenate([article.targets for article in articles])
    return float(np.nanmean(values)), float(np.nanstd(values))


def randomised(
    articles: Sequence[Timed], like: Sequence[Timed], random: np.random.Generator
) -> list[Timed]:
    """Replace the log times with normal noise that has the mean and variance of those in `like`."""
    mean, deviation = moments(like)
    return [
        Timed(tokens, random.normal(mean, deviation, len(tokens)) + 0 * real)
        for tokens, real in articles
    ]


def shuffled(articles: Sequence[Timed], random: np.random.Generator) -> list[Timed]:
    """Shuffle the times among the tokens that have one."""
    targets = np.concatenate([article.targets for article in articles])
    known = ~np.isnan(targets)
    targets[known] = random.permutation(targets[known])
    parts = np.split(targets, np.cumsum([len(article.tokens) for article in articles])[:-1])
    return [Timed(article.tokens, part) for article, part in zip(articles, parts, strict=True)]
