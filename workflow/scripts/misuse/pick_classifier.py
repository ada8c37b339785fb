import json
from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.jobs.progress import logger
from rashisa.misuse.decisions import most_precise


def main(
    table: list[Path],
    pins: list[Path],
    labels: Labels,
    without_labels: dict[str, str],
    at_endpoint: dict[str, dict[str, str]],
    choice: Path,
    model: Path,
) -> None:
    winner = without_labels | {"picked_by": "the config, since no labels exist"}
    if table:
        numbers = dict.fromkeys(["precision", "recall"], pl.Float64)
        rows = pl.read_csv(table[0], schema_overrides={"model": pl.String, **numbers})
        winner = rows.select("model", "format").row(most_precise(rows), named=True)
        winner["picked_by"] = "precision"
    logger.info("The classifier is %s", winner)
    choice.write_text(json.dumps(winner, sort_keys=True))
    texts = {name: json.dumps(entry) for name, entry in at_endpoint.items()}
    model.write_text(
        (texts | {labels[pin]["model"]: pin.read_text() for pin in pins})[winner["model"]]
    )
