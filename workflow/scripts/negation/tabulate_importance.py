from pathlib import Path

from rashisa.report.tables import stacked, with_origin, write_table


def main(counts: list[Path], origin: str, table: Path) -> None:
    write_table(with_origin(stacked(counts, "dataset"), origin), table)
