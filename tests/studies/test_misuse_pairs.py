"""A user's own pairs, and the scorecard's measure of misuse."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import torch
from support import ROOT
from tiny import save_bert, save_tiny

import rashisa
from rashisa.files.settings import Parsing
from rashisa.jobs.errors import InputError
from rashisa.misuse.items import read_items
from rashisa.misuse.pair_sets import TEXTS, distinct_texts, pair_table, read_pairs
from rashisa.misuse.scorecard import correlation

PAIRS = [
    ("The cats", " sleep", " sleeps", " here."),
    ("", "She runs.", "She run unquestionably.", ""),
]


def test_q_is_that_of_the_whole_strings_with_and_without_their_lengths(distilgpt2):
    def logprobs(context, ending):
        start, tokens = distilgpt2.vocabulary.encode([(context, ["", ending])])[0]
        logits = distilgpt2.network(torch.tensor([tokens])).logits[0, :-1].log_softmax(-1)
        return logits[range(len(tokens) - 1), tokens[1:]][len(start) - 1 :].detach()

    found = rashisa.measure_preference(distilgpt2, PAIRS)
    for row, (context, *forms, after) in zip(found.to_dicts(), PAIRS, strict=True):
        good, bad = (logprobs(context, form + after) for form in forms)
        assert row["q"] == pytest.approx((good.sum() - bad.sum()).sigmoid().item(), abs=1e-4)
        assert row["q_per_token"] == pytest.approx(
            (good.mean() - bad.mean()).sigmoid().item(), abs=1e-4
        )
    frame = pd.DataFrame(PAIRS, columns=TEXTS).assign(kind=["a", "b"])
    for given in [frame, frame.to_dict("records"), frame.to_dict("list"), pl.from_pandas(frame)]:
        same = rashisa.measure_preference(distilgpt2, given).to_pandas()
        assert (list(same["q"]), list(same["kind"])) == (found["q"].to_list(), ["a", "b"])


def test_a_masked_models_folder_is_recognised(tmp_path):
    pairs = {"correct": ["雨が降る。"], "misuse": ["雨が来る。"]}
    assert 0 < rashisa.measure_preference(save_bert(tmp_path, slow=False), pairs)["q"][0] < 1


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [
        ([], "no rows"),
        (["危機", "一髪", "一発"], "a list of rows"),
        ({"correct": ["a"]}, "no column misuse"),
        ([("", "a", "b"), ("", "a", None)], "row 2: no misuse"),
        ([("", "a", "b"), ("", "パン", "ハ\u309aン")], "row 2: the two forms are the same"),
    ],
)
def test_bad_pairs_are_refused_before_a_model_is_loaded(pairs, cause):
    with pytest.raises(InputError, match=cause):
        rashisa.measure_preference("no/model", pairs)


def test_a_table_of_sentence_pairs_is_reported_by_its_phenomenon(tmp_path):
    rows = [
        {"good": f"良{n}", "bad": f"悪{n}", "kind": "ab"[n % 2] if n else None} for n in range(41)
    ]
    pl.DataFrame(rows).write_ndjson(file := tmp_path / "pairs.jsonl")
    pairs = read_pairs(file, Parsing(columns={"correct": "good", "misuse": "bad", "group": "kind"}))
    scored = pairs.with_columns(
        **{name: pl.lit(name) for name in ["pair_set", "model", "origin"]},
        q=pl.when(group="a").then(0.9).otherwise(0.2),
        q_per_token=0.6,
        nested=pl.col("correct") == "良2",
    )
    table = pair_table(scored, seed=0)
    summed = table.filter(normalisation="none")
    assert summed["group", "n", "dropped_nested", "accuracy"].rows() == [
        ("(all)", 40, 1, 19 / 40),
        ("(none)", 1, 0, 0),
        ("b", 20, 0, 0),
        ("a", 19, 1, 1),
    ]
    assert (summed["accuracy_low"] < summed["accuracy_high"]).all()
    assert set(table.filter(normalisation="per_token")["accuracy"]) == {1}
    assert table["pearson"].is_null().all()


@pytest.fixture(scope="module")
def agency():
    folder = ROOT / "resources/misuse"
    items = read_items(folder / "agency.tsv", folder / "carriers.tsv", "people")
    return items.rename({"left": "context", "right": "after"}).with_columns(
        item_set=pl.lit("agency")
    )


def answering(items, q):
    return items.select(TEXTS).with_columns(q=q, unknown_tokens=0)


def test_peoples_true_shares_reach_the_ceiling_of_their_own_answers():
    random = np.random.default_rng(0)
    truth = random.beta(2, 2, 300)
    counts = random.binomial(10, truth)
    items = pl.DataFrame({"correct": [f"{n}" for n in range(300)], "correct_answers": counts})
    items = items.with_columns(
        **{name: pl.lit(name) for name in ["context", "misuse", "after"]},
        item_set=pl.lit("survey"),
        answers=10,
        q_human=counts / 10,
    )
    found = correlation(items, answering(items, truth), seed=0)
    assert 0.7 < found.low < found.human < found.high < 1


def test_a_constant_answer_is_named(agency):
    found = correlation(agency, answering(agency, 0.5), seed=0)
    assert found.value is None
    assert "constant answer" in found.note


def test_random_weights_do_not_agree_with_people(agency, tmp_path):
    values = []
    for seed in range(10):
        folder = save_tiny(tmp_path / str(seed), "llama", seed=seed)
        scores = rashisa.measure_preference(folder, distinct_texts(agency))
        values.append(correlation(agency, scores, seed=0))
    # Of ten honest 95% intervals, two or more lie above the truth once in forty times.
    assert sum(found.low > found.baseline for found in values) <= 1
