"""The tables of untuned models, over every corpus and measure of a run."""

from pathlib import Path

import polars as pl

from rashisa.jobs.errors import InputError
from rashisa.jobs.job import Labels
from rashisa.reading.fitting import fit_reading_times
from rashisa.reading.preparation import Prepared
from rashisa.reading.untuned import DIFFERENCES, differences


def untuned_tables(
    predictors: list[Path],
    times: list[Path],
    surprisals: list[Path],
    labels: Labels,
    measures: dict[str, list[str]],
    origins: dict[str, str],
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each model's fit to each corpus and measure, and the paired differences between models."""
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
    return fits, gaps
