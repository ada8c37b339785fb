from pathlib import Path

import polars as pl

from rashisa.style.actions import read_vocabulary
from rashisa.style.baselines import bigram_sentences


def main(human: Path, vocabulary: Path, how_many: int, seed: int, sentences: Path) -> None:
    trees = pl.read_parquet(human).filter(validation=False)["actions"].to_list()
    training = list(map(read_vocabulary(vocabulary).words, trees))
    pl.DataFrame({"text": bigram_sentences(training, how_many, seed)}).write_parquet(sentences)
