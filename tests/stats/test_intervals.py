import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from rashisa.stats.correlation import pearson, spearman
from rashisa.stats.intervals import bootstrap, mean
from rashisa.stats.shares import wilson


def test_correlations_equal_scipys_with_ties():
    first, second = np.random.default_rng(0).integers(5, size=(2, 40)).astype(float)
    assert pearson(first, second) == pytest.approx(stats.pearsonr(first, second).statistic)
    assert spearman(first, second) == pytest.approx(stats.spearmanr(first, second).statistic)


def test_the_interval_of_a_mean_is_that_of_theory():
    values = np.random.default_rng(0).normal(size=2500)
    columns = bootstrap("m", mean, [values], seed=0)
    assert columns["m_high"] - columns["m_low"] == pytest.approx(2 * 1.96 / 50, rel=0.07)
    assert columns["m"] == pytest.approx(values.mean())


def test_an_undefined_statistic_is_left_empty():
    assert set(bootstrap("r", pearson, [np.full(5, 0.1), np.arange(5.0)], 0).values()) == {None}


@pytest.mark.parametrize("total", [1, 7, 13, 240])
def test_the_interval_of_a_share_of_0_or_1_ends_exactly_there(total):
    assert (wilson(0, total)[0], wilson(total, total)[1]) == (0, 1)


def test_a_bootstrap_interval_holds_its_estimate_however_skewed_the_statistic():
    def distinct(values):
        return np.asarray((np.diff(np.sort(values)) > 0).sum(-1))

    found = bootstrap("n", distinct, [np.arange(50)], 0)
    assert found["n_low"] < found["n"] == found["n_high"] == 49


@pytest.mark.parametrize(("hits", "total", "error_rate"), [(3, 10, 0.05), (19.6, 20.5, 0.003)])
def test_wilsons_interval_is_statsmodels(hits, total, error_rate):
    expected = proportion_confint(hits, total, error_rate, method="wilson")
    assert wilson(hits, total, error_rate) == pytest.approx(expected)
