from pathlib import Path

import polars as pl

from rashisa.negation.cues import with_cues
from rashisa.negation.tables import by_document
from rashisa.report.tables import with_origin


def main(
    sentences: list[Path],
    cues: list[Path],
    detector: str,
    dataset: str,
    origin: str,
    documents: Path,
) -> None:
    counts = by_document(with_cues(sentences, cues))
    labelled = counts.with_columns(detector=pl.lit(detector), dataset=pl.lit(dataset))
    with_origin(labelled, origin).write_parquet(documents)
