from pathlib import Path

from rashisa.files.settings import Parsing
from rashisa.negation import importance
from rashisa.negation.annotation import read_annotations
from rashisa.negation.items import read_items
from rashisa.negation.pairs import write_pairs
from rashisa.negation.settings import Aggregation, TaskType
from rashisa.report.tables import with_origin


def main(
    issued: list[Path],
    dataset: str,
    parsings: dict[str, Parsing],
    task_type: TaskType,
    aggregation: Aggregation,
    origin: str,
    counts: Path,
    listed: Path,
    pairs: Path,
    **sheets: list[Path],
) -> None:
    items = {item.id: item for file in issued for item in read_items(file)}
    answers = [read_annotations(sheets[n], task_type, items, parsings[n]) for n in sorted(sheets)]
    verdicts, row = importance.aggregate(items, answers, task_type, aggregation)
    importance.importance_rows(dataset, [row], origin).write_parquet(counts)
    with_origin(importance.contrast_list(verdicts), origin).write_ndjson(listed)
    write_pairs(importance.judged_pairs(verdicts), pairs)
