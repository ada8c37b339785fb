"""Convert values between two segmentations of one text, such as tokens and segments."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

Span = tuple[int, int]


def segment_spans(segments: Sequence[str], separator: str) -> list[Span]:
    """Return each segment's span in `separator.join(segments)`, with the separator before it."""
    lengths = (len(text) + len(separator) * (at > 0) for at, text in enumerate(segments))
    ends = list(accumulate(lengths))
    return list(zip([0, *ends], ends, strict=False))


def spread(
    amounts: Sequence[float], sources: Sequence[Span], targets: Sequence[Span]
) -> list[float]:
    """Divide each source span's amount among the target spans, in proportion to their overlap.

    The total stays the same. The targets must cover the text in order. The amount of an empty
    source span goes to the target that holds the next character.
    """
    totals = [0.0] * len(targets)
    ends = [end for _, end in targets]
    for amount, (start, end) in zip(amounts, sources, strict=True):
        at = bisect_right(ends, start)
        if start == end:
            totals[min(at, len(targets) - 1)] += amount
        while start < end and at < len(targets) and targets[at][0] < end:
            overlap = min(end, targets[at][1]) - max(start, targets[at][0])
            totals[at] += amount * overlap / (end - start)
            at += 1
    return totals
