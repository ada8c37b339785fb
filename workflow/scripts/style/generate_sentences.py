from pathlib import Path

import polars as pl

from rashisa.style.actions import read_vocabulary, to_brackets
from rashisa.style.networks import load_network
from rashisa.style.sampling import sample


def main(folder: Path, vocabulary: Path, how_many: int, seed: int, sentences: Path) -> None:
    network, names = load_network(folder), read_vocabulary(vocabulary)
    drawn, redrawn = sample(network, how_many, seed)
    columns = {"text": ["".join(names.words(actions)) for actions in drawn]}
    if network.sizes.syntax:
        columns["tree"] = [to_brackets(actions, names.labels, names.pieces) for actions in drawn]
    pl.DataFrame(columns).with_columns(redrawn_in_all=redrawn).write_parquet(sentences)
