from pathlib import Path

import polars as pl

from rashisa.style.networks import load_network
from rashisa.style.sampling import sample


def main(folder: Path, human: Path, how_many: int, seed: int, sentences: Path) -> None:
    longest = max(pl.read_parquet(human)["pieces"].list.len())
    pieces, redrawn = sample(load_network(folder), how_many, longest, seed)
    pl.DataFrame({"pieces": pieces, "redrawn_in_all": redrawn}).write_parquet(sentences)
