"""Combine a model's scores in every order of the options into one answer for each item."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from rashisa.negation.pairs import PairSet, Side
from rashisa.negation.questions import question_id

TIE = 1e-9
"""Probabilities that differ by less than this differ only by rounding."""


@dataclass(frozen=True)
class Answer:
    side: Side
    logprobs: np.ndarray
    """One row for each rotation of the options, and one column for each option."""
    cut_tokens: int
    unknown_tokens: int

    @cached_property
    def probabilities(self) -> dict[str, float]:
        """Averaging the logarithms cancels a fixed preference for an option's number exactly."""
        mean = self.logprobs.mean(0)
        values = np.exp(mean - np.logaddexp.reduce(mean)).tolist()
        return dict(zip(self.side.options, values, strict=True))

    @cached_property
    def option(self) -> str | None:
        """The most probable option. It is None if several are equally probable."""
        highest = max(self.probabilities.values())
        best, *others = (o for o, value in self.probabilities.items() if highest - value < TIE)
        return None if others else best

    @property
    def is_right(self) -> bool:
        return self.option in self.side.labels

    @property
    def numbers(self) -> list[int]:
        """For each rotation, the number that the model finds most probable, counted from 1."""
        return [int(np.roll(row, -at).argmax()) + 1 for at, row in enumerate(self.logprobs)]

    @property
    def is_same_in_every_order(self) -> bool:
        options = {(n - 1 + at) % len(self.logprobs) for at, n in enumerate(self.numbers)}
        return len(options) == 1


def answers_to(pairs: PairSet, scores: pl.DataFrame) -> dict[Side, Answer]:
    rows = scores.select("id", "logprobs", "cut_tokens", "unknown_tokens").rows()
    by_id = {id_: (np.array(logprobs), cut, unknown) for id_, logprobs, cut, unknown in rows}
    sides = (side for pair in pairs.pairs for side in pair.sides.values())
    return {side: Answer(side, *by_id[question_id(side)]) for side in sides}


def prompt_problems(answers: list[Answer]) -> list[str]:
    """Return a sentence for each way in which the model could not read the prompts as written."""
    counts = {
        "were cut on the left to fit the model": sum(a.cut_tokens > 0 for a in answers),
        "have tokens that the model does not know": sum(a.unknown_tokens > 0 for a in answers),
    }
    return [
        f"The prompts of {n} of {len(answers)} items {cause}." for cause, n in counts.items() if n
    ]
