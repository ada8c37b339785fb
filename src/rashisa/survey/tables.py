"""Build Table 3 of the paper from each run's mean distances by cell."""

import polars as pl

from rashisa.stats.intervals import bootstrap, mean
from rashisa.survey.distances import MEASURES
from rashisa.survey.estimates import exact_if_available

RUN = ["representation", "noise", "seed"]
KEY = ["representation", "noise", "questions", "estimate"]


MOST_UNREADABLE = 0.5
"""Above this share of unreadable output, a distance would mostly measure uniform shares."""


def is_unreadable() -> pl.Expr:
    """For a group of rows, whether most of their output could not be read."""
    return pl.mean("unparsed") > MOST_UNREADABLE


def picked_steps(cells: pl.DataFrame) -> pl.DataFrame:
    """Each run's checkpoint with the lowest L2 on the validation cells' seen questions.

    A checkpoint whose output is mostly unreadable is picked only if the run has no other.
    """
    validation = exact_if_available(cells.filter(role="validation"), *RUN)
    means = validation.group_by(*RUN, "step").agg(pl.mean("l2"), unreadable=is_unreadable())
    return means.sort("unreadable", "l2", "step").unique(RUN, keep="first").select(*RUN, "step")


def at_picked_steps(cells: pl.DataFrame) -> pl.DataFrame:
    tested = cells.filter(role="test")
    return tested.join(picked_steps(cells), [*RUN, "step"], "semi", maintain_order="left")


def summary(cells: pl.DataFrame, key: list[str], seed: int) -> pl.DataFrame:
    """Means over cells, with intervals that resample them. Seeds are averaged first."""
    rows = []
    for values, group in cells.group_by(key, maintain_order=True):
        means = group.group_by("cell").agg(pl.mean("n", *MEASURES)).sort("cell")
        row = dict(zip(key, values, strict=True)) | {"n": round(means["n"].sum())}
        for name in MEASURES:
            row |= bootstrap(name, mean, [means[name].to_numpy()], seed)
        rows.append(row)
    return pl.DataFrame(rows, infer_schema_length=None)


def step_table(cells: pl.DataFrame) -> pl.DataFrame:
    groups = cells.filter(role="test").group_by(*KEY, "seed", "step", maintain_order=True)
    return groups.agg(pl.when(~is_unreadable()).then(pl.mean("l2")), pl.mean("unparsed"))


def mean_of_all(column: str) -> pl.Expr:
    """Null if any run has no value, since the mean of the other runs would look too good."""
    return pl.when(pl.col(column).is_not_null().all()).then(pl.mean(column))


def _without_unreadable(table: pl.DataFrame, picked: pl.DataFrame) -> pl.DataFrame:
    """Blank the measures of each row that has a mostly unreadable run, and say why."""
    runs = picked.group_by(*KEY, "seed").agg(unreadable=is_unreadable())
    counts = runs.group_by(KEY).agg(pl.sum("unreadable"))
    measures = [f"{name}{end}" for name in MEASURES for end in ["", "_low", "_high"]]
    is_readable = pl.col("unreadable") == 0
    reason = "No distance, because most output cannot be read in {} of {} runs."
    rows = table.join(counts, KEY, maintain_order="left").with_columns(
        pl.when(is_readable).then(pl.col(*measures, "l2_parsed")),
        note=pl.when(~is_readable).then(pl.format(reason, "unreadable", "seeds")),
    )
    return rows.drop("unreadable")


def distance_table(cells: pl.DataFrame, seed: int) -> pl.DataFrame:
    """`l2_best_checkpoint` picks the checkpoint on the test cells themselves, as in the paper."""
    picked = at_picked_steps(cells)
    details = picked.group_by(KEY).agg(
        seeds=pl.n_unique("seed"),
        step=pl.mean("step"),
        unparsed=pl.mean("unparsed"),
        l2_parsed=(pl.sum("parsed_l2_sum") / (1 - pl.col("unparsed")).sum()).fill_nan(None),
    )
    lowest = step_table(cells).group_by(*KEY, "seed", maintain_order=True).agg(pl.min("l2"))
    best = lowest.group_by(KEY).agg(l2_best_checkpoint=mean_of_all("l2"))
    table = summary(picked, KEY, seed).join(details, KEY, maintain_order="left")
    return _without_unreadable(table.join(best, KEY, maintain_order="left"), picked)
