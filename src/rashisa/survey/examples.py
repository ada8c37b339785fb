"""Training examples. Each is drawn from the seed when it is needed, and none is stored."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from rashisa.lm.vocabulary import Context
from rashisa.survey.prompts import Row, random_id, write_answer, write_prompt
from rashisa.survey.units import Question, Representation

if TYPE_CHECKING:
    from rashisa.survey.settings import NoiseLevel


def noisy_shares(
    counts: list[int], level: "NoiseLevel", subsampled: bool, random: np.random.Generator
) -> np.ndarray:
    weights = np.array(counts)
    if level.dirichlet:
        weights = random.dirichlet([level.dirichlet] * len(counts))
    elif subsampled:
        size = max(1, round(level.sample_rate * sum(counts)))
        weights = random.multivariate_hypergeometric(weights, size)
    else:
        weights = weights * np.exp(random.normal(0, level.logit_deviation, len(counts)))
    return np.asarray(weights / weights.sum())


class Answered(NamedTuple):
    options: list[str]
    shares: np.ndarray
    text: str


@dataclass(frozen=True)
class Examples:
    """An example is a random respondent's cell, with its answers to some seen questions."""

    answers: pl.DataFrame
    unit: Representation
    noise: "NoiseLevel"
    template: str
    as_prompt: Callable[[str], Context]
    count: int
    most_questions: int
    seed: int

    @cached_property
    def _cells(self) -> tuple[list[list[Row]], np.ndarray]:
        """Each cell's rows, and the cumulative number of respondents over the cells."""
        seen = self.answers.filter("seen", pl.col("counts").list.sum() > 0).drop("truth")
        cells = [cell.to_dicts() for cell in seen.partition_by("cell")]
        return cells, np.cumsum([rows[0]["respondents"] for rows in cells])

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: int) -> tuple[Context, str, list[Answered]]:
        if not 0 <= index < self.count:
            raise IndexError(index)
        (cells, ends), random = self._cells, np.random.default_rng([self.seed, index])
        cell = cells[ends.searchsorted(random.integers(ends[-1]), "right")]
        size = random.integers(1, min(self.most_questions, len(cell)), endpoint=True)
        rows, answered = [cell[at] for at in random.permutation(len(cell))[:size]], []
        for row in rows:
            shares = noisy_shares(row["counts"], self.noise, self.unit.subsampled, random)
            text = self.unit.write(Question.of(row), shares, random)
            answered.append(Answered(row["options"], shares, text))
        prompt = write_prompt(self.template, rows, random_id(random) if self.unit.with_id else None)
        reply = "".join(write_answer(n, each.text) for n, each in enumerate(answered, 1))
        return self.as_prompt(prompt), reply, answered
