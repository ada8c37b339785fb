"""The artificial survey: each group's true distribution, and the answers drawn from it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import softmax

from rashisa.files.documents import read_yaml
from rashisa.jobs.errors import InputError
from rashisa.survey.cells import profile
from rashisa.survey.settings import Scale


@dataclass(frozen=True)
class Effect:
    attribute: str
    values: list[str]
    logits: list[float]
    """They are added for respondents who have one of the values, and subtracted for the others."""


class Rule(Scale):
    base: list[float]
    effects: list[Effect]


@dataclass(frozen=True)
class Category:
    name: str
    unseen: int
    """The number of the question that is kept out of training, counted from 1."""
    questions: list[str]
    """The nth question follows the nth rule."""


def _truth(rule: Rule, cells: pl.DataFrame, where: str) -> np.ndarray:
    """Each cell's true distribution under this rule. The shape is (cells, options)."""
    sizes = {len(rule.options), len(rule.base), *(len(effect.logits) for effect in rule.effects)}
    if len(sizes) > 1 or min(rule.base) <= 0 or not np.isclose(sum(rule.base), 1):
        raise InputError(f"{where}: give one number an option, and base shares that sum to 1")
    logits = np.tile(np.log(rule.base), (len(cells), 1))
    for effect in rule.effects:
        if effect.attribute not in cells or not set(effect.values) & set(cells[effect.attribute]):
            raise InputError(f"{where}: nobody's {effect.attribute} is among {effect.values}")
        applies = cells[effect.attribute].is_in(effect.values).to_numpy()
        logits += np.where(applies, 1, -1)[:, None] * np.array(effect.logits)
    return np.asarray(softmax(logits, axis=1))


def simulate(respondents: pl.DataFrame, questions: Path, rules: Path, seed: int) -> pl.DataFrame:
    """Returns a row for each cell and question, with its `truth` and its answers' `counts`."""
    cells = respondents.group_by(respondents.columns).len("respondents").sort(respondents.columns)
    described = cells.select("respondents", profile=profile(respondents.columns))
    by_number, random, parts = read_yaml(rules, list[Rule]), np.random.default_rng(seed), []
    truths = [_truth(rule, cells, f"{rules}, rule {n}") for n, rule in enumerate(by_number, 1)]
    categories = read_yaml(questions, list[Category])
    texts = [text for category in categories for text in category.questions]
    if repeated := [text for text in texts if texts.count(text) > 1]:
        raise InputError(f"{questions}: {repeated[0]} is asked twice")
    for category in categories:
        if not 1 <= category.unseen <= len(category.questions) <= len(by_number):
            raise InputError(
                f"{questions}: {category.name} needs at most {len(by_number)} questions, "
                "and the number of one of them as unseen"
            )
        for at, text in enumerate(category.questions):
            rule = by_number[at]
            alike = [t for t, r in zip(truths, by_number, strict=True) if r.options == rule.options]
            parts.append(
                described.with_row_index("cell").with_columns(
                    question=pl.lit(text),
                    options=pl.lit(rule.options),
                    counts_from=pl.lit(rule.counts_from, pl.List(pl.Int64)),
                    seen=at + 1 != category.unseen,
                    truth=pl.Series(truths[at].tolist()),
                    same_options=pl.Series(np.mean(alike, 0).tolist()),
                    counts=pl.Series(random.multinomial(cells["respondents"], truths[at]).tolist()),
                )
            )
    return pl.concat(parts)
