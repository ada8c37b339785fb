"""Scores of alternatives, and the surprisal of a text's segments."""

import gc
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import combinations, islice

from rashisa.lm.boundaries import corrections, word_starts
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.prefix_trees import Path, shared_length
from rashisa.lm.vocabulary import Context
from rashisa.text.spans import segment_spans, spread

Item = tuple[Context, Sequence[str]]


@dataclass(frozen=True)
class ItemScores:
    scores: list[float]
    """Each candidate's log-probability in nats. Only differences within the item are meaningful."""
    scored_tokens: list[int]
    """How many tokens each score sums."""
    cut_tokens: int
    """How many tokens of the context did not fit the model's window."""
    unknown_tokens: int
    """The number of unknown tokens in the context and a candidate, for the worst candidate."""
    nested: bool
    """Whether one candidate's tokens are a prefix of another's.

    The shorter can never score lower.
    """


@dataclass(frozen=True)
class TextSurprisal:
    bits: list[float]
    """The surprisal of each segment."""
    tokens: list[float]
    """The number of tokens in each segment.

    A token that spans two segments is split between them.
    """
    unknown_tokens: int


def item_paths(
    window: int | None, context: list[int], wholes: list[list[int]]
) -> tuple[list[Path], int]:
    """Return an item's paths, and how many tokens were cut to fit the window.

    Every path loses the same tokens, starting after its first token.
    """
    shared = max(1, min((shared_length(context, whole) for whole in wholes), default=0))
    # The last token is only predicted, so it takes no room in the window.
    cut = max(0, max(map(len, wholes), default=0) - 1 - window) if window else 0
    if cut >= shared:
        raise ValueError(f"A candidate alone is longer than the model's {window} tokens.")
    return [Path(whole[:1] + whole[1 + cut :], shared - cut) for whole in wholes], cut


def _finite(values: list[float]) -> list[float]:
    if any(map(math.isnan, values)):
        raise FloatingPointError("The model gave NaN. Load it as bfloat16 or float32.")
    return values


@contextmanager
def _sparing_the_collector() -> Iterator[None]:
    """Hide existing objects from the garbage collector.

    Our many small lists trigger collections, and each would otherwise scan all of torch's objects.
    """
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


@_sparing_the_collector()
def score_items(model: LanguageModel, items: Sequence[Item]) -> list[ItemScores]:
    """Like `score_choices`, but also report cut tokens, unknown tokens and nested candidates."""
    if any(isinstance(candidates, str) for _, candidates in items):
        raise TypeError("An item's candidates must be a list of strings, not one string.")
    vocabulary = model.vocabulary
    encoded = vocabulary.encode([(context, ["", *candidates]) for context, candidates in items])
    fitted = [item_paths(model.window, context, wholes) for context, *wholes in encoded]
    logprobs = iter(model.logprobs([path for paths, _ in fitted for path in paths]))
    return [
        ItemScores(
            scores=_finite([math.fsum(next(logprobs)) for _ in paths]),
            scored_tokens=[len(path.scored) for path in paths],
            cut_tokens=cut,
            unknown_tokens=max(map(vocabulary.count_unknown, wholes), default=0),
            nested=any(a[: len(b)] == b[: len(a)] for a, b in combinations(wholes, 2)),
        )
        for (paths, cut), (_, *wholes) in zip(fitted, encoded, strict=True)
    ]


def score_choices(model: LanguageModel, items: Sequence[Item]) -> list[list[float]]:
    """For each (context, candidates), each candidate's log-probability in nats.

    Context and candidate are encoded as one string after one start token. The score sums the
    tokens after the longest prefix that the context and all candidates share.
    """
    results = score_items(model, items)
    if cut := sum(result.cut_tokens > 0 for result in results):
        warnings.warn(f"{cut} of {len(items)} contexts were cut on the left.", stacklevel=2)
    _warn_of_unknown(sum(result.unknown_tokens for result in results))
    return [result.scores for result in results]


def _warn_of_unknown(count: int) -> None:
    if count:
        warnings.warn(f"{count} tokens are unknown to the model's vocabulary.", stacklevel=3)


def windows(tokens: list[int], window: int | None) -> Iterator[Path]:
    """Split tokens into overlapping windows that score each token once.

    After the first window, each scored token has at least half a window of context.
    """
    reach = window or len(tokens)
    scored = min(len(tokens), reach + 1)
    yield Path(tokens[:scored], 1)
    while scored < len(tokens):
        stop = min(len(tokens), scored + max(1, reach // 2))
        yield Path(tokens[:1] + tokens[stop - reach : stop], 1 + reach - (stop - scored))
        scored = stop


def surprisal_of_texts(
    model: LanguageModel,
    texts: Sequence[Sequence[str]],
    separator: str = "",
    word_boundary_correction: bool = False,
) -> list[TextSurprisal]:
    """`surprisal` for many texts, batched together."""
    encoded = [model.vocabulary.encode_with_spans(separator.join(text)) for text in texts]
    by_text = [list(windows(tokens, model.window)) for tokens, _ in encoded]
    logprobs = iter(model.logprobs([path for paths in by_text for path in paths]))
    starts, results = word_starts(model) if word_boundary_correction else None, []
    for segments, (tokens, spans), paths in zip(texts, encoded, by_text, strict=True):
        nats = [value for part in islice(logprobs, len(paths)) for value in part]
        if starts and nats:
            moved = corrections(model, list(windows([*tokens, tokens[0]], model.window)), starts)
            nats = [value + more for value, more in zip(nats, moved, strict=True)]
        bits, targets = [-value / math.log(2) for value in nats], segment_spans(segments, separator)
        counts = spread([1] * len(bits), spans, targets)
        unknown = model.vocabulary.count_unknown(tokens)
        results.append(TextSurprisal(spread(_finite(bits), spans, targets), counts, unknown))
    return results


def surprisal(
    model: LanguageModel,
    segments: Sequence[str],
    separator: str = "",
    word_boundary_correction: bool = False,
) -> list[float]:
    """Bits for each segment of one text, given all that precedes it.

    The separator belongs to the segment after it. A token that straddles segments is shared
    between them by characters, so the values add up to the text's surprisal.
    """
    (result,) = surprisal_of_texts(model, [segments], separator, word_boundary_correction)
    _warn_of_unknown(result.unknown_tokens)
    return result.bits
