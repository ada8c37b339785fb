from pathlib import Path

from rashisa.jobs.job import Labels
from rashisa.report.tables import write_table
from rashisa.style.tables import accuracy_table, by_model, importance_table, with_origins


def main(
    runs: list[Path],
    importances: list[Path],
    labels: Labels,
    models: dict[str, str],
    reference: str,
    origins: dict[str, str | None],
    all_runs: Path,
    accuracy: Path,
    telltales: Path,
) -> None:
    each_run, each_value = (
        by_model(f, labels, models).drop("against") for f in (runs, importances)
    )
    each_run.write_parquet(all_runs)
    write_table(with_origins(accuracy_table(each_run, "model"), origins, reference), accuracy)
    write_table(with_origins(importance_table(each_value), origins, reference), telltales)
