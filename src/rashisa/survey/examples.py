"""Training examples, drawn from a seed as they are needed."""

from collections.abc import Callable

import numpy as np
import polars as pl

from rashisa.lm.vocabulary import Context
from rashisa.survey import categorical
from rashisa.survey.prompts import write_prompt, write_reply


class Examples:
    """Each is a random respondent's cell, with its own answers to some of the seen questions."""

    def __init__(
        self,
        answers: pl.DataFrame,
        template: str,
        as_prompt: Callable[[str], Context],
        count: int,
        most_questions: int,
        seed: int,
    ) -> None:
        seen = answers.filter("seen").drop("truth")
        self.cells = [cell.to_dicts() for cell in seen.partition_by("cell")]
        sizes = np.array([rows[0]["respondents"] for rows in self.cells])
        self.weights = sizes / sizes.sum()
        self.template, self.as_prompt = template, as_prompt
        self.count, self.most_questions, self.seed = count, most_questions, seed

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: int) -> tuple[Context, str]:
        if not 0 <= index < self.count:
            raise IndexError(index)
        random = np.random.default_rng([self.seed, index])
        cell = self.cells[random.choice(len(self.cells), p=self.weights)]
        size = random.integers(1, min(self.most_questions, len(cell)), endpoint=True)
        rows = [cell[at] for at in random.choice(len(cell), size, replace=False)]
        reply = write_reply([categorical.write(row["options"], row["counts"]) for row in rows])
        return self.as_prompt(write_prompt(self.template, rows)), reply
