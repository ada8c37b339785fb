"""The scorecard, and the paired differences between its models."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl

from rashisa.report.tables import ORIGIN
from rashisa.scorecard.rows import ROWS
from rashisa.stats.intervals import student_quantile

NO_DATA = "no data"
KEY = {"model": pl.String, "step": pl.Int64, "study": pl.String, "measure": pl.String}
FIGURES = dict.fromkeys(["value", "value_low", "value_high", "baseline", "human"], pl.Float64)
COLUMNS: dict[str, Any] = KEY | FIGURES | {"n": pl.Int64, "note": pl.String, ORIGIN: pl.String}
GAPS = ["difference", "difference_low", "difference_high"]
DIFFERENCE_COLUMNS: dict[str, Any] = KEY | {"minus": pl.String, "minus_step": pl.Int64}
DIFFERENCE_COLUMNS |= dict.fromkeys(GAPS, pl.Float64) | {"units": pl.Int64, ORIGIN: pl.String}


@dataclass(frozen=True)
class Entry:
    """A model, or one checkpoint of a series."""

    name: str
    """Its entry in the config's `models`."""
    label: str
    """The checkpoints of a series share their label."""
    step: int | None
    blanks: dict[str, str]
    """For each study that cannot measure it, the reason."""


def gathered(entries: list[Entry], measures: dict[tuple[str, str], pl.DataFrame]) -> pl.DataFrame:
    """Every row of every entry. `measures` has what each study wrote, by (study, entry's name)."""
    found = {
        (study, row["name"], name): row
        for (study, name), table in measures.items()
        for row in table.iter_rows(named=True)
    }
    origins = {(study, measure): row[ORIGIN] for (study, measure, _), row in found.items()}
    rows = []
    for entry in entries:
        for study, measure, *_ in (r for r in ROWS if not r.is_optional or r[:2] in origins):
            own = found.get((study, measure, entry.name)) or {
                "note": entry.blanks[study],
                ORIGIN: origins.get((study, measure), NO_DATA),
            }
            key = {"model": entry.label, "step": entry.step, "study": study, "measure": measure}
            rows.append(own | key | {"value_low": own.get("low"), "value_high": own.get("high")})
    return pl.DataFrame(rows, COLUMNS | {"units": pl.Int64, "deviations": pl.List(pl.Float64)})


def _difference(first: dict[str, Any], second: dict[str, Any], widest: float) -> dict[str, Any]:
    """Student's interval, with the variance of the difference over the shared resamples."""
    gap, ends = first["value"] - second["value"], [None, None]
    if first["deviations"] and second["deviations"]:
        squares = np.subtract(first["deviations"], second["deviations"]) ** 2
        # No variance means that the two agree on every unit, and resampling cannot see beyond that.
        if variance := float(np.nanmean(squares)) * len(squares):
            half = student_quantile(first["units"] - 1, 0.975) * math.sqrt(variance)
            ends = np.clip([gap - half, gap + half], -widest, widest).tolist()
    gaps = dict(zip(GAPS, [gap, *ends], strict=True))
    return first | {"minus": second["model"], "minus_step": second["step"]} | gaps


def differences(rows: pl.DataFrame) -> pl.DataFrame:
    """Each model minus each later one, and each series' last checkpoint minus its first.

    A series is compared with other models at its last checkpoint.
    """
    found = []
    for study, measure, _, (lowest, highest), *_ in ROWS:
        measured = rows.filter(study=study, measure=measure).drop_nulls("value")
        series = [each.to_dicts() for each in measured.partition_by("model")]
        pairs = [*combinations([steps[-1] for steps in series], 2)]
        pairs += [(steps[-1], steps[0]) for steps in series if len(steps) > 1]
        found += [_difference(first, second, highest - lowest) for first, second in pairs]
    return pl.DataFrame(found, DIFFERENCE_COLUMNS)
