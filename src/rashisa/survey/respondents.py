"""Draw respondents from Nemotron's personas or from marginal distributions."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from rashisa.files.cells import NUMBER, TEXT, refuse
from rashisa.files.documents import read_yaml
from rashisa.files.settings import AS_DOCUMENTED, Parsing
from rashisa.files.tables import Files, named, read_table
from rashisa.jobs.errors import InputError

PERSONA = ["sex", "age", "marital_status", "region"]
INCOME_BY = ["sex", "region", "prefecture"]
WITH_CHILDREN = " (子供あり)"


@dataclass(frozen=True)
class Band:
    label: str
    start: float


@dataclass(frozen=True)
class Attributes:
    """How a persona's columns become the attributes that a model is told."""

    sex: dict[str, str]
    marital: dict[str, str]
    region: dict[str, str]
    age: list[Band]
    income: list[Band]


def personas_from_files(files: list[Path], count: int, seed: int) -> pl.DataFrame:
    personas = pl.read_parquet(files, columns=[*PERSONA, "prefecture"], glob=False)
    if len(personas) < count:
        raise InputError(f"{files[0].parent} has {len(personas)} personas, not {count}.")
    return personas[np.random.default_rng(seed).choice(len(personas), count, replace=False)]


def personas_from_margins(file: Path, count: int, seed: int) -> pl.DataFrame:
    """Each attribute is drawn independently, so their combinations are not realistic."""
    margins, random = read_yaml(file, dict[str, dict[str, float]]), np.random.default_rng(seed)
    columns: dict[str, Any] = {}
    for name in PERSONA:
        weights = np.array(list(margins[name].values()))
        columns[name] = random.choice(list(margins[name]), count, p=weights / weights.sum())
    return pl.DataFrame(columns).with_columns(pl.col("age").cast(pl.Int64))


def _with_income(personas: pl.DataFrame, files: Files, parsing: Parsing, seed: int) -> pl.DataFrame:
    """Draw each persona's income class from the weights for people like them."""
    columns = dict.fromkeys(INCOME_BY, TEXT.optional()) | {"income": NUMBER, "weight": NUMBER}
    classes, file = read_table(files, columns, parsing), named(files)
    refuse(classes.filter(pl.col("weight") < 0), "a weight is negative")
    keys = [name for name in INCOME_BY if name in classes.columns]
    if absent := set(keys) - set(personas.columns):
        raise InputError(f"{file}: these personas have no {min(absent)}")
    income, random = np.zeros(len(personas)), np.random.default_rng([seed, 1])
    people = personas.with_row_index().with_columns(everyone=True).sort("everyone", *keys, "index")
    for group in people.partition_by("everyone", *keys):
        values = {name: group[name][0] for name in keys}
        own = classes.filter(True, **values).sort("income", "weight")
        if not (weights := own["weight"].to_numpy()).sum():
            raise InputError(f"{file} has no income class for {values}")
        income[group["index"]] = random.choice(own["income"], len(group), p=weights / weights.sum())
    return personas.with_columns(income=income)


def _banded(name: str, bands: list[Band]) -> pl.Expr:
    """Each band ends where the next one starts. The lowest band has no lower limit."""
    first, *rest = sorted(bands, key=lambda band: band.start)
    labels = pl.lit(first.label)
    for band in rest:
        labels = pl.when(pl.col(name) >= band.start).then(pl.lit(band.label)).otherwise(labels)
    return labels


def respondents(
    personas: pl.DataFrame,
    attributes: Path,
    income: Files,
    seed: int,
    parsing: Parsing = AS_DOCUMENTED,
) -> pl.DataFrame:
    """One row per respondent. The columns are the attributes, named as the model reads them."""
    bands = read_yaml(attributes, Attributes)
    status = pl.col("marital_status")
    personas = _with_income(personas, income, parsing, seed).with_columns(
        marital=status.str.strip_suffix(WITH_CHILDREN),
        children=status.str.ends_with(WITH_CHILDREN),
    )
    for name in ["sex", "marital", "region"]:
        if unknown := set(personas[name]) - set(getattr(bands, name)):
            raise InputError(f"{attributes}: {name} lacks {', '.join(sorted(map(str, unknown)))}")
    return personas.select(
        性別=pl.col("sex").replace_strict(bands.sex),
        年代=_banded("age", bands.age),
        婚姻状況=pl.col("marital").replace_strict(bands.marital),
        子供=pl.when("children").then(pl.lit("あり")).otherwise(pl.lit("なし")),
        居住地=pl.col("region").replace_strict(bands.region),
        年収=_banded("income", bands.income),
    )
