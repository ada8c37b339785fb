"""List the training runs, and split the articles into folds."""

import numpy as np
import polars as pl

from rashisa.jobs.errors import InputError
from rashisa.reading.settings import ANY_MEASURE, Reading

CONTROLS = {name: f"{name}_random" for name in ["eye_track", "multi_task"]}
CONTROLS |= {name: f"{name}_shuffled" for name in ["warm_head", "direct"]}


def training_runs(settings: Reading) -> list[str]:
    """Return the name of each training run, as CONDITION@MEASURE@SEED."""
    return [
        f"{condition}@{measure}@{seed}"
        for condition in settings.conditions
        if condition != "untuned"
        for measure in ([ANY_MEASURE] if condition == "text_only" else settings.tuned)
        for seed in settings.seeds
    ]


def language_weight(condition: str, multi_task_weight: float) -> float:
    if condition.startswith(("multi_task", "warm_head")):
        return multi_task_weight
    return float(condition == "text_only")


def split_articles(
    articles: pl.Series, folds: int, validation: int, seed: int, trains: bool = True
) -> pl.DataFrame:
    """One row for each fold and article, with its role. Every article is tested exactly once."""
    names = np.random.default_rng(seed).permutation(articles.unique().sort().to_numpy())
    folds = folds if trains else min(folds, len(names))
    parts, rows = np.array_split(names, folds), []
    if trains and (len(names) < folds or len(names) - len(parts[0]) - validation < 1):
        raise InputError(
            f"{len(names)} articles are too few for {folds} folds, with {validation} for "
            "validation and some left for training. Lower reading.folds and "
            "reading.validation_articles, or tune nothing, with reading.conditions: [untuned]."
        )
    for fold in range(folds):
        others = np.concatenate([names[:0], *parts[fold + 1 :], *parts[:fold]])
        roles = {
            "test": parts[fold],
            "validation": others[:validation],
            "training": others[validation:],
        }
        rows += [(fold, role, str(name)) for role, chosen in roles.items() for name in chosen]
    return pl.DataFrame(rows, ["fold", "role", "article"], orient="row")
