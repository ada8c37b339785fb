"""Which articles each fold tests on, and which choose its checkpoint."""

import numpy as np
import polars as pl

from rashisa.jobs.errors import InputError


def split_articles(articles: pl.Series, folds: int, validation: int, seed: int) -> pl.DataFrame:
    """One row for each fold and article, with its role. Every article is tested exactly once."""
    names = np.random.default_rng(seed).permutation(articles.unique().sort().to_numpy())
    parts, rows = np.array_split(names, folds), []
    if len(parts[-1]) < 2 or len(names) - len(parts[0]) - validation < 1:
        raise InputError(
            f"{len(names)} articles are too few for {folds} folds of two or more, "
            f"with {validation} for validation and some left for training."
        )
    for fold in range(folds):
        others = np.concatenate([*parts[fold + 1 :], *parts[:fold]])
        roles = {
            "test": parts[fold],
            "validation": others[:validation],
            "training": others[validation:],
        }
        rows += [(fold, role, str(name)) for role, chosen in roles.items() for name in chosen]
    return pl.DataFrame(rows, ["fold", "role", "article"], orient="row")
