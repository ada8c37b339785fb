from pathlib import Path

import polars as pl
from tokenizers import Tokenizer

from rashisa.style.settings import Network
from rashisa.style.training import train_network


def main(
    sentences: Path, vocabulary: Path, network: Network, seed: int, work: Path, folder: Path
) -> None:
    corpus = pl.read_parquet(sentences)
    training, validation = (corpus.filter(validation=v)["pieces"].to_list() for v in (False, True))
    pieces = Tokenizer.from_file(str(vocabulary)).get_vocab_size()
    train_network(training, validation, pieces, network, seed, work, folder)
