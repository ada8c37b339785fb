from pathlib import Path

from rashisa.jobs.job import Labels
from rashisa.report.tables import with_origin, write_table
from rashisa.style.tables import accuracy_table, by_model, telltale_table


def main(
    runs: list[Path],
    clues: list[Path],
    labels: Labels,
    models: dict[str, str],
    origin: str,
    all_runs: Path,
    accuracy: Path,
    telltales: Path,
) -> None:
    each_run, each_clue = (by_model(files, labels, models) for files in (runs, clues))
    each_run.write_parquet(all_runs)
    write_table(with_origin(accuracy_table(each_run), origin), accuracy)
    write_table(with_origin(telltale_table(each_clue), origin), telltales)
