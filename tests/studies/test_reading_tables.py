"""Reading corpora as long tables, through `rashisa.fit_reading_times`."""

import gzip
import json
import math

import numpy as np
import pandas as pd
import polars as pl
import pytest
from files.brought import SAMPLES

import rashisa
from rashisa.jobs.errors import InputError
from rashisa.reading.corpus import read_long
from rashisa.reading.preparation import prepare
from rashisa.reading.settings import Contents
from rashisa.reading.spr2 import read_spr2
from rashisa.reading.untuned import word_list
from rashisa.reading.word_times import for_a_head

WORD = ["article", "word_id"]
WORDS = pl.read_csv(SAMPLES / "reading/words.csv").select(*WORD, "surface")
LONG = pl.read_csv(SAMPLES / "reading/times.csv").join(WORDS, WORD, maintain_order="left")
FPT = pl.col("fpt")


@pytest.fixture(scope="module")
def tiny(tiny_folder):
    return rashisa.load(tiny_folder, "float32")


def prepared(tmp_path, rows, **settings):
    rows.write_csv(tmp_path / "t.csv")
    contents = Contents(**{"measures": ["fpt", "total"]} | settings)
    return prepare("t.csv", read_long(tmp_path / "t.csv", contents), contents, True)


def test_skips_give_one_result_whether_they_are_zeros_missing_or_left_out(tmp_path):
    rows = LONG.with_columns(pl.when(pl.col("word_id") != 5).then(FPT).otherwise(0))
    some_out = rows.filter((FPT > 0) | (pl.col("subj") == "simulated-1"))
    found = []
    for written in [rows, rows.with_columns(FPT.replace(0, None)), some_out]:
        read = prepared(tmp_path, written, measures=["fpt"])
        regression = read.regression("fpt")
        targets = for_a_head(read.words.select(WORD), read.rows, "fpt", True, skips=True)
        found.append((regression.dropped, regression.rows.rows(), targets.rows()))
    assert found[0] == found[1] == found[2]
    assert targets.filter(word_id=5)["times"].explode().null_count() == 6
    with_zeros = rows.filter(article=1, word_id=1)["fpt"]
    assert targets["times"][0][0] == with_zeros.mean()
    self_paced = for_a_head(read.words.select(WORD), read.rows, "fpt", True, skips=False)
    assert self_paced["times"][0][0] == with_zeros.filter(with_zeros > 0).mean() > with_zeros.mean()


def at_row(number, value):
    return pl.when(pl.int_range(pl.len()) == number - 2).then(value)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            LONG.with_columns(total=at_row(9, 999999).otherwise("total")),
            "row 9: total is above longest_ms",
        ),
        (LONG.with_columns(fpt=at_row(9, -1).otherwise(FPT)), "row 9: fpt is negative"),
        (LONG.with_columns(total=at_row(2, 1).otherwise("total")), "row 2: total is below fpt"),
        (LONG.with_columns(pl.col("fpt", "total") / 1000), "median of fpt is 0.2.*set unit to s"),
        (LONG.filter(pl.col("word_id") > 4), "first word is missing"),
        (LONG.filter(pl.col("word_id") != 4), "number skips one"),
        (LONG.with_columns(fpt=0), "every fpt is 0 or missing"),
        (LONG.with_columns(fpt=200, total=200), "fpt is the same for every word"),
        (LONG.filter(subj="simulated-1").head(3), "2 words can be used for fpt"),
        (LONG.with_columns(fpt=FPT.mean().over(WORD), total=999), "same for every reader"),
        (LONG.drop("subj"), "several rows. If a column tells them apart, name it as subj"),
        (LONG.with_columns(surface=at_row(3, pl.lit("x")).otherwise("surface")), "row 3: surface"),
    ],
)
def test_the_impossible_is_refused_with_its_true_cause(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        prepared(tmp_path, rows)


def test_seconds_and_running_numbers_give_the_same_rows(tmp_path):
    clean = prepared(tmp_path, LONG).rows
    in_seconds = LONG.with_columns(pl.col("fpt", "total") / 1000)
    assert prepared(tmp_path, in_seconds, unit="s").rows.equals(clean)
    running = LONG.with_columns(word_id=pl.struct(WORD).rank("dense"))
    assert prepared(tmp_path, running).rows.drop("word_id").equals(clean.drop("word_id"))


def test_frames_of_each_kind_and_other_names_give_one_fit(tiny):
    fit = rashisa.fit_reading_times(tiny, LONG, "fpt")
    assert fit.words["surprisal"][:5].to_list() == pytest.approx(
        rashisa.surprisal(tiny, WORDS.filter(article=1)["surface"].to_list())[:5], abs=1e-3
    )
    theirs = LONG.drop("total").rename({"subj": "participant", "fpt": "go_past"})
    for times in [theirs.to_dicts(), pd.DataFrame(theirs.to_dict(as_series=False))]:
        other = rashisa.fit_reading_times(tiny, times, "go_past", columns={"subj": "participant"})
        assert other.summary == fit.summary | {"measure": "go_past"}
    with pytest.raises(InputError, match=r"^times \(its header is row 1\) has no column rt"):
        rashisa.fit_reading_times(tiny, LONG, "rt")


def test_one_text_and_means_leave_their_groups_out_and_say_so(tiny):
    one_text = LONG.with_columns(word_id=pl.struct(WORD).rank("dense")).drop("article")
    assert (
        rashisa.fit_reading_times(tiny, one_text, "fpt")
        .summary["note"]
        .startswith("No intercept for article, which has too few levels.")
    )
    means = one_text.group_by("word_id", "surface").agg(FPT.mean())
    fit = rashisa.fit_reading_times(tiny, means, "fpt")
    assert "for subj" in fit.summary["note"]
    assert "the share is of the residual variance" in fit.summary["note"]
    assert fit.by_word_delta_loglik == pytest.approx(fit.delta_loglik)


def test_isolated_sentences_are_scored_alone_with_or_without_their_texts(tiny):
    by_text = rashisa.fit_reading_times(tiny, LONG, "fpt").words["surprisal"]
    in_one_text = LONG.with_columns(sentence="article", article=pl.lit("A"))
    for rows in [in_one_text, in_one_text.drop("article")]:
        alone = rashisa.fit_reading_times(tiny, rows, "fpt", context="sentence").words["surprisal"]
        assert alone.to_list() == pytest.approx(by_text.to_list(), abs=1e-3)
    running = rashisa.fit_reading_times(tiny, in_one_text, "fpt").words["surprisal"]
    assert (running - by_text).abs().max() > 0.01
    with pytest.raises(InputError, match="only if columns names sentence"):
        rashisa.fit_reading_times(tiny, LONG, "fpt", context="sentence")


def test_a_covariate_or_a_factor_takes_the_effect_that_is_its_own(tmp_path):
    is_odd = pl.col("word_id") % 2
    rows = LONG.with_columns(
        FPT * (1 + is_odd), odd=at_row(20, None).otherwise(is_odd), kind=is_odd.cast(str) + "型"
    )
    bits = WORDS.select(pl.col("article").cast(str), "word_id", tokens=1, unknown_tokens=0)
    bits = bits.with_columns(surprisal=is_odd + np.random.default_rng(0).normal(0, 0.1, len(bits)))
    fits = [
        rashisa.fit_reading_times(bits, prepared(tmp_path, rows, measures=["fpt"], **own), "fpt")
        for own in [{}, {"covariates": ["odd"]}, {"factors": ["kind"]}]
    ]
    assert fits[0].delta_loglik > 100 > 4 > max(fit.delta_loglik for fit in fits[1:])
    assert [fit.summary["dropped_missing_predictor"] for fit in fits] == [0, 1, 0]
    with pytest.raises(InputError, match="Surprisal is the same for every word"):
        rashisa.fit_reading_times(bits.with_columns(surprisal=3.0), prepared(tmp_path, LONG), "fpt")


def test_the_list_of_words_leaves_licensed_text_out(tiny):
    words = rashisa.fit_reading_times(tiny, LONG, "fpt").words
    listed = word_list(words.drop("surprisal", "tokens"), {"m": words}, is_licensed=True)
    assert listed["surface"].null_count() == len(listed) == listed["surprisal_m"].count()


def test_bccwj_spr2_gives_little_evidence_across_its_words(data):
    contents = Contents(measures=["self_paced"], covariates=["dependents"])
    read = prepare("", read_spr2(data / "bccwj-spr2/OW-unmasked.7z"), contents, False)
    assert (len(read.words), read.words["sentence"].max(), len(read.rows)) == (462, 36, 136_796)
    bits = pl.read_csv(data / "reference/spr2-surprisal.csv").sort("BCCWJ_start")["surprisal"]
    surprisal = read.words.select(*WORD, surprisal=bits, tokens=1, unknown_tokens=0)
    fit = rashisa.fit_reading_times(surprisal, read, "self_paced")
    assert (fit.summary["unit"], fit.summary["units"]) == ("sentences", 36)
    assert fit.delta_loglik > 20 * fit.by_word_delta_loglik > 0


@pytest.fixture(scope="module")
def gpt2():
    return rashisa.load("openai-community/gpt2", "float32")


def test_a_natural_story_gets_gpt2s_published_surprisals(data, gpt2):
    rows = pl.read_csv(data / "natural-stories/averaged_rt.csv.gz").filter(article=2)
    settings = {"separator": " ", "language": "en", "context": "sentence", "before_text": " "}
    settings["columns"] = {"word_id": "zone", "surface": "word", "sentence": "sent_id"}
    words = rashisa.fit_reading_times(gpt2, rows, "time", **settings).words
    with gzip.open(data / "natural-stories/gpt2-surprisal.json.gz") as file:
        published = [nats for sentence in json.load(file)["2"] for nats in sentence]
    assert (words["surprisal"] * math.log(2)).to_list() == pytest.approx(published, abs=2e-3)


def test_the_word_boundary_correction_equals_minicons(gpt2):
    from minicons.scorer import IncrementalLMScorer

    words = ["The", "unflappable", "cat", "sat", "on", "the", "mat,", "didn't", "it?", "Yes."]
    oracle = IncrementalLMScorer(gpt2.network, tokenizer="openai-community/gpt2")
    options = {"surprisal": True, "base_two": True, "bos_token": True, "bow_correction": True}
    expected = [0.0]
    for token, bits in oracle.token_score([" ".join(words)], decode=False, **options)[0][1:]:
        expected += [0.0] * token.startswith("Ġ")
        expected[-1] += bits
    corrected = rashisa.surprisal(gpt2, words, " ", word_boundary_correction=True)
    assert corrected == pytest.approx(expected, abs=1e-3)
    assert corrected != pytest.approx(rashisa.surprisal(gpt2, words, " "), abs=0.1)
