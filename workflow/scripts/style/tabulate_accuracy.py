from pathlib import Path

from rashisa.jobs.job import Labels
from rashisa.report.tables import write_table
from rashisa.style.tables import accuracy_table, by_model, telltale_table, with_origins


def main(
    runs: list[Path],
    clues: list[Path],
    labels: Labels,
    models: dict[str, str],
    origin: str,
    origins: dict[str, str],
    all_runs: Path,
    accuracy: Path,
    telltales: Path,
) -> None:
    each_run, each_clue = (by_model(files, labels, models) for files in (runs, clues))
    each_run.write_parquet(all_runs)
    write_table(with_origins(accuracy_table(each_run), origin, origins), accuracy)
    write_table(with_origins(telltale_table(each_clue), origin, origins), telltales)
