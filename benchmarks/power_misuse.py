"""Simulated Q of people and of each model, before and after tuning."""

import math
from functools import cache

import numpy as np
import polars as pl
from power_setup import SETTINGS, Tables, World, published

MISUSE = SETTINGS.misuse
PAIRS, ANSWERS_A_PAIR = MISUSE.questionnaire.items, 10
(COUNTS,) = published("misuse", "respondents")
RESPONDENTS = int(COUNTS["respondents"]) - int(COUNTS["excluded"])
ROWS = {(row["model"], row["tuning"]): row for row in published("misuse", "alignment")}
PEOPLES_Q = float(next(iter(ROWS.values()))["mean_q_human"])
# The paper gives no variance, so these standard deviations and shares are assumed.
PAIR_DEVIATION, RESPONDENT_DEVIATION, MODEL_DEVIATION, SEED_DEVIATION = 0.17, 0.08, 0.3, 0.005
SHARED_BY_MODELS, KEPT_IN_TUNING = 0.7, 0.9


def _people(random: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each pair's Q, its z-score, and each respondent's share of correct answers."""
    widest = PEOPLES_Q * (1 - PEOPLES_Q)
    concentration = widest / PAIR_DEVIATION**2 - 1
    chance = random.beta(concentration * PEOPLES_Q, concentration * (1 - PEOPLES_Q), PAIRS)
    q = random.binomial(ANSWERS_A_PAIR, chance) / ANSWERS_A_PAIR
    deviation = math.sqrt(PAIR_DEVIATION**2 + (widest - PAIR_DEVIATION**2) / ANSWERS_A_PAIR)
    skill = random.normal(0, RESPONDENT_DEVIATION, RESPONDENTS)
    asked = MISUSE.questionnaire.questions - MISUSE.questionnaire.checks
    shares = random.binomial(asked, (PEOPLES_Q + skill).clip(0, 1)) / asked
    return q + skill.mean(), (q - PEOPLES_Q) / deviation, shares


@cache
def _labels(runs: tuple[tuple[str, str, int], ...]) -> pl.DataFrame:
    pairs = pl.DataFrame({"misuse": np.arange(PAIRS), "correct": 0, "nested": False})
    names = pl.DataFrame(list(runs), ["model", "tuning", "seed"], orient="row")
    rows = names.join(pairs, how="cross", maintain_order="left_right")
    return rows.with_columns(item_set=pl.lit("survey"), context=pl.lit("left"))


def simulate(world: World) -> Tables:
    random, tuning = world.random, MISUSE.tuning
    people, standard, shares = _people(random)

    def blend(
        first: np.ndarray, correlation: float, second: np.ndarray | None = None
    ) -> np.ndarray:
        second = random.standard_normal(PAIRS) if second is None else second
        return correlation * first + math.sqrt(1 - correlation**2) * second

    common, runs = random.standard_normal(PAIRS), {}
    # A seed's effect is the same for every model, so averaging over models does not shrink it.
    deviation = SEED_DEVIATION * world.seed_scale
    luck = {m: random.normal(0, deviation, len(tuning.seeds)) for m in tuning.methods}
    for model in MISUSE.models:
        row = ROWS[model, "none"]
        gap = float(row["mean_q"]) - PEOPLES_Q
        mean = PEOPLES_Q + world.true_value("misuse", "models_prefer_correct", gap, far=0.2)
        before = world.true_value("misuse", "correlation_is_low", float(row["pearson"]), far=0.5)
        own = blend(common, math.sqrt(SHARED_BY_MODELS))
        runs[model, "none", 0] = mean + MODEL_DEVIATION * blend(standard, before, own)
        for method in tuning.methods if model in tuning.models else []:
            printed = ROWS[model, "dpo_in_sample" if method == "dpo" else method]
            gain = float(printed["pearson"]) - float(row["pearson"])
            after = before + world.true_value("misuse", "tuning_raises_correlation", gain, far=0.5)
            tuned = blend(own, KEPT_IN_TUNING)
            for seed, shift in zip(tuning.seeds, luck[method], strict=True):
                q = mean + MODEL_DEVIATION * blend(standard, after + shift, tuned)
                runs[model, method, seed] = q
    rows = _labels(tuple(runs)).with_columns(
        q=np.concatenate(list(runs.values())), q_human=np.tile(people, len(runs))
    )
    counts = {"respondents": RESPONDENTS, "excluded": 0, "correct_share_sd": shares.std(ddof=1)}
    return {"by_seed": rows, "respondents": pl.DataFrame(counts)}
