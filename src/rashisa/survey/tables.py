"""Table 3 of the paper: how far estimates lie from the true distributions."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy.special import entr

from rashisa.stats.intervals import bootstrap, mean
from rashisa.survey import categorical
from rashisa.survey.prompts import first_answer


def _measured(rows: pl.DataFrame, estimates: Sequence[list[float] | None]) -> pl.DataFrame:
    """An estimate that could not be read counts as uniform."""
    l2, entropy = [], []
    for truth, estimate in zip(rows["truth"].to_list(), estimates, strict=True):
        shares = np.array(estimate or [1 / len(truth)] * len(truth))
        l2.append(np.linalg.norm(shares - truth))
        entropy.append(entr(shares).sum() / np.log(len(truth)))
    return rows.with_columns(
        questions=pl.when("seen").then(pl.lit("seen")).otherwise(pl.lit("unseen")),
        l2=pl.Series(l2),
        entropy=pl.Series(entropy),
        unparsed=pl.Series([estimate is None for estimate in estimates]),
    )


def _summary(measured: pl.DataFrame, key: list[str], seed: int) -> pl.DataFrame:
    """Means over cells and questions. Intervals resample cells, which all have as many rows."""
    rows = []
    for values, group in measured.group_by(key, maintain_order=True):
        cells = group.group_by("cell", maintain_order=True).agg(pl.mean("l2", "entropy"))
        rows.append(
            dict(zip(key, values, strict=True))
            | {"n": len(group)}
            | bootstrap("l2", mean, [cells["l2"].to_numpy()], seed)
            | bootstrap("entropy", mean, [cells["entropy"].to_numpy()], seed)
            | {"unparsed": group["unparsed"].mean()}
            | {"l2_parsed": group.filter(~pl.col("unparsed"))["l2"].mean()}
        )
    return pl.DataFrame(rows, infer_schema_length=None).sort(key)


def distance_table(answers: pl.DataFrame, replies: pl.DataFrame, seed: int) -> pl.DataFrame:
    rows = replies.join(answers, ["cell", "question"], validate="m:1", maintain_order="left")
    estimates = [
        categorical.read(options, first_answer(reply))
        for options, reply in rows.select("options", "reply").iter_rows()
    ]
    measured = _measured(rows, estimates).with_columns(estimate=pl.lit("parsed"))
    return _summary(measured, ["representation", "noise", "questions", "estimate"], seed)


def baseline_table(answers: pl.DataFrame, asked: pl.DataFrame, seed: int) -> pl.DataFrame:
    """On the cells that the models are asked about."""
    rows = answers.join(asked, ["cell", "question"], "semi").sort("cell", "question")
    uniform = [[1 / size] * size for size in rows["options"].list.len()]
    measured = _measured(rows, uniform).with_columns(baseline=pl.lit("uniform"))
    return _summary(measured, ["baseline", "questions"], seed).drop("unparsed", "l2_parsed")
