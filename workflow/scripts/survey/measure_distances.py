import zlib
from pathlib import Path

import numpy as np
import polars as pl

from rashisa.jobs.job import Labels
from rashisa.survey.distances import by_cell
from rashisa.survey.estimates import estimates
from rashisa.survey.settings import UNITS
from rashisa.survey.tables import RUN
from rashisa.survey.units import load_unit


def main(
    truths: Path,
    replies: list[Path],
    labels: Labels,
    module: list[str],
    samples: int,
    seed: int,
    cells: Path,
) -> None:
    """`module` is not read here. It puts the representations' code into the job's key."""
    asked, parts = pl.read_parquet(truths), []
    for file in replies:
        run = {name: labels[file][name] for name in RUN}
        unit = load_unit(f"{UNITS}.{run['representation']}")
        random = np.random.default_rng([seed, zlib.crc32("@".join(run.values()).encode())])
        found = estimates(unit, pl.read_parquet(file), asked, samples, random)
        means = by_cell(found, asked, ["step", "estimate"]).sort("questions", maintain_order=True)
        parts.append(means.with_columns(**{name: pl.lit(value) for name, value in run.items()}))
    pl.concat(parts).write_parquet(cells)
