from pathlib import Path

import polars as pl

from rashisa.negation.annotation import read_annotations
from rashisa.negation.contrast import contrast_set
from rashisa.negation.importance import aggregate
from rashisa.negation.items import read_items
from rashisa.negation.settings import Aggregation, TaskType
from rashisa.report.tables import with_origin


def main(
    sheets: list[Path],
    issued: list[Path],
    task_type: TaskType,
    aggregation: Aggregation,
    origin: str,
    counts: Path,
    pairs: Path,
) -> None:
    items = {item.id: item for file in issued for item in read_items(file)}
    answers = [read_annotations(sheet, task_type, items) for sheet in sheets]
    verdicts, row = aggregate(items, answers, task_type, aggregation)
    pl.DataFrame([row]).write_parquet(counts)
    with_origin(contrast_set(verdicts), origin).write_ndjson(pairs)
