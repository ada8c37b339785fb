from pathlib import Path

from rashisa.report.tables import with_origin, write_table
from rashisa.style.tables import accuracy_table, by_model, telltale_table


def main(runs: list[Path], clues: list[Path], origin: str, accuracy: Path, telltales: Path) -> None:
    write_table(with_origin(accuracy_table(by_model(runs)), origin), accuracy)
    write_table(with_origin(telltale_table(by_model(clues)), origin), telltales)
