"""The orders in which a question's options are shown, and the average over those orders.

Models prefer some letters to others. So the options are rotated until each has had every letter,
and a preference for a letter then favours no option:

    order   A         B         C
    0       はい      どちらも  いいえ
    1       どちらも  いいえ    はい
    2       いいえ    はい      どちらも
"""

from itertools import islice, product
from string import ascii_uppercase

import polars as pl


def letters(count: int) -> list[str]:
    """All have the same length, so that none is the beginning of another: A, B or AA, AB."""
    length = 1
    while len(ascii_uppercase) ** length < count:
        length += 1
    return list(map("".join, islice(product(ascii_uppercase, repeat=length), count)))


def rotations(options: list[str]) -> list[list[str]]:
    return [options[start:] + options[:start] for start in range(len(options))]


def mean_over_orders(replies: pl.DataFrame) -> pl.DataFrame:
    """Order 0 comes first in `replies`, so the options keep the order that the question gave."""
    values = ["share", "on_letters"]
    key = replies.drop("order", "letter", *values).columns
    return replies.group_by(key, maintain_order=True).agg(pl.mean(*values))
