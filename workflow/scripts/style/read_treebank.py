from pathlib import Path

import polars as pl

from rashisa.style.corpus import build_corpus, distinct_trees


def main(
    files: list[Path],
    validation_share: float,
    vocabulary_size: int,
    seed: int,
    sentences: Path,
    vocabulary: Path,
) -> None:
    trees = distinct_trees(files)
    corpus, held_out, learned = build_corpus(trees, validation_share, vocabulary_size, seed)
    learned.save(vocabulary)
    # The text is rebuilt from its pieces, like the models' text, so that spacing cannot differ.
    texts = ["".join(learned.words(actions)) for actions in corpus]
    pl.DataFrame({"actions": corpus, "validation": held_out, "text": texts}).write_parquet(
        sentences
    )
