"""Notes on an untuned model whose answers would make its survey measures misleading."""

import math

import numpy as np
import polars as pl

NEARLY_ALWAYS = 0.95
SMALL_SPREAD = 0.1
"""A model's shares are nearly constant if they vary by less than this fraction of people's."""
FEW_ON_LETTERS = 0.5


def _variation_for_the_same_options(rows: pl.DataFrame, column: str) -> float:
    """The sum of squares of the shares, over the questions that have their options in common."""
    common = rows.filter(pl.col("question").n_unique().over("options") > 1)
    shares = (np.array(part[column].to_list()) for part in common.partition_by("options"))
    return float(sum(((each - each.mean(0)) ** 2).sum() for each in shares))


def answer_notes(rows: pl.DataFrame, replies: pl.DataFrame) -> list[str]:
    """`rows` have the model's `mass` and the `truth`. `replies` keep each order of the options."""
    key, likeliest = ["group", "question"], pl.col("letter").get(pl.col("share").arg_max())
    chosen = replies.join(rows, key, "semi").group_by(*key, "order").agg(likeliest)["letter"]
    letter, count = max(chosen.value_counts().rows(), key=lambda row: row[1])
    of_model, of_people = (_variation_for_the_same_options(rows, c) for c in ["mass", "truth"])
    notes = []
    if count >= NEARLY_ALWAYS * len(chosen):
        notes.append(
            f"It gives a constant answer: it prefers the letter {letter} in "
            f"{count / len(chosen):.0%} of the prompts, whichever option has that letter."
        )
    elif of_model < SMALL_SPREAD**2 * of_people:
        notes.append(
            "It gives a constant answer: questions with the same options get nearly the same "
            "shares, whatever they ask."
        )
    if (on_letters := rows["on_letters"].to_numpy().mean()) < FEW_ON_LETTERS:
        notes.append(f"Only {on_letters:.1%} of its probability is on the options' letters.")
    return notes


def group_notes(rows: pl.DataFrame, of_model: float, of_people: float) -> list[str]:
    """The two numbers are sums of the squared differences between groups."""
    if rows["question"].is_unique().all():
        return ["No question has two groups to compare."]
    if not of_model:
        return ["It ignores the group: all groups get the same shares, so there is no correlation."]
    if of_model < SMALL_SPREAD**2 * of_people:
        size = math.sqrt(of_model / of_people)
        return [f"It nearly ignores the group: its differences are {size:.1%} of people's in size."]
    return []
