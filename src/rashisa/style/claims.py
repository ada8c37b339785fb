"""Evidence for the style paper's claims, on the largest pooled samples."""

import math
from typing import Any, get_args

import numpy as np
import polars as pl

from rashisa.report.claims import Part
from rashisa.report.lacks import Inputs, Lacks, left_out, too_few
from rashisa.stats.shares import share_variance
from rashisa.style.settings import Architecture, Style

MODELS = get_args(Architecture)


def _part(label: str, runs: pl.DataFrame, **weights: int) -> Part:
    """A weighed sum of models' accuracies. Repeats and features reuse sentences, so add no n."""
    total, variance = np.zeros(1), 0.0
    for model, weight in weights.items():
        own = (
            runs.filter(model=model).group_by("corpus").agg(pl.mean("accuracy"), pl.min("samples"))
        )
        if own.is_empty():
            return Part(label)
        by_seed, samples = own.sort("corpus")["accuracy"].to_numpy(), min(own["samples"])
        total = total + weight * by_seed
        variance += share_variance(by_seed.mean(), samples)
    return Part(label, list(total), math.sqrt(variance), trained=True)


def evidence(
    tables: dict[str, pl.DataFrame], scope: dict[str, Any], seed: int
) -> dict[str, list[Part]]:
    runs = tables["runs"].filter(pl.col("sentences_per_sample") == pl.max("sentences_per_sample"))
    together, alone = runs.filter(features="all"), runs.filter(pl.col("features") != "all")
    return {
        "models_are_told_apart": [_part(model, together, **{model: 1}) for model in MODELS],
        "cag_is_hardest": [
            _part(f"{model} - cag", alone, **{model: 1}, cag=-1) for model in MODELS[:-1]
        ],
        # In the two-by-two design, the two main effects differ by exactly this.
        "syntax_over_attention": [_part("transformer - rnng", alone, transformer=1, rnng=-1)],
    }


def lacks(style: Style, _scope: dict[str, Any], inputs: Inputs) -> dict[str, Lacks]:
    features = style.stylometry.features
    shared = inputs.of("read_treebank") + too_few("style.seeds", len(style.seeds))
    together = left_out("style.stylometry.features", ["all"], features)
    alone = ["a single feature in style.stylometry.features"] if features == ["all"] else []
    every_model = left_out("style.models", MODELS, style.models)
    two_models = left_out("style.models", ["transformer", "rnng"], style.models)
    return {
        "models_are_told_apart": shared + every_model + together,
        "cag_is_hardest": shared + every_model + alone,
        "syntax_over_attention": shared + two_models + alone,
    }
