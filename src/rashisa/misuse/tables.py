"""Tables 2 and 3 of the paper: people and models, pair by pair and over all pairs."""

import numpy as np
import polars as pl

from rashisa.misuse.items import SENTENCE
from rashisa.report.tables import ORIGIN
from rashisa.stats.correlation import pearson, spearman
from rashisa.stats.intervals import Statistic, bootstrap, mean

CONDITION = ["model", "tuning", "context"]
FEWEST_PAIRS_TO_CORRELATE = 3
SPLITS = 200


def ceiling(correct: np.ndarray, answers: np.ndarray, seed: int) -> float | None:
    """sqrt(2r / (1 + r)), where r correlates two random halves of each item's answers."""
    correct, answers = correct[answers > 1].astype(int), answers[answers > 1].astype(int)
    if len(answers) < 3:
        return None
    half, random = answers // 2, np.random.default_rng(seed)
    in_half = random.hypergeometric(correct, answers - correct, half, (SPLITS, len(half)))
    correlations = pearson(in_half / half, (correct - in_half) / (answers - half))
    if np.isnan(correlations).all():
        return None
    r = max(0.0, float(np.nanmean(correlations)))
    return float(np.sqrt(2 * r / (1 + r)))


def item_table(items: pl.DataFrame, scores: pl.DataFrame) -> pl.DataFrame:
    """A pair's Q is the mean over its sentences of P(correct) / (P(correct) + P(misuse))."""
    rows = items.join(scores, SENTENCE, maintain_order="left_right")
    return (
        rows.group_by(
            "item_set", "misuse", "correct", *CONDITION, "seed", ORIGIN, maintain_order=True
        )
        .agg(
            pl.col("q_human").mean().round(12),
            q=(1 / (1 + (-pl.col("log_odds")).exp())).mean(),
            sentences=pl.len(),
            nested=pl.col("nested").any(),
            cut_contexts=(pl.col("cut_tokens") > 0).sum(),
            unknown_tokens=pl.col("unknown_tokens").sum(),
        )
        .sort("item_set", *CONDITION, maintain_order=True)
    )


def over_seeds(item_table: pl.DataFrame) -> pl.DataFrame:
    groups = item_table.group_by("item_set", "misuse", "correct", *CONDITION, maintain_order=True)
    means = groups.agg(pl.mean("q"), pl.exclude("q", "seed").first())
    return means.select(item_table.drop("seed").columns)


def _mean_over_seeds(correlate: Statistic) -> Statistic:
    """Average the seeds' correlations. Correlating their mean Q would measure an ensemble."""
    return lambda people, *runs: np.mean([correlate(q, people) for q in runs], 0)


def alignment_table(item_table: pl.DataFrame, items: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Intervals resample word pairs. Nested pairs are left out: their shorter form cannot lose."""
    ceilings = {
        name: ceiling(group["correct_answers"].to_numpy(), group["answers"].to_numpy(), seed)
        for (name,), group in items.drop_nulls("answers").group_by("item_set")
    }
    key, rows = ["item_set", *CONDITION, ORIGIN], []
    for values, group in item_table.group_by(key, maintain_order=True):
        seeds = group.filter(~pl.col("nested")).partition_by("seed") or [group.clear()]
        pairs, runs = seeds[0], [each["q"].to_numpy() for each in seeds]
        people, count = pairs["q_human"].to_numpy(), group["seed"].n_unique()
        sides = [people, *runs] if len(pairs) >= FEWEST_PAIRS_TO_CORRELATE else [people[:0]]
        rows.append(
            dict(zip(key, values, strict=True))
            | {"n": len(pairs), "seeds": count, "dropped_nested": len(group) // count - len(pairs)}
            | {"mean_q_human": pairs["q_human"].mean()}
            | bootstrap("mean_q", mean, [np.mean(runs, 0)], seed)
            | bootstrap("pearson", _mean_over_seeds(pearson), sides, seed)
            | bootstrap("spearman", _mean_over_seeds(spearman), sides, seed)
            | {"ceiling": ceilings.get(values[0])}
        )
    return pl.DataFrame(rows, infer_schema_length=None)
