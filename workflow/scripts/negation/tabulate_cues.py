from pathlib import Path

import polars as pl

from rashisa.negation import tables
from rashisa.report.tables import write_table


def main(cues: list[Path], frequency: Path, pos: Path, position: Path) -> None:
    sentences = pl.scan_parquet(cues).drop("text").collect()
    write_table(tables.frequency(sentences), frequency)
    write_table(tables.parts_of_speech(sentences), pos)
    write_table(tables.positions(sentences), position)
