"""Gathering measures, comparing models, and what the command's words stand for."""

import numpy as np
import pytest
from scipy.stats import ttest_rel
from support import ROOT

from rashisa.app.layers import merged, read_config
from rashisa.app.score import entries
from rashisa.app.series import step_in
from rashisa.app.settings import check
from rashisa.jobs.errors import InputError
from rashisa.scorecard.rows import STUDIES
from rashisa.scorecard.tables import Entry, differences, gathered
from rashisa.stats.intervals import mean
from rashisa.stats.measures import Measure, bootstrapped, deviations_of_mean, measure_table

BLANKS = dict.fromkeys(STUDIES, "It cannot.")


def by_bootstrap(values):
    return bootstrapped("both_right", mean, [values], seed=0)


def by_jackknife(values):
    deviations = deviations_of_mean(values)
    return Measure("both_right", values.mean(), units=len(values), deviations=deviations)


def compared(measures, steps=None):
    listed = [Entry(n, n[0], (steps or {}).get(n), BLANKS) for n in measures]
    tables = {
        ("negation", name): measure_table([each], "people") for name, each in measures.items()
    }
    return differences(gathered(listed, tables))


@pytest.mark.parametrize(("measure", "within"), [(by_jackknife, 1e-9), (by_bootstrap, 0.001)])
def test_the_interval_of_a_difference_is_that_of_a_paired_t_test(measure, within):
    random = np.random.default_rng(0)
    first = random.random(200)
    second = first - 0.02 + random.normal(0, 0.05, 200)
    (row,) = compared({"a": measure(first), "b": measure(second)}).to_dicts()
    expected = ttest_rel(first, second).confidence_interval()
    assert (row["difference_low"], row["difference_high"]) == pytest.approx(expected, abs=within)
    assert row["difference_low"] > 0


def test_a_series_is_compared_at_its_last_step_and_with_its_first():
    random = np.random.default_rng(0)
    measures = {name: by_jackknife(random.random(9)) for name in ["a1", "a2", "a3", "b"]}
    table = compared(measures, {"a1": 10, "a2": 20, "a3": 30})
    assert table["model", "step", "minus", "minus_step"].rows() == [
        ("a", 30, "b", None),
        ("a", 30, "a", 10),
    ]


def test_a_measure_that_cannot_apply_is_blank_with_its_reason():
    rows = gathered([Entry("a", "a", None, BLANKS)], {})
    assert len(rows) == 6
    assert set(rows["value", "note"].rows()) == {(None, "It cannot.")}


@pytest.mark.parametrize(
    ("name", "step"),
    [
        *[
            ("run-2/checkpoint-500", 500),
            ("stage1-step2000-tokens5B", 2000),
            ("iter_0001000", 1000),
        ],
        *[("300", 300), ("main", None), ("v1.2", None)],
    ],
)
def test_a_name_shows_its_training_step(name, step):
    assert step_in(name) == step


def test_every_way_to_list_checkpoints_gives_one_entry(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = ["run/checkpoint-100", "run/checkpoint-20"]
    for folder in folders:
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "config.json").touch()
    expected = {"run": {"checkpoints": {20: folders[1], 100: folders[0]}}}
    for words in [["run"], ["run/"], folders, [",".join(folders)]]:
        assert entries(words, {}) == expected
    assert entries(folders[:1], {}) == {folders[0]: {"source": folders[0]}}
    known = {"big": {"source": "lab/big", "gpus": 2}}
    assert entries(["lab/big@step2,step1", "lab/big@v2"], known) == {
        "lab/big": known["big"] | {"revision": None, "revisions": {1: "step1", 2: "step2"}},
        "lab/big@v2": known["big"] | {"revision": "v2"},
    }
    with pytest.raises(InputError, match="'main' does not show a training step"):
        entries(["lab/big@main,step1"], known)


def settings(**changes):
    return check(merged([read_config(ROOT / "config/config.yaml"), changes]))


def test_each_revision_of_a_series_becomes_a_model_and_only_the_scorecard_takes_a_series():
    models = {"m": {"source": "lab/m", "revisions": ["step10", "step2"], "dtype": "float32"}}
    found = settings(models=models, scorecard={"models": ["m"]}).models
    assert [(found[n].revision, found[n].dtype) for n in ["m+2", "m+10"]] == [
        ("step2", "float32"),
        ("step10", "float32"),
    ]
    with pytest.raises(InputError, match="'m' is not a usable entry"):
        settings(models=models, misuse={"models": ["m"]})


def test_open_large_scores_the_papers_sixteen_models():
    scored = read_config(ROOT / "config/open-large.yaml")["scorecard"]["models"]
    assert scored == settings().misuse.models
    assert len(scored) == 16
