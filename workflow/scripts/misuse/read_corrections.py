import json
from pathlib import Path

from rashisa.jobs.progress import logger
from rashisa.misuse.corpus import read_corrections


def main(
    files: list[Path],
    categories: list[str],
    most_rows: int | None,
    seed: int,
    corrections: Path,
    counts: Path,
) -> None:
    table, funnel = read_corrections(files, categories, most_rows, seed)
    logger.info("From %s: %s", ", ".join(map(str, files)), funnel)
    table.write_parquet(corrections)
    counts.write_text(json.dumps(funnel))
