"""Tables 1 to 3 of the paper, from one row per sentence."""

import polars as pl

from rashisa.report.tables import ORIGIN

KEY = ["detector", "dataset", ORIGIN]
PARTS_OF_SPEECH = ["助動詞", "接頭辞", "形容詞", "名詞", "その他"]
POSITIONS = ["final", "medial"]


def frequency(sentences: pl.DataFrame) -> pl.DataFrame:
    cues = pl.col("cues").list.len()
    return sentences.group_by(KEY, maintain_order=True).agg(
        cues=cues.sum(), negated=(cues > 0).sum(), sentences=pl.len(), share=(cues > 0).mean()
    )


def _shares(sentences: pl.DataFrame, name: str, value: pl.Expr, values: list[str]) -> pl.DataFrame:
    """Every value gets a row. A data set with no cue has no shares."""
    cues = sentences.filter(pl.col("cues").list.len() > 0).explode("cues").unnest("cues")
    counts = cues.group_by(*KEY, value.alias(name)).agg(cues=pl.len())
    datasets = sentences.select(KEY).unique(maintain_order=True)
    grid = datasets.join(pl.DataFrame({name: values}), how="cross", maintain_order="left_right")
    table = grid.join(counts, [*KEY, name], "left", maintain_order="left").fill_null(0)
    return table.with_columns(
        share=(pl.col("cues") / pl.col("cues").sum().over(KEY)).fill_nan(None)
    )


def parts_of_speech(sentences: pl.DataFrame) -> pl.DataFrame:
    named = pl.col("pos").is_in(PARTS_OF_SPEECH)
    value = pl.when(named).then("pos").otherwise(pl.lit(PARTS_OF_SPEECH[-1]))
    return _shares(sentences, "pos", value, PARTS_OF_SPEECH)


def positions(sentences: pl.DataFrame) -> pl.DataFrame:
    value = pl.when("final").then(pl.lit("final")).otherwise(pl.lit("medial"))
    return _shares(sentences, "position", value, POSITIONS)
