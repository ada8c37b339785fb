"""The tables of untuned models, on the same test cells as the tuned runs and the baselines."""

import polars as pl

from rashisa.survey.agreement import survey_measures, with_model_shares
from rashisa.survey.distances import by_cell
from rashisa.survey.tables import summary


def _model_rows(truths: pl.DataFrame, replies: pl.DataFrame, seed: int) -> pl.DataFrame:
    """One model's row for a set of questions that are all seen or all unseen."""
    shares = with_model_shares(truths, replies)
    cells = by_cell(shares.select("cell", "question", "mass"), truths, [])
    _, correlation = survey_measures(truths, replies, seed)
    return summary(cells, ["questions"], seed).with_columns(
        group_correlation=pl.lit(correlation.value, pl.Float64),
        group_correlation_low=pl.lit(correlation.low, pl.Float64),
        group_correlation_high=pl.lit(correlation.high, pl.Float64),
        on_letters=shares["on_letters"].mean(),
        note=pl.lit(correlation.note, pl.String),
    )


def untuned_table(truths: pl.DataFrame, replies: pl.DataFrame, seed: int) -> pl.DataFrame:
    """`replies` has a column `model`."""
    tested = truths.filter(role="test").sort("seen", descending=True, maintain_order=True)
    parts = (
        _model_rows(questions, own, seed).select(pl.lit(model).alias("model"), pl.all())
        for (model,), own in replies.group_by("model", maintain_order=True)
        for questions in tested.partition_by("seen")
    )
    return pl.concat(parts, how="vertical_relaxed")


def share_list(truths: pl.DataFrame, replies: pl.DataFrame) -> pl.DataFrame:
    """Each model's share of every option, beside the true share."""
    parts = (
        with_model_shares(truths.filter(role="test"), own).select(
            pl.lit(model).alias("model"),
            "question",
            "group",
            option="options",
            share="mass",
            truth="truth",
        )
        for (model,), own in replies.group_by("model", maintain_order=True)
    )
    return pl.concat(parts).explode("option", "share", "truth")
