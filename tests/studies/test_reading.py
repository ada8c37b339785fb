import numpy as np
import polars as pl
import pytest
from support import ROOT

from rashisa.jobs.errors import InputError
from rashisa.reading.corpus import read_times, read_words
from rashisa.reading.regression import delta_loglik
from rashisa.reading.surprisal import word_surprisal

SAMPLE = ROOT / "resources/samples/reading"


def test_distilgpt2_on_provo_gives_lme4s_delta_loglik(data, distilgpt2):
    words = read_words(data / "provo/words.csv")
    times = read_times(data / "provo/times.csv.gz", words)
    surprisal = word_surprisal(distilgpt2, words, " ")
    assert {"80", "sub02"} <= set(times["subj"])
    for measure, expected in [("fpt", 310.37), ("total", 717.08)]:
        row = delta_loglik(times, surprisal, measure)
        assert (row["n"], round(row["delta_loglik"], 2)) == (150_114, expected)
        assert row["n"] + row["dropped_unfixated"] + row["dropped_first_words"] == len(times)


@pytest.mark.parametrize("slope", [0, 0.05])
def test_a_planted_effect_is_recovered_and_none_is_invented(slope):
    words = read_words(SAMPLE / "words.csv")
    bits = np.random.default_rng(0).uniform(0, 20, len(words))
    surprisal = words.select("article", "word_id", surprisal=bits, unknown_tokens_in_article=0)
    times = read_times(SAMPLE / "times.csv", words).join(surprisal, ["article", "word_id"])
    times = times.with_columns(pl.col("fpt") * (slope * pl.col("surprisal")).exp()).drop(
        "surprisal"
    )
    row = delta_loglik(times, surprisal, "fpt")
    assert row["surprisal_slope"] == pytest.approx(slope, abs=0.005)
    assert row["delta_loglik"] > 100 if slope else 0 <= row["delta_loglik"] < 3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda words: words.with_columns(surface=pl.lit("_")), "masked"),
        (lambda words: words.filter(pl.col("word_id") != 3), "row 4, .*skips a number"),
        (lambda words: words.filter(pl.col("article") != 6), "times.csv, row .*no such article"),
    ],
)
def test_a_broken_corpus_is_refused(tmp_path, change, message):
    change(pl.read_csv(SAMPLE / "words.csv")).write_csv(tmp_path / "words.csv")
    with pytest.raises(InputError, match=message):
        read_times(SAMPLE / "times.csv", read_words(tmp_path / "words.csv"))
