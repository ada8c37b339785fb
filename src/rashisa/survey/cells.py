"""Choose the cells that models are asked about. A cell is one combination of attributes."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from rashisa.jobs.errors import InputError

ASKED = ["cell", "profile", "question", "options", "counts_from"]


def profile(attributes: Sequence[str]) -> pl.Expr:
    """A cell's attributes as a tuned model reads them, with one attribute on each line."""
    lines = [pl.lit(f"{name}: ") + pl.col(name) for name in attributes]
    return pl.concat_str(lines, separator="\n")


def group_name() -> pl.Expr:
    """A cell's profile on one line, as an untuned model reads it."""
    return pl.col("profile").str.replace_all("\n", ", ").alias("group")


def choose_questions(answers: pl.DataFrame, most: int | None, seed: int) -> pl.DataFrame:
    """The scorecard's rows: every cell with enough held-out answers, for a sample of questions."""
    known = answers.drop_nulls("truth")
    if known.is_empty():
        raise InputError(
            "survey.scorecard: no group has enough held-out respondents. "
            "Use fewer attributes, or lower fewest_held_out."
        )
    questions = known["question"].unique().sort()
    chosen = questions.gather(np.random.default_rng(seed).permutation(len(questions))[:most])
    return known.filter(pl.col("question").is_in(chosen.to_list()))


def choose_cells(answers: pl.DataFrame, test: int, validation: int, seed: int) -> pl.DataFrame:
    """Draw test and validation cells (`role`), in proportion to their numbers of respondents."""
    known = answers.drop_nulls("truth")
    cells = known.filter("seen").group_by("cell").agg(pl.max("respondents") + 1e-9).sort("cell")
    if len(cells) < 3:
        raise InputError(
            f"Only {len(cells)} combinations of attributes have enough answers to be evaluated. "
            "Use fewer attributes, or more respondents."
        )
    weights, count = cells["respondents"].to_numpy(), min(len(cells), test + validation)
    random = np.random.default_rng(seed)
    chosen = random.choice(cells["cell"], count, replace=False, p=weights / weights.sum())
    validates = random.permutation(count) < max(1, count * validation // (test + validation))
    roles = pl.DataFrame({"cell": chosen, "role": np.where(validates, "validation", "test")})
    rows = known.join(roles, "cell", maintain_order="left")
    return rows.filter(pl.col("seen") | (pl.col("role") == "test"))
