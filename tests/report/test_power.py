"""A short run of benchmarks/power.py, whose results are all simulated."""

from dataclasses import replace
from importlib import import_module

import pytest
from support import ROOT

from rashisa.report.claims import Part

# A draw of the misuse study has a quarter of a million rows.
SIMULATIONS = {"misuse": 30, "style": 150, "survey": 100, "reading": 150, "negation": 150}


@pytest.fixture
def power(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return import_module("power")


@pytest.mark.parametrize(("study", "simulations"), SIMULATIONS.items())
def test_a_claim_on_its_bound_is_seldom_supported(power, study, simulations):
    found = power.false_support(study, simulations, seed=0, scale=max(power.SEED_SCALES))
    assert len(found) == 3
    assert max(found.values()) <= power.most_allowed(study, simulations)


def test_the_simulation_catches_an_interval_that_ignores_seeds(power, monkeypatch):
    interval = Part.interval

    def without_seeds(part, error_rate):
        mean = sum(part.estimates) / len(part.estimates)
        return interval(replace(part, estimates=[mean]), error_rate)

    monkeypatch.setattr(Part, "interval", without_seeds)
    found = power.false_support("survey", 40, seed=0, scale=max(power.SEED_SCALES))
    assert min(found.values()) > power.most_allowed("survey", 40)


def test_the_papers_large_effects_are_found_and_its_small_one_is_not(power):
    found = power.power("style", 40, seed=0)
    assert found["models_are_told_apart"] > 35
    assert found["syntax_over_attention"] < 5


@pytest.mark.parametrize("share", [0, 0.15])
def test_the_reading_studys_intervals_cover_a_planted_effect_and_its_absence(power, share):
    simulation = import_module("interval_coverage")
    found = simulation.coverage(simulation.Design(12, 2, 8), share, simulations=40, seed=0)
    assert min(found.values()) >= 34 / 40
