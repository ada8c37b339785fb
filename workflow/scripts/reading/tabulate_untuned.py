from pathlib import Path

import polars as pl

from rashisa.jobs.errors import InputError
from rashisa.jobs.job import Labels
from rashisa.reading.figures import untuned_figure
from rashisa.reading.fitting import fit_reading_times
from rashisa.reading.preparation import Prepared
from rashisa.reading.untuned import DIFFERENCES, differences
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
    rows, pairs = [], []
    for words, file in zip(predictors, times, strict=True):
        corpus = labels[file]["corpus"]
        read = Prepared(pl.read_parquet(words), pl.read_parquet(file))
        scored = {labels[f]["model"]: f for f in surprisals if labels[f]["corpus"] == corpus}
        for measure in measures[corpus]:
            by_model = {}
            key, origin = {"corpus": corpus, "measure": measure}, {"origin": origins[corpus]}
            for model, path in scored.items():
                try:
                    fit = fit_reading_times(pl.read_parquet(path), read, measure)
                except InputError as error:
                    raise InputError(f"{model} on {corpus}: {error}") from None
                by_model[model] = fit.evidence
                rows.append({"model": model} | key | fit.summary | origin)
            pairs += [key | pair | origin for pair in differences(by_model)]
    fits = pl.DataFrame(rows, infer_schema_length=None)
    names = ["corpus", "measure", "model", "minus", *DIFFERENCES, "origin"]
    gaps = pl.DataFrame(pairs, None if pairs else names, infer_schema_length=None)
    write_table(fits, table)
    if paired:
        write_table(gaps, paired)
    write_figures(files, untuned=untuned_figure(fits, gaps))
