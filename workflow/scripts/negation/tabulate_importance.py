from pathlib import Path

from rashisa.jobs.job import Labels
from rashisa.report.tables import stacked, with_origin, write_table


def main(counts: list[Path], labels: Labels, origin: str, table: Path) -> None:
    write_table(with_origin(stacked(counts, labels), origin), table)
