from pathlib import Path

from rashisa.style.contexts import draw_contexts
from rashisa.style.scorecard import with_levels


def main(
    files: list[Path],
    most: int | None,
    folds: int,
    trees: int,
    seed: int,
    contexts: Path,
    asked: Path,
) -> None:
    drawn = draw_contexts(files, most, folds, seed)
    with_levels(drawn, trees, seed).write_parquet(contexts)
    # The model gets the contexts alone, so that another classifier costs no GPU time.
    drawn.select("context").write_parquet(asked)
