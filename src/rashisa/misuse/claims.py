"""Evidence for the misuse paper's claims. Errors come from the jackknife over word pairs."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from rashisa.misuse import variants
from rashisa.misuse.items import PAIR
from rashisa.misuse.settings import Misuse
from rashisa.report.claims import Part
from rashisa.report.lacks import Inputs, Lacks, left_out, nearest_way, too_few
from rashisa.stats.correlation import pearson
from rashisa.stats.jackknife import mean_without_each, pearson_without_each, standard_error

RUN = ["model", "tuning", "seed"]
METHODS = ["dpo", "sft_misuse", "sft_correct"]
WIDEST_DEVIATION = 0.5
"""No shares can have a larger standard deviation, so it stands in for one that is not known."""
Statistic = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]
"""From each run's Q and people's: each run's value, and its values with each pair left out."""


def _gap(q: np.ndarray, people: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return (q - people).mean(-1), mean_without_each(q - people)


def _correlation(q: np.ndarray, people: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return pearson(q, people), pearson_without_each(q, people)


def _runs(rows: pl.DataFrame) -> tuple[pl.DataFrame, np.ndarray]:
    """One row a run, with its Q for every pair or NaN; and people's Q for the same pairs."""
    pairs = rows.select(*PAIR, "q_human").unique(PAIR).sort(PAIR).with_row_index("pair")
    numbered = rows.select(*RUN, *PAIR, "q").join(pairs.drop("q_human"), PAIR)
    runs = numbered.group_by(RUN).agg("pair", "q").sort(RUN)
    q = np.full((len(runs), len(pairs)), np.nan)
    for own, scored, values in zip(q, runs["pair"], runs["q"], strict=True):
        own[scored.to_numpy()] = values.to_numpy()
    return runs.select(*RUN, q=pl.Series(q)), pairs["q_human"].to_numpy()


def _part(label: str, runs: pl.DataFrame, people: np.ndarray, statistic: Statistic) -> Part:
    """The mean over models of the statistic, less its untuned value if `runs` has both."""
    q = runs["q"].to_numpy()
    if runs.is_empty() or not (whole := ~np.isnan(q).any(0)).any():
        return Part(label)
    values, without_each = statistic(q[:, whole], people[whole])
    untuned, seeds = (runs["tuning"] == "none").to_numpy(), runs["seed"].to_numpy()
    tuned = [~untuned & (seeds == seed) for seed in np.unique(seeds[~untuned])]

    def by_seed(found: np.ndarray) -> np.ndarray:
        before = found[untuned].mean(0)
        return np.array([found[own].mean(0) - before for own in tuned] or [before])

    error = standard_error(by_seed(without_each).mean(0))
    return Part(label, list(by_seed(values)), error, int(whole.sum()), trained=bool(tuned))


def _before_and_after(runs: pl.DataFrame, method: str) -> pl.DataFrame:
    """Each tuned model beside the untuned one at the same precision."""
    tuned = runs.filter(tuning=method)
    untuned = runs.filter(pl.col("tuning").str.starts_with("none"))
    alike = untuned.filter(pl.col("tuning") == pl.max("tuning").over("model"))
    before = alike.join(tuned, "model", "semi").with_columns(tuning=pl.lit("none"))
    return pl.concat([before, tuned])


def _respondents_error(respondents: pl.DataFrame) -> float:
    """Each respondent answers many pairs, so the luck of who answered is common to those pairs."""
    counts = respondents.row(0, named=True)
    deviation = counts.get("correct_share_sd")
    kept = counts["respondents"] - counts["excluded"]
    return float(WIDEST_DEVIATION if deviation is None else deviation) / math.sqrt(kept)


def evidence(
    tables: dict[str, pl.DataFrame], scope: dict[str, Any], seed: int
) -> dict[str, list[Part]]:
    if "by_seed" not in tables:
        return {}
    rows = tables["by_seed"].filter(~pl.col("nested"), **scope)
    if rows.is_empty():
        return {}
    runs, people = _runs(rows)
    untuned = runs.filter(tuning="none")
    gap = _part("untuned models", untuned, people, _gap)
    if "respondents" in tables:
        gap = replace(gap, error=math.hypot(gap.error, _respondents_error(tables["respondents"])))
    return {
        "models_prefer_correct": [gap],
        "correlation_is_low": [_part("untuned models", untuned, people, _correlation)],
        "tuning_raises_correlation": [
            _part(method, _before_and_after(runs, method), people, _correlation)
            for method in METHODS
        ],
    }


def lacks(misuse: Misuse, scope: dict[str, Any], inputs: Inputs) -> dict[str, Lacks]:
    tuning = misuse.tuning
    people = [
        *left_out("misuse.item_sets", [scope["item_set"]], misuse.item_sets),
        *left_out("misuse.contexts", [scope["context"]], misuse.contexts),
        *(inputs.of("count_answers") if scope["item_set"] == "survey" else []),
    ]
    # A masked model is scored only with both sides of the context.
    models = [m for m in misuse.models if scope["context"] == "both" or not inputs.is_masked(m)]
    untuned = nearest_way(inputs.of("score_sentences", model=model) for model in models)
    untuned += [] if models else ["a causal model in misuse.models"]

    def tuned(model: str) -> Lacks:
        runs = variants.of(tuning, tuning.dtype)
        # Every seed of a variant has the same inputs, so one stands for all.
        each = (
            inputs.of("score_tuned", model=model, variant=variant, seed=str(seed))
            for variant, seed in dict(runs).items()
        )
        return list(dict.fromkeys(lack for found in each for lack in found))

    return {
        "models_prefer_correct": people + untuned,
        "correlation_is_low": people + untuned,
        "tuning_raises_correlation": [
            *people,
            *nearest_way(map(tuned, misuse.tuned_models)),
            *([] if misuse.tuned_models else ["one of misuse.models in misuse.tuning.models"]),
            *left_out("misuse.tuning.methods", METHODS, tuning.methods),
            *too_few("misuse.tuning.seeds", len(tuning.seeds)),
        ],
    }
