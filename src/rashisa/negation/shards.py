"""A shard's sentences beside what the detectors found in them."""

from pathlib import Path

import polars as pl

from rashisa.negation.cues import in_braces


def with_cues(sentences: list[Path], cues: list[Path]) -> pl.LazyFrame:
    """The sentences that a detector read, from each shard's two files."""
    shards = (
        pl.concat([pl.scan_parquet(file, glob=False) for file in files], how="horizontal")
        for files in zip(sentences, cues, strict=True)
    )
    return pl.concat(shards).filter(pl.col("cues").is_not_null())


def disagreements(sentences: Path, rules: Path, bert: Path) -> pl.DataFrame:
    """Each sentence once, with each detector's cues in braces."""
    rows = pl.concat(
        [
            pl.scan_parquet(sentences).select("text"),
            pl.scan_parquet(rules).select(rules="cues"),
            pl.scan_parquet(bert).select(bert="cues"),
        ],
        how="horizontal",
    )
    differing = (
        rows.drop_nulls()
        .filter(pl.col("rules") != pl.col("bert"))
        .unique("text", maintain_order=True)
    )
    marked = [
        [in_braces(text, cues) for cues in both] for text, *both in differing.collect().iter_rows()
    ]
    return pl.DataFrame(marked, {"rules": pl.String, "bert": pl.String}, orient="row")
