from pathlib import Path

import polars as pl

from rashisa.files.settings import Parsing
from rashisa.jobs.progress import understood
from rashisa.negation.annotation import read_annotations
from rashisa.negation.contrast import contrast_set
from rashisa.negation.importance import aggregate
from rashisa.negation.items import read_items
from rashisa.negation.settings import Aggregation, TaskType
from rashisa.report.tables import with_origin


def main(
    issued: list[Path],
    parsings: dict[str, Parsing],
    task_type: TaskType,
    aggregation: Aggregation,
    origin: str,
    counts: Path,
    pairs: Path,
    **sheets: list[Path],
) -> None:
    items = {item.id: item for file in issued for item in read_items(file)}
    answers = [read_annotations(sheets[n], task_type, items, parsings[n]) for n in sorted(sheets)]
    verdicts, row = aggregate(items, answers, task_type, aggregation)
    understood.info("%d items judged, %d still lack an answer", row["n"], row["unanswered"])
    pl.DataFrame([row]).write_parquet(counts)
    with_origin(contrast_set(verdicts), origin).write_ndjson(pairs)
