import json
from pathlib import Path

import polars as pl

from rashisa.lm.pinned import load_pinned
from rashisa.lm.tuned import load_tuned
from rashisa.survey.asking import ask


def main(
    base: Path,
    tuned: Path,
    asked: Path,
    template: Path,
    representation: str,
    noise: str,
    replies: Path,
) -> None:
    model = load_tuned(load_pinned(base), tuned)
    rows = ask(model, pl.read_parquet(asked), json.loads(template.read_bytes()))
    labelled = rows.with_columns(representation=pl.lit(representation), noise=pl.lit(noise))
    labelled.write_parquet(replies)
