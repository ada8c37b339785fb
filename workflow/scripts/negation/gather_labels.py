from pathlib import Path

from rashisa.files.settings import Parsing
from rashisa.negation.cues import with_cues
from rashisa.negation.labels import from_rules, read_labelled, with_folds


def main(
    labelled: list[Path],
    sentences: list[Path],
    cues: list[Path],
    parsing: Parsing,
    how_many: int | None,
    folds: int,
    seed: int,
    labels: Path,
) -> None:
    if how_many:
        rows = from_rules(with_cues(sentences, cues).collect(), how_many, seed)
    else:
        rows = read_labelled(labelled, parsing)
    with_folds(rows, folds, seed).write_parquet(labels)
