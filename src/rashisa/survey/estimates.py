"""Turn a tuned model's output into estimated distributions.

An estimate's `mass` sums to less than 1 where some of the output could not be read.
"""

from functools import cache

import numpy as np
import polars as pl

from rashisa.survey.prompts import first_answer
from rashisa.survey.units import Question, Representation

KEY = ["step", "cell", "question"]


def exact_if_available(rows: pl.DataFrame, *within: str) -> pl.DataFrame:
    """Keep one estimate for each group of rows, and prefer the exact one to the sampled one."""
    is_exact = pl.col("estimate") == "exact"
    return rows.filter(is_exact | ~(is_exact.any().over(within) if within else is_exact.any()))


def _parsed_shares(unit: Representation, replies: pl.DataFrame) -> np.ndarray:
    question = Question.of(replies.row(0, named=True))

    @cache
    def shares(reply: str, finished: bool) -> list[float]:
        found = unit.read(question, first_answer(reply, finished))
        return found or [0.0] * len(question.options)

    return np.array([shares(*row) for row in replies.select("reply", "finished").iter_rows()])


def _sampled(mass: np.ndarray, samples: int, random: np.random.Generator) -> np.ndarray:
    """Draw answers from the options' probabilities. Generated answers have this distribution."""
    repeats = mass.shape[1]
    draws = np.bincount(np.arange(samples) % repeats, minlength=repeats)
    mass = mass / np.maximum(mass.sum(-1, keepdims=True), 1)
    # The added last outcome stands for any other text, and gets the remaining probability.
    counts = random.multinomial(draws, np.pad(mass, [(0, 0), (0, 0), (0, 1)]))
    return np.asarray(counts[..., :-1].sum(1) / samples)


def estimates(
    unit: Representation,
    replies: pl.DataFrame,
    asked: pl.DataFrame,
    samples: int,
    random: np.random.Generator,
) -> pl.DataFrame:
    """The `mass` for each step, cell, question and `estimate`, averaged over repeated prompts."""
    questions, parts = asked.select("question", "options", "counts_from").unique("question"), []
    for rows in (
        replies.join(questions, "question", maintain_order="left")
        .sort(KEY, maintain_order=True)
        .partition_by("question")
    ):
        keys = rows.select(KEY).unique(maintain_order=True)
        scored = unit.decoding == "options"
        mass = np.array(rows["probabilities"].to_list()) if scored else _parsed_shares(unit, rows)
        mass = mass.reshape(len(keys), -1, mass.shape[1])  # (prompts, repeats, options)
        name = {"options": "exact", "sampled": "sampled", "greedy": "parsed"}[unit.decoding]
        found = {name: mass.mean(1)}
        if scored:
            found["sampled"] = _sampled(mass, samples, random)
        parts += [
            keys.with_columns(estimate=pl.lit(name), mass=pl.Series(values).arr.to_list())
            for name, values in found.items()
        ]
    return pl.concat(parts)
