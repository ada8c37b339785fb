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
    corpus, learned = build_corpus(distinct_trees(files), validation_share, vocabulary_size, seed)
    learned.save(vocabulary)
    # From its pieces, as the models' text is, so that no spacing tells them apart.
    texts = ["".join(learned.words(actions)) for actions in corpus["actions"].to_list()]
    corpus.with_columns(text=pl.Series(texts)).write_parquet(sentences)
