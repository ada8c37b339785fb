from pathlib import Path

from rashisa.jobs.job import Labels
from rashisa.reading.figures import untuned_figure
from rashisa.reading.untuned_tables import untuned_tables
from rashisa.report.figures import write_figures
from rashisa.report.tables import write_table


def main(
    predictors: list[Path],
    times: list[Path],
    surprisals: list[Path],
    labels: Labels,
    measures: dict[str, list[str]],
    origins: dict[str, str],
    table: Path,
    paired: Path | None = None,
    **files: Path,
) -> None:
    fits, gaps = untuned_tables(predictors, times, surprisals, labels, measures, origins)
    write_table(fits, table)
    if paired:
        write_table(gaps, paired)
    write_figures(files, untuned=untuned_figure(fits, gaps))
