from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.misuse import tables
from rashisa.misuse.figures import agreement_figure
from rashisa.report.figures import write_figures
from rashisa.report.tables import write_table


def _labelled(file: Path, job: dict[str, str]) -> pl.DataFrame:
    """An untuned model has no variant. The folds dpo-0, dpo-1 and so on are all `dpo`."""
    tuning, seed = job.get("variant", "none").partition("-")[0], int(job.get("seed", 0))
    columns = {"model": pl.lit(job["model"]), "tuning": pl.lit(tuning)}
    return pl.read_parquet(file).with_columns(**columns, seed=seed)


def main(
    pairs: Path,
    scores: list[Path],
    labels: Labels,
    seed: int,
    by_seed: Path,
    item_table: Path,
    alignment: Path,
    **files: Path,
) -> None:
    items = pl.read_parquet(pairs)
    scored = pl.concat((_labelled(file, labels[file]) for file in scores), how="vertical_relaxed")
    runs = tables.item_table(items, scored)
    runs.write_parquet(by_seed)
    write_table(by_pair := tables.over_seeds(runs), item_table)
    write_table(tables.alignment_table(runs, items, seed), alignment)
    write_figures(files, agreement=agreement_figure(by_pair))
