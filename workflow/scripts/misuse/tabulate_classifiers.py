from pathlib import Path

import polars as pl

from rashisa.misuse.decisions import agreement, decide
from rashisa.misuse.settings import Candidate, Decision
from rashisa.report.tables import with_origin, write_table


def main(
    labels: Path,
    verdicts: list[Path],
    candidates: list[Candidate],
    decision: Decision,
    origin: str,
    table: Path,
) -> None:
    truth = pl.read_parquet(labels)
    rows = [
        candidate.model_dump() | agreement(decide(pl.read_parquet(file), decision), truth)
        for candidate, file in zip(candidates, verdicts, strict=True)
    ]
    write_table(with_origin(pl.DataFrame(rows), origin), table)
