import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from statsmodels.regression.mixed_linear_model import MixedLM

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
