from pathlib import Path

from rashisa.files.settings import Parsing
from rashisa.misuse.labelling import read_labels


def main(sheets: list[Path], parsing: Parsing, labels: Path) -> None:
    read_labels(sheets, "development", parsing).write_parquet(labels)
