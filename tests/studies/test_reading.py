import json

import numpy as np
import polars as pl
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT
from tiny import save_japanese, save_tiny
from transformers import AutoModelForCausalLM, AutoTokenizer

from rashisa.lm.model import load
from rashisa.lm.vocabulary import Vocabulary
from rashisa.reading import head
from rashisa.reading.corpus import read_tables
from rashisa.reading.evaluation import Evaluator, head_errors
from rashisa.reading.predictors import complete, regression_rows
from rashisa.reading.regression import Regression
from rashisa.reading.runs import split_articles
from rashisa.reading.settings import Training
from rashisa.reading.surprisal import word_surprisal
from rashisa.reading.tables import paired_difference
from rashisa.reading.targets import Timed, moments, randomised, timed_article, token_times
from rashisa.reading.tuning import Run, cross_validate

SAMPLE = ROOT / "resources/samples/reading"


def corpus(words_file, times_file):
    words, times = read_tables(words_file, times_file)
    return words, regression_rows(complete(words, "ja"), times)


def test_on_provo_both_gpt2s_give_lme4s_delta_loglik(data, distilgpt2):
    words, times = corpus(data / "provo/words.csv", data / "provo/times.csv.gz")
    assert {"80", "sub02"} <= set(times["subj"])
    models = [distilgpt2, load("openai-community/gpt2", "float32")]
    surprisals = [word_surprisal(model, words, " ") for model in models]
    for measure, expected in [("fpt", [310.37, 296.38]), ("total", [717.08, 712.80])]:
        regression = Regression(times, measure)
        rows = [regression.summary(surprisal) for surprisal in surprisals]
        assert [row["delta_loglik"] for row in rows] == pytest.approx(expected, abs=0.006)
        assert rows[0]["n"] == 150_114 == len(times) - sum(regression.dropped.values())


@pytest.mark.parametrize(("slope", "spillover"), [(0, 0), (0.05, 0), (0, 0.05)])
def test_a_planted_effect_is_recovered_and_none_is_invented(slope, spillover):
    words, times = corpus(SAMPLE / "words.csv", SAMPLE / "times.csv")
    bits = np.random.default_rng(0).uniform(0, 20, len(words))
    surprisal = words.select(
        "article", "word_id", surprisal=bits, tokens_in_article=9, unknown_tokens_in_article=0
    )
    effect = surprisal.select(
        "article", "word_id", effect=slope * bits + spillover * np.roll(bits, 1)
    )
    times = times.join(effect, ["article", "word_id"]).with_columns(
        pl.col("fpt") * pl.col("effect").exp()
    )
    found = Evaluator(times, split_articles(words["article"], 3, 1, 0), "fpt").evaluate(surprisal)
    assert sum(found["by_article"]) == pytest.approx(found["delta_loglik"])
    if slope:
        assert Regression(times, "fpt").summary(surprisal)["surprisal_slope"] == pytest.approx(
            slope, abs=0.005
        )
        assert min(found["by_article"]) > 10
        assert found["unseen_rows_delta_loglik"] > 200
    elif spillover:
        assert found["spillover_delta_loglik"] > 100 + found["delta_loglik"]
    else:
        assert 0 <= found["delta_loglik"] < 3
        assert found["unseen_rows_delta_loglik"] < 3
    assert found["test_n"] < found["n"] / 2


def test_the_paired_interval_widens_with_articles_and_seeds_that_disagree():
    untuned = np.arange(20.0)
    assert set(paired_difference(np.array([untuned + 1] * 2), untuned, 0).values()) == {20}
    for tuned in ([untuned + 1 + 9 * (-1) ** untuned] * 2, [untuned + 3, untuned - 1]):
        row = paired_difference(np.array(tuned), untuned, 0)
        assert row["difference_low"] < 0 < row["difference"] == 20


def test_every_article_is_tested_once_and_has_one_role_a_fold():
    splits = split_articles(pl.Series(map(str, range(20))), 10, 2, seed=0)
    assert splits.filter(role="test")["article"].is_unique().all()
    assert splits.filter(fold=3)["article"].n_unique() == 20
    assert dict(splits.filter(fold=9)["role"].value_counts().rows()) == {
        "test": 2,
        "validation": 2,
        "training": 16,
    }


@pytest.fixture(scope="module", params=["rinna", "llm-jp-3.1"])
def vocabulary(request, data, tmp_path_factory):
    return Vocabulary(str(save_japanese(tmp_path_factory.mktemp("ja"), data, request.param)))


@given(
    timed=st.lists(
        st.tuples(st.text("彼は行かない𠮷ｶﾞAb…㍿", min_size=1, max_size=4), st.floats(0, 900)),
        min_size=1,
        max_size=6,
    ),
    separator=st.sampled_from(["", " "]),
)
def test_token_times_add_up_to_segment_times(vocabulary, timed, separator):
    segments, times = zip(*timed, strict=True)
    _, spans = vocabulary.encode_with_spans(separator.join(segments))
    assert np.nansum(token_times(segments, times, separator, spans)) == pytest.approx(sum(times))


def test_token_times_are_those_worked_out_by_hand():
    # An empty token, one over two segments, and two bytes of one character.
    spans = [(0, 0), (0, 1), (1, 3), (3, 4), (3, 4)]
    assert token_times(["彼は", "行く"], [100, 60], "", spans)[1:].tolist() == [50, 80, 15, 15]
    spaced = token_times(["ab", "c"], [10, 7], " ", [(0, 2), (2, 3), (3, 4)])
    assert np.array_equal(spaced, [10, np.nan, 7], equal_nan=True)


def test_the_head_at_a_token_learns_the_next_tokens_time_in_every_window(tiny_folder):
    vocabulary, letters = Vocabulary(str(tiny_folder)), list("abcdefghijklmnopqrst")
    article = timed_article(vocabulary, letters, [[2.0**n for n in range(20)]], "")
    batch = head.collate(head.examples_of([article], window=8))
    assert batch["labels"].tolist() == article.tokens[1:]
    assert batch["tokens"].flatten()[batch["places"]].tolist() == article.tokens[:-1]
    assert batch["targets"].tolist() == pytest.approx(range(20), abs=1e-4)


def test_random_times_keep_the_mean_and_variance_and_nothing_else():
    real = [Timed([0] * 5001, np.array([np.nan, *np.random.default_rng(1).gamma(9, size=5000)]))]
    (fake,) = randomised(real, real, np.random.default_rng(0))
    assert moments([fake]) == pytest.approx(moments(real), rel=0.03)
    assert abs(np.corrcoef(fake.targets[1:], real[0].targets[1:])[0, 1]) < 0.05
    assert np.isnan(fake.targets[0])


def test_the_multi_task_loss_is_the_papers_weighted_sum(tiny_folder):
    model = load(tiny_folder, "float32")
    head.add_head(model.network)
    article = timed_article(model.vocabulary, ["ab", "cde"], [[200, 600]], "")
    ids = torch.tensor([article.tokens])
    stock = model.network(input_ids=ids, labels=ids, output_hidden_states=True)
    predicted = model.network.reading_head(stock.hidden_states[-1][0, :-1])[:, 0]
    squared = (predicted - torch.tensor([100, 100, 200, 200, 200]).log2()).square().mean()
    batch = head.collate(head.examples_of([article], None))
    for weight in (0, 0.3, 1):
        expected = weight * stock.loss + (1 - weight) * squared
        assert head.summed_loss(weight, model.network, batch).item() / 5 == pytest.approx(
            expected.item(), abs=1e-4
        )


@pytest.mark.parametrize("random_times", [False, True])
def test_real_times_teach_the_head_random_ones_do_not_and_the_folder_is_ordinary(
    tmp_path, random_times
):
    folder = save_tiny(tmp_path / "base", "gpt2")
    pin = {"source": str(folder), "is_folder": True, "dtype": "auto", "trust_remote_code": False}
    (tmp_path / "pin.json").write_text(json.dumps(pin))
    random = np.random.default_rng(0)
    # What follows an a is read slowly.
    rows = []
    for article in range(12):
        letters = random.choice(list("ab"), 40)
        rows += [
            (str(article), n, letters[n], [16.0 if letters[n - 1] == "a" else 1.0])
            for n in range(40)
        ]
    words = pl.DataFrame(rows, ["article", "word_id", "surface", "times"], orient="row")
    training = Training(epochs=12, batch_articles=2, learning_rate=0.01)
    run = Run(
        tmp_path / "pin.json",
        words,
        split_articles(words["article"], 2, 1, 0),
        "",
        0.5,
        random_times,
        training,
        0,
    )
    (tmp_path / "work").mkdir()
    surprisal, folds = cross_validate(run, tmp_path / "work", tmp_path / "tuned")
    assert not list((tmp_path / "work/checkpoints").iterdir())
    errors = head_errors(folds)
    assert (errors["head_mse"] < 0.3 * errors["mean_mse"]) != random_times
    assert (len(surprisal), len(folds[0]["curve"])) == (480, 12)

    network, info = AutoModelForCausalLM.from_pretrained(
        tmp_path / "tuned", output_loading_info=True
    )
    assert not any(info.values())
    tested = run.words_of(0, "test").head(40)
    ids = torch.tensor(
        [[0, *AutoTokenizer.from_pretrained(tmp_path / "tuned").encode("".join(tested["surface"]))]]
    )
    bits = network(input_ids=ids, labels=ids).loss.item() * 40 / np.log(2)
    assert surprisal.filter(article=tested["article"][0])["surprisal"].sum() == pytest.approx(
        bits, abs=1e-3
    )
