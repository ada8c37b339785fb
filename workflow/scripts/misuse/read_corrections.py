import json
from pathlib import Path

from rashisa.files.settings import Parsing
from rashisa.misuse.corpus import read_corrections


def main(
    files: list[Path],
    parsing: Parsing,
    categories: list[str],
    most_rows: int | None,
    seed: int,
    corrections: Path,
    counts: Path,
) -> None:
    table, funnel = read_corrections(files, categories, most_rows, seed, parsing)
    table.write_parquet(corrections)
    counts.write_text(json.dumps(funnel))
