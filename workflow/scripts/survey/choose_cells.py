from pathlib import Path

import numpy as np
import polars as pl


def main(answers: Path, how_many: int, seed: int, asked: Path) -> None:
    rows = pl.read_parquet(answers, columns=["cell", "profile", "question", "options"])
    chosen = np.random.default_rng(seed).permutation(rows["cell"].n_unique())[:how_many]
    rows.filter(pl.col("cell").is_in(chosen.tolist())).write_parquet(asked)
