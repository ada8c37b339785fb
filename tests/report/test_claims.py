"""Planted results drive each claim to each of its verdicts."""

from importlib import import_module
from itertools import product

import numpy as np
import polars as pl
import pytest
from scipy import stats
from support import ROOT

from rashisa.files.documents import read_yaml
from rashisa.report.claims import Part, judge, judge_study, paired
from rashisa.report.papers import Claim, Criteria
from rashisa.stats import jackknife

CRITERIA = read_yaml(ROOT / "resources/claims.yaml", Criteria, keep_order=True)
# Each planter takes 1 for results as the paper has them, -1 for the opposite, and 0 for neither.
VERDICTS = {1: "supported", -1: "contradicted", 0: "inconclusive"}


def misuse(sign, seeds):
    random, count = np.random.default_rng(0), 400
    people, noise = random.normal(0.6, 0.1, count), random.normal(0, 0.1, (9, count))

    def q(correlation, draw):
        mixed = correlation * (people - 0.6) + (1 - correlation**2) ** 0.5 * noise[draw]
        return people.mean() + 0.1 * sign + mixed - mixed.mean()

    untuned = 0.5 - 0.35 * sign
    runs = {("none", 0): q(untuned, 0)} | {
        (method, seed): q(untuned + 0.4 * sign, 1 + seed)
        for method, seed in product(["dpo", "sft_misuse", "sft_correct"], range(seeds))
    }
    pairs = {"misuse": np.arange(count).astype(str), "correct": "正", "q_human": people}
    fixed = {"item_set": "survey", "context": "left", "model": "m", "nested": False}
    rows = (
        pl.DataFrame(pairs | fixed | {"tuning": tuning, "seed": seed, "q": values})
        for (tuning, seed), values in runs.items()
    )
    return {"by_seed": pl.concat(rows)}


def style(sign, seeds):
    lead = {"lstm": 0.1, "transformer": 0.1, "rnng": 0, "cag": -0.1}
    rows = [
        (f"{model}@{seed}", model, features, size, 2000, accuracy if size == 30 else 0.5)
        for model, seed, size in product(lead, range(seeds), [1, 30])
        for features, accuracy in [("all", 0.9 + 0.08 * sign), ("comma", 0.7 + sign * lead[model])]
    ]
    names = ["corpus", "model", "features", "sentences_per_sample", "samples", "accuracy"]
    return {"runs": pl.DataFrame(rows, names, orient="row")}


def survey(sign, seeds, unparsed=0.0):
    random, rows = np.random.default_rng(0), []
    gain = {"individual": 0, "with_id": 0.01 - 0.05 * sign}
    gain |= dict.fromkeys(["categorical", "moments"], 0.05 * sign)
    grid = product(gain, ["none", "small"], range(seeds), ["seen", "unseen"], range(60))
    for name, noise, seed, questions, cell in grid:
        effect = gain[name] if questions == "seen" else 0.05 * sign * (noise == "small")
        role, l2 = "validation" if cell < 5 else "test", random.normal(0.3 - effect, 0.02)
        rows.append((name, noise, str(seed), questions, cell, role, l2))
    names = ["representation", "noise", "seed", "questions", "cell", "role", "l2"]
    cells = pl.DataFrame(rows, names, orient="row")
    return {"distances": cells.with_columns(step=1, estimate=pl.lit("exact"), unparsed=unparsed)}


def reading(sign, seeds):
    random = np.random.default_rng(0)
    gain = {"untuned": 0, "text_only": 1, "eye_track": 1, "multi_task": 2}
    gain |= {"eye_track_random": 0, "multi_task_random": 0}
    gain |= {"warm_head": 1, "direct": 1, "warm_head_shuffled": 0, "direct_shuffled": 0}
    rows = [
        (condition, measure, str(seed), random.normal(5 + sign * gain[condition], 0.3, 20).tolist())
        for condition, measure in product(gain, ["fpt", "total"])
        for seed in range(1 if condition == "untuned" else seeds)
    ]
    fits = pl.DataFrame(rows, ["condition", "measure", "seed", "by_unit"], orient="row")
    head = pl.when(condition="eye_track").then(8.5).otherwise(0.4)
    return {"fits": fits.with_columns(head_mse=head, mean_mse=0.5)}


def documents(share, auxiliaries, count=50):
    """Of 200 sentences each, with one cue in a negated sentence."""
    negated = round(200 * share)
    row = {"sentences": 200, "negated": negated, "cues": negated, "助動詞": negated * auxiliaries}
    return pl.DataFrame([row] * count)


def counted(detector, dataset, counts):
    return counts.with_columns(detector=pl.lit(detector), dataset=pl.lit(dataset))


def negation(sign, _seeds, **own):
    """`own` has other documents for some data sets."""
    jglue, half = CRITERIA.studies["negation"].scope["jglue"], 0.5 + 0.2 * sign
    judged = pl.DataFrame({"dataset": ["jsts", "jcommonsenseqa"], "n": 240, "important": half})
    sets = dict.fromkeys(jglue, documents(0.15 - 0.1 * sign, half)) | {
        "bccwj": documents(0.15, 0.5)
    }
    counts = [counted("rules", *entry) for entry in (sets | own).items()]
    return {"counts": pl.concat(counts), "importance": judged}


def judged(study, tables):
    module = import_module(f"rashisa.{study}.claims")
    evidence = module.evidence(tables, CRITERIA.studies[study].scope, 0)
    assert set(evidence) <= set(CRITERIA.studies[study].claims)
    return judge_study(CRITERIA, study, evidence)


def verdicts(study, tables):
    return [row["verdict"] for row in judged(study, tables) if not row["ours"]]


@pytest.mark.parametrize("sign", VERDICTS)
def test_our_claims_are_judged_apart_and_a_head_that_has_not_learned_is_named(sign):
    rows = judged("reading", reading(sign, 5))
    assert [row["verdict"] for row in rows if row["ours"]] == [VERDICTS[sign]] * 2
    assert [row["confidence"] for row in rows] == pytest.approx(
        [1 - 0.05 / n for n in [18, 6, 12, 4, 4]]
    )
    assert ["17 times the error" in row["note"] for row in rows] == [
        True,
        False,
        True,
        False,
        False,
    ]


def test_an_interval_stays_within_what_its_estimate_can_be():
    claim = CRITERIA.studies["style"].claims["models_are_told_apart"]
    row = judge(claim, [Part("", [0.95, 0.99, 1], 0.05, trained=True)], 0.05)
    assert row["low"] < row["estimate"] < row["high"] == 1


@pytest.mark.parametrize("sign", VERDICTS)
@pytest.mark.parametrize("plant", [misuse, style, survey, reading, negation])
def test_planted_results_give_their_verdicts(plant, sign):
    assert verdicts(plant.__name__, plant(sign, 5)) == [VERDICTS[sign]] * 3


@pytest.mark.parametrize(
    ("plant", "without"),
    [
        (misuse, pl.col("item_set") != "survey"),
        (style, pl.col("model") == "bigram"),
        (survey, (pl.col("representation") == "individual") & (pl.col("noise") == "none")),
        (reading, pl.col("condition") == "untuned"),
    ],
)
def test_claims_wait_for_their_results(plant, without):
    tables = {name: table.filter(without) for name, table in plant(1, 2).items()}
    assert verdicts(plant.__name__, tables) == ["waiting"] * 3


def test_the_negation_claims_wait_for_jglue_and_compare_only_one_detectors_counts():
    general, tables = counted("bert", "bccwj", documents(0.15, 0.5)), negation(1, 1)
    assert verdicts("negation", {"counts": general}) == ["waiting"] * 3
    tables["counts"] = pl.concat([tables["counts"], general])
    assert verdicts("negation", tables) == ["waiting", "supported", "supported"]


def test_many_small_documents_do_not_make_up_for_two_that_hold_the_text():
    large = documents(0.05, 0.7, count=2).select(pl.all() * 1000)
    tables = negation(1, 1, jcola=pl.concat([large, documents(0.05, 0.7)]))
    assert verdicts("negation", tables)[0] == "inconclusive"


@pytest.mark.parametrize(
    ("respondents", "deviation", "verdict"),
    [(400, 0.1, "supported"), (14, 0.1, "inconclusive"), (100, None, "inconclusive")],
)
def test_a_few_respondents_cannot_stand_for_people(respondents, deviation, verdict):
    counts = {"respondents": respondents, "excluded": 10, "correct_share_sd": deviation}
    tables = misuse(1, 3) | {"respondents": pl.DataFrame([counts])}
    assert verdicts("misuse", tables) == [verdict, "supported", "supported"]


def test_a_pair_that_one_run_lacks_is_left_out_of_the_comparisons_with_that_run_alone():
    rows, scope = misuse(1, 3)["by_seed"], CRITERIA.studies["misuse"].scope
    lacking = (pl.col("misuse") == "7") & (pl.col("tuning") == "dpo") & (pl.col("seed") == 1)
    shuffled = rows.filter(~lacking).sample(fraction=1, shuffle=True, seed=0)
    found = import_module("rashisa.misuse.claims").evidence({"by_seed": shuffled}, scope, 0)
    assert [part.items for part in found["tuning_raises_correlation"]] == [399, 400, 400]
    untuned = rows.filter(tuning="none")
    expected = stats.pearsonr(untuned["q"], untuned["q_human"]).statistic
    assert found["correlation_is_low"][0].estimates == pytest.approx([expected])


@pytest.mark.parametrize("sign", [1, -1])
def test_one_seed_carries_no_verdict_on_trained_models(sign):
    for plant in [style, reading]:
        assert verdicts(plant.__name__, plant(sign, 1)) == ["inconclusive"] * 3
    assert verdicts("survey", survey(sign, 1))[:2] == ["inconclusive"] * 2
    assert verdicts("misuse", misuse(sign, 1)) == [VERDICTS[sign]] * 2 + ["inconclusive"]


def survey_parts(cells):
    evidence = import_module("rashisa.survey.claims").evidence
    return evidence({"distances": cells}, CRITERIA.studies["survey"].scope, 0)


@pytest.mark.parametrize("sign", VERDICTS)
def test_further_seeds_without_noise_decide_all_the_surveys_claims(sign):
    cells = survey(sign, 3)["distances"]
    cells = cells.filter((pl.col("seed") == "0") | (pl.col("noise") == "none"))
    assert verdicts("survey", {"distances": cells}) == [VERDICTS[sign]] * 3


def test_a_seed_that_only_one_side_has_does_not_move_a_difference():
    cells = survey(1, 2)["distances"]
    first = cells.filter(seed="0")
    unlucky = cells.filter(seed="1", noise="none", representation="individual").with_columns(l2=9.0)
    assert survey_parts(pl.concat([first, unlucky])) == survey_parts(first)


@pytest.mark.parametrize(
    ("representations", "seeds", "verdict"),
    [(1, 1, "inconclusive"), (1, 4, "supported"), (4, 1, "supported"), (4, 2, "supported")],
)
def test_each_representation_and_seed_replicates_the_effect_of_noise(
    representations, seeds, verdict
):
    cells = survey(1, seeds)["distances"]
    names = cells["representation"].unique(maintain_order=True).to_list()[:representations]
    cells = cells.filter(pl.col("representation").is_in(names))
    (part,) = survey_parts(cells)["noise_helps_unseen"]
    assert len(part.estimates) == representations * seeds
    assert verdicts("survey", {"distances": cells})[2] == verdict


def test_noise_that_helps_one_representation_alone_does_not_support_the_claim():
    helped = (pl.col("representation") == "moments") & (pl.col("noise") == "small")
    cells = survey(0, 1)["distances"].with_columns(pl.col("l2") - 0.2 * helped)
    assert verdicts("survey", {"distances": cells})[2] == "inconclusive"


def test_output_that_cannot_be_read_carries_no_verdict():
    assert verdicts("survey", survey(1, 5, unparsed=0.06)) == ["inconclusive"] * 3


def test_a_claim_about_every_model_is_not_supported_without_one_of_them():
    tables = {"runs": style(1, 3)["runs"].filter(pl.col("model") != "lstm")}
    assert verdicts("style", tables) == ["inconclusive", "inconclusive", "supported"]


def test_the_interval_is_students_over_items_alone_and_over_seeds_alone():
    values = np.random.default_rng(0).normal(1, 1, 7)
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.99)
    for differences in (np.tile(values, (3, 1)), np.tile(values, (3, 1)).T):
        assert paired("", differences).interval(0.01) == pytest.approx(expected)


@pytest.mark.parametrize("seed_deviation", [0.3, 1, 3, 10, 30])
def test_the_interval_holds_its_level_however_much_three_seeds_differ(seed_deviation):
    random, count, error_rate = np.random.default_rng(0), 4000, 0.02
    draws = random.normal(size=(count, 1)) + random.normal(0, seed_deviation, (count, 3))
    ends = np.array([Part("", list(seeds), error=1).interval(error_rate) for seeds in draws])
    misses = ((ends[:, 0] > 0) | (ends[:, 1] < 0)).sum()
    assert misses <= stats.binom.isf(0.001, count, error_rate)


def test_the_jackknifes_shortcuts_equal_leaving_each_item_out():
    first, second = np.random.default_rng(0).uniform(1, 2, (2, 9))
    rest = [(np.delete(first, at), np.delete(second, at)) for at in range(9)]
    correlations = [stats.pearsonr(*sides).statistic for sides in rest]
    assert jackknife.pearson_without_each(first, second) == pytest.approx(correlations)
    ratios = [above.sum() / below.sum() for above, below in rest]
    assert jackknife.ratio_without_each(first, second) == pytest.approx(ratios)
    error = jackknife.standard_error(jackknife.mean_without_each(first))
    assert error == pytest.approx(stats.sem(first))
    nearly_constant = jackknife.pearson_without_each(np.array([0.1, 0.1, 0.1, 0.7]), second[:4])
    assert np.isnan(nearly_constant).tolist() == [False, False, False, True]


def test_the_correction_widens_an_interval_that_would_pass_alone():
    claim, part = Claim(statement="", estimate="", above=0), Part("", [2.2], error=1)
    assert judge(claim, [part], 0.05)["verdict"] == "supported"
    first, *_ = judge_study(CRITERIA, "misuse", {"models_prefer_correct": [part, part]})
    assert (first["verdict"], first["confidence"]) == ("inconclusive", pytest.approx(1 - 0.05 / 6))
