import json
from importlib import import_module
from pathlib import Path

import polars as pl
from pydantic import Json

from rashisa.report.claims import judge_study
from rashisa.report.papers import Criteria


def _read(file: Path) -> pl.DataFrame:
    if file.suffix == ".csv":
        return pl.read_csv(file, infer_schema_length=None, schema_overrides={"dataset": pl.String})
    return pl.read_parquet(file)


def main(
    criteria: Json[Criteria],
    study: str,
    module: str,
    seed: int,
    verdicts: Path,
    **files: list[Path],
) -> None:
    tables = {
        name: pl.concat(map(_read, parts), how="vertical_relaxed")
        for name, parts in files.items()
        if parts
    }
    scope = criteria.studies[study].scope
    parts = import_module(module).evidence(tables, scope, seed) if tables else {}
    verdicts.write_text(json.dumps(judge_study(criteria, study, parts)))
