"""The controls of the scorecard's measure of reading times, on BCCWJ-SPR2."""

import re

import numpy as np
import polars as pl
import pytest
from scipy.stats import ttest_1samp
from tiny import save_tiny

from rashisa.lm.model import load
from rashisa.reading.corpus import WORD
from rashisa.reading.formats import texts_of
from rashisa.reading.preparation import prepare
from rashisa.reading.scorecard import variance_explained
from rashisa.reading.settings import Contents, Context
from rashisa.reading.spr2 import read_spr2
from rashisa.reading.surprisal import word_surprisal

TIME = "self_paced"


@pytest.fixture(scope="module")
def halves(data):
    """A few readers to be predicted, and all the others."""
    words, times = read_spr2(data / "bccwj-spr2/OW-unmasked.7z")
    contents = Contents(measures=[TIME], covariates=["dependents"])
    parts = times.with_columns(is_few=pl.col("subj").rank("dense") % 8 == 0)
    return [
        prepare("", (words, parts.filter(is_few=is_few).drop("is_few")), contents, False)
        for is_few in (True, False)
    ]


def test_other_readers_times_reach_peoples_level(halves):
    few, others = halves
    stand_in = others.words.select(
        *WORD, surprisal=pl.col(TIME).fill_null(0), tokens=1, unknown_tokens=0
    )
    found = variance_explained(stand_in, few, TIME)
    assert 0.5 < found.low < found.human <= found.high


def test_a_constant_answer_is_named(halves):
    few = halves[0]
    found = variance_explained(
        few.words.select(*WORD, surprisal=3.0, tokens=1, unknown_tokens=0), few, TIME
    )
    assert found.value is None
    assert "the same for every word" in found.note


def test_random_weights_explain_nothing(halves, tmp_path):
    few, values = halves[0], []
    texts = texts_of("", few.words, Context(context="sentence"))
    for seed in range(10):
        model = load(save_tiny(tmp_path / str(seed), "llama", seed=seed))
        values.append(variance_explained(word_surprisal(model, texts, ""), few, TIME))
    # One seed's surprisal can follow the mix of kana and kanji, with either sign.
    assert ttest_1samp([found.value for found in values], 0, alternative="greater").pvalue > 0.05


def test_a_model_that_only_counts_kanji_is_shown_to_explain_nothing_beyond_them(halves):
    few = halves[0]
    noise = np.random.default_rng(0).normal(0, 0.3, len(few.words))
    kanji = pl.col("surface").str.count_matches(r"\p{Han}") + noise
    found = variance_explained(
        few.words.select(*WORD, surprisal=kanji, tokens=1, unknown_tokens=0), few, TIME
    )
    low, high = map(float, re.search(r"full stops: \S+ \[(.*), (.*)\]", found.note).groups())
    assert low <= 0 <= high < found.low
