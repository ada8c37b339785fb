from pathlib import Path

import polars as pl

from rashisa.files.settings import Parsing
from rashisa.misuse.decisions import audit
from rashisa.misuse.labelling import read_labels
from rashisa.report.tables import with_origin, write_table


def main(sheets: list[Path], cognitive: Path, parsing: Parsing, origin: str, table: Path) -> None:
    row = audit(pl.read_parquet(cognitive), read_labels(sheets, "audit", parsing))
    write_table(with_origin(pl.DataFrame([row]), origin), table)
