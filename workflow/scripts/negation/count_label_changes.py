from pathlib import Path

from rashisa.negation.contrast import label_changes
from rashisa.negation.importance import importance_rows
from rashisa.negation.pairs import read_pairs


def main(pairs: Path, dataset: str, origin: str, seed: int, counts: Path) -> None:
    importance_rows(dataset, label_changes(read_pairs(pairs), seed), origin).write_parquet(counts)
