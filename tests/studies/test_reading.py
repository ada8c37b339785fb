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
from rashisa.reading.evaluation import Evaluator, head_errors, perplexity
from rashisa.reading.fitting import fit_reading_times
from rashisa.reading.formats import texts_of
from rashisa.reading.preparation import Prepared, prepare
from rashisa.reading.runs import split_articles
from rashisa.reading.settings import Contents, Context, Direct, Training
from rashisa.reading.surprisal import word_surprisal
from rashisa.reading.tables import paired_difference
from rashisa.reading.targets import Timed, moments, randomised, timed_article, token_times
from rashisa.reading.tuning import Run, cross_validate

SAMPLE = ROOT / "resources/samples/reading"


def corpus(words_file, times_file):
    contents = Contents(measures=["fpt", "total"])
    return prepare("", read_tables(words_file, times_file, contents), contents, True)


def test_on_provo_both_gpt2s_give_lme4s_delta_loglik(data, distilgpt2):
    provo = corpus(data / "provo/words.csv", data / "provo/times.csv.gz")
    assert provo.rows["subj"].n_unique() == 84
    fit = fit_reading_times(distilgpt2, provo, "fpt", separator=" ")
    assert fit.by_word_delta_loglik == pytest.approx(78592.273781 - 78536.151041, abs=0.006)
    assert (
        fit.summary["n"]
        == 150_114
        == len(provo.rows) - sum(provo.regression("fpt").dropped.values())
    )
    # The reference holds gpt2's surprisal, and test_reading_tables.py scores with gpt2 itself.
    reference = pl.read_csv(data / "provo/words.csv", schema_overrides={"article": pl.String})
    ours = fit.words.select("article", "word_id", "surprisal", "tokens", unknown_tokens=0)
    gpt2 = reference.select(
        "article", "word_id", surprisal="surprisal_gpt2", tokens=1, unknown_tokens=0
    )
    found = [
        fit_reading_times(s, provo, m).delta_loglik for m, s in [("total", ours), ("fpt", gpt2)]
    ]
    assert [fit.delta_loglik, *found] == pytest.approx([310.37, 717.08, 296.38], abs=0.006)


@pytest.mark.parametrize(("slope", "spillover"), [(0, 0), (0.05, 0), (0, 0.05)])
def test_a_planted_effect_is_recovered_and_none_is_invented(slope, spillover):
    read = corpus(SAMPLE / "words.csv", SAMPLE / "times.csv")
    words, times = read.words, read.rows
    bits = np.random.default_rng(0).uniform(0, 20, len(words))
    surprisal = words.select("article", "word_id", surprisal=bits, tokens=1.0, unknown_tokens=0)
    effect = surprisal.select(
        "article", "word_id", effect=slope * bits + spillover * np.roll(bits, 1)
    )
    times = times.join(effect, ["article", "word_id"]).with_columns(
        pl.col("fpt") * pl.col("effect").exp()
    )
    found = Evaluator(times, split_articles(words["article"], 3, 1, 0), "fpt").evaluate(surprisal)
    assert sum(found["by_article"]) == pytest.approx(found["delta_loglik"])
    if slope:
        assert json.loads(found["evidence"])["estimates"]["surprisal_slope"] == pytest.approx(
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


def pinned(tmp_path):
    folder = save_tiny(tmp_path / "base", "gpt2")
    pin = {"source": str(folder), "is_folder": True, "dtype": "auto", "trust_remote_code": False}
    (tmp_path / "pin.json").write_text(json.dumps(pin))
    (tmp_path / "work").mkdir()
    return tmp_path / "pin.json"


def slow_after_a():
    """Twelve articles of letters, in which what follows an a is read slowly."""
    random = np.random.default_rng(0)
    rows = []
    for article in range(12):
        letters = random.choice(list("ab"), 40)
        rows += [
            (str(article), n, letters[n], [16.0 if letters[n - 1] == "a" else 1.0])
            for n in range(40)
        ]
    words = pl.DataFrame(rows, ["article", "word_id", "surface", "times"], orient="row")
    return texts_of("", words, Context()).with_columns(words["times"])


def run_of(tmp_path, words, condition, training):
    splits = split_articles(words["article"], 2, 1, 0)
    return Run(pinned(tmp_path), words, splits, "", False, condition, 0.5, training, 0)


@pytest.mark.parametrize("condition", ["warm_head", "warm_head_shuffled"])
def test_a_warm_head_knows_the_times_before_the_model_moves(tmp_path, condition):
    training = Training(epochs=1, batch_articles=8, learning_rate=1e-9)
    run = run_of(tmp_path, slow_after_a(), condition, training)
    errors = head_errors(cross_validate(run, tmp_path / "work", tmp_path / "tuned")[1])
    expected = 0 if condition == "warm_head" else 1
    assert errors["head_mse"] / errors["mean_mse"] == pytest.approx(expected, abs=0.25)


@pytest.mark.parametrize("condition", ["direct", "direct_shuffled"])
def test_direct_tuning_makes_surprisal_follow_real_times_and_not_shuffled_ones(tmp_path, condition):
    words = slow_after_a().with_columns(
        log_time=pl.col("times").list.first().log(), readers=9, baseline=pl.concat_list("word_id")
    )
    rates = {"learning_rates": [1e-9, 0.003], "kl_weights": [0.1]}
    settings = Direct(epochs=6, batch_articles=2, most_perplexity_rise=0.5, **rates)
    run = run_of(tmp_path, words, condition, settings)
    surprisal, folds = cross_validate(run, tmp_path / "work", tmp_path / "tuned")
    both = surprisal.join(words, ["article", "word_id"])
    assert (both.select(pl.corr("surprisal", "log_time")).item() > 0.6) == (condition == "direct")
    if condition == "direct":
        assert [fold["learning_rate"] for fold in folds] == [0.003] * 2
        untuned = word_surprisal(load(tmp_path / "base", "float32"), words, "")
        assert perplexity(surprisal) < 1.6 * perplexity(untuned)
    assert load(tmp_path / "tuned").window


@pytest.mark.parametrize("random_times", [False, True])
def test_real_times_teach_the_head_random_ones_do_not_and_the_folder_is_ordinary(
    tmp_path, random_times
):
    training = Training(epochs=12, batch_articles=2, learning_rate=0.01)
    run = run_of(tmp_path, slow_after_a(), "multi_task" + "_random" * random_times, training)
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


def test_a_surprisal_that_only_counts_tokens_explains_nothing_and_a_reversed_one_less():
    read, random = corpus(SAMPLE / "words.csv", SAMPLE / "times.csv"), np.random.default_rng(0)
    tokens, own = random.integers(1, 6, len(read.words)), random.normal(size=len(read.words))
    effect = pl.Series(np.exp(0.1 * tokens + 0.1 * own)).gather(read.rows["word"])
    read = Prepared(read.words, read.rows.with_columns(pl.col("fpt") * effect))

    def fit(bits):
        words = read.words.select("article", "word_id", surprisal=bits, tokens=tokens)
        return fit_reading_times(words.with_columns(unknown_tokens=0), read, "fpt").summary

    counting = [fit(9 * tokens + random.normal(size=len(tokens))) for _ in range(10)]
    assert all(row["by_word_delta_loglik_low"] > 5 for row in counting)
    assert sum(row["word_variance_explained_low"] > 0 for row in counting) <= 2
    assert fit(own)["word_variance_explained_low"] > 0.3
    assert fit(-own)["word_variance_explained_high"] < -0.3
