import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from statsmodels.regression.linear_model import OLS
from statsmodels.regression.mixed_linear_model import MixedLM

from rashisa.reading.predictors import with_previous
from rashisa.reading.regression import BASELINE
from rashisa.reading.spr2 import read_rows
from rashisa.stats.mixed import fit_mixed

GROUPS = ["article", "subj"]


@pytest.mark.parametrize("name", ["bccwj_spt", "bccwj_spt_2articles", "provo_fpt", "provo_total"])
def test_fits_match_lme4(data, name):
    case = json.loads((data / "reference/lme4.json").read_text())["cases"][name]
    frame = pl.read_csv(data / "reference" / case["file"], schema_overrides={"subj": pl.String})
    if case["rows"] != "all":
        frame = frame.filter(pl.col("article").is_in([5, 6]))
    assert len(frame) == case["n"]
    for model in case["models"].values():
        response = model["formula"].split(")")[0].removeprefix("log(")
        logged = frame.with_columns(pl.col(response).log())
        fit = fit_mixed(logged, response, list(model["fixef"])[1:], GROUPS)
        assert fit.loglik == pytest.approx(model["logLik"], abs=1e-4)
        assert fit.coefficients == pytest.approx(model["fixef"], abs=1e-4)


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    subj, article, x = (
        random.integers(10, size=900),
        random.integers(6, size=900),
        random.normal(size=900),
    )
    y = 0.5 * x + random.normal(size=10)[subj] + random.normal(size=900) * 0.3
    return pl.DataFrame({"y": y, "an x": x * 1e6, "subj": subj.astype(str), "article": article})


def test_a_planted_slope_is_recovered_whatever_its_units_and_name(frame):
    assert fit_mixed(frame, "y", ["an x"], GROUPS).coefficients["an x"] == pytest.approx(
        5e-7, rel=0.05
    )


def test_a_predictor_that_adds_nothing_changes_nothing(frame):
    wider = frame.with_columns(constant=0.1, double=pl.col("an x") * 2)
    fit = fit_mixed(wider, "y", ["constant", "an x", "double"], GROUPS)
    assert fit.loglik == pytest.approx(fit_mixed(frame, "y", ["an x"], GROUPS).loglik)
    assert np.isnan([fit.coefficients["constant"], fit.coefficients["double"]]).all()


def test_a_missing_value_is_refused_and_not_dropped(frame):
    with pytest.raises(ValueError, match="an x"):
        fit_mixed(frame.with_columns(pl.col("an x").shift()), "y", ["an x"], GROUPS)


def test_variances_and_predictions_match_statsmodels(frame):
    frame = frame.with_columns(
        x=pl.col("an x") / 1e6, subj="s" + pl.col("subj"), article=pl.col("article") * 7
    )
    frame = frame.with_columns(pl.col("y") + pl.col("article") % 4)
    fit = fit_mixed(frame, "y", ["x"], GROUPS)
    components = {group: f"0 + C({group})" for group in GROUPS}
    model = MixedLM.from_formula(
        "y ~ x",
        pd.DataFrame(frame.to_dict(as_series=False)),
        groups=np.ones(900),
        re_formula="0",
        vc_formula=components,
    )
    oracle = model.fit(reml=False, method="powell")
    assert fit.loglik == pytest.approx(oracle.llf, abs=1e-2)
    assert [fit.variances[group] for group in GROUPS] == pytest.approx(oracle.vcomp, rel=0.05)
    assert fit.predict(frame)[0] == pytest.approx(oracle.fittedvalues, abs=1e-3)
    new = fit.predict(frame.head(1).with_columns(article=99))[1]
    assert new**2 == pytest.approx(oracle.scale + oracle.vcomp[0], rel=0.05)


def by_word_rows(data, corpus):
    """The rows of lme4-by-word.json, its baseline, and its groups without the words."""
    if corpus == "provo":
        rows = pl.read_csv(data / "provo/times.csv.gz", schema_overrides={"subj": pl.String})
        words = with_previous(pl.read_csv(data / "provo/words.csv").with_row_index("word"))
        rows = rows.filter(pl.col("fpt") > 0).join(words, ["article", "word_id"]).drop_nulls()
        return rows.rename({"fpt": "time", "surprisal_distilgpt2": "surprisal"}), BASELINE, GROUPS
    rows = read_rows(data / "bccwj-spr2/OW-unmasked.7z").rename({"start": "word"})
    bits = pl.read_csv(data / "reference/spr2-surprisal.csv").rename({"BCCWJ_start": "word"})
    rows = rows.join(bits, "word").with_columns(
        time="self_paced", length=pl.col("surface").str.len_chars()
    )
    return rows, ["sentence", "segmentN", "length", "dependents"], ["subj"]


@pytest.mark.parametrize("corpus", ["bccwj-spr2", "provo"])
def test_fits_with_an_intercept_for_each_word_and_their_errors_match_lme4(data, corpus):
    case = json.loads((data / "reference/lme4-by-word.json").read_text())[corpus]
    rows, baseline, groups = by_word_rows(data, corpus)
    rows = rows.with_columns(pl.col("time").log())
    assert len(rows) == case["rows"]
    models = {"by_reader": groups, "by_reader_and_word": [*groups, "word"]}
    for name in models.keys() & case.keys():
        fits = [fit_mixed(rows, "time", baseline + s, models[name]) for s in [[], ["surprisal"]]]
        assert [fit.loglik for fit in fits] == pytest.approx(case[name]["loglik"], abs=1e-4)
        slope = fits[1].coefficients["surprisal"], fits[1].standard_errors["surprisal"]
        assert slope == pytest.approx((case[name]["slope"], case[name]["slope_error"]), rel=1e-3)


def test_without_groups_it_is_least_squares_for_a_pandas_frame_too(frame):
    rows = pd.DataFrame(frame.to_dict(as_series=False))
    fit, oracle = (
        fit_mixed(rows, "y", ["an x"], []),
        OLS(rows["y"], rows[["an x"]].assign(c=1)).fit(),
    )
    assert fit.loglik == pytest.approx(oracle.llf)
    by_likelihood = oracle.bse[["c", "an x"]] * np.sqrt(898 / 900)
    assert list(fit.standard_errors.values()) == pytest.approx(list(by_likelihood))


def test_the_sparse_path_gives_the_dense_ones_fit(frame, monkeypatch):
    dense = fit_mixed(frame, "y", ["an x"], GROUPS)
    monkeypatch.setattr("rashisa.stats.likelihood.DENSE_UP_TO_CELLS", 0)
    assert fit_mixed(frame, "y", ["an x"], GROUPS).loglik == pytest.approx(dense.loglik, abs=1e-8)
