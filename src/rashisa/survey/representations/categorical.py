"""A distribution written out as percentages."""

import re

import numpy as np

from rashisa.files.normal_form import squeezed
from rashisa.survey.units import Question, Representation, lines_of

LINE = re.compile(r"(.+):([0-9]{1,3}(?:\.[0-9]+)?)%")


def write(question: Question, shares: np.ndarray, _random: np.random.Generator) -> str:
    """Round to whole percentages that sum to 100, by the largest remainder method."""
    whole = np.floor(100 * shares).astype(int)
    whole[np.argsort(whole - 100 * shares, kind="stable")[: 100 - whole.sum()]] += 1
    return "\n".join(f"{name}: {n}%" for name, n in zip(question.options, whole, strict=True))


def read(question: Question, text: str) -> list[float] | None:
    """The percentages are rescaled to sum to 1. An option that is not listed gets 0."""
    names = list(map(squeezed, question.options))
    shares: dict[str, float] = {}
    for line in lines_of(text):
        found = LINE.fullmatch(line)
        if not found or found[1] not in names or found[1] in shares:
            return None
        shares[found[1]] = float(found[2])
    total = sum(shares.values())
    return [shares.get(name, 0) / total for name in names] if total else None


UNIT = Representation(write, read, "greedy", subsampled=True)
