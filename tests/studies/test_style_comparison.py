"""Comparing texts without training, and the scorecard's measure of a model's next sentence."""

import gzip
import json
from dataclasses import replace

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import save_tiny

import rashisa
from rashisa.jobs.errors import InputError
from rashisa.lm.model import load
from rashisa.style.contexts import LONGEST_CONTEXT, draw_contexts
from rashisa.style.next_sentence import LONGEST_SENTENCE, first_sentence, holds_a_sentence
from rashisa.style.other_texts import next_sentences
from rashisa.style.scorecard import accuracy, with_levels
from rashisa.style.tables import with_origins
from rashisa.text.treebank import read_trees

TREES, QUICK = 15, {"trees": 15, "folds": 3}


def answers(data, name):
    with gzip.open(data / f"llm-text/{name}.jsonl.gz", "rt") as file:
        return [json.loads(line)["answer"] for line in file]


def test_two_runs_of_one_model_are_at_chance_and_two_models_are_not(data):
    first, second = (answers(data, f"sarashina2.2-3b-instruct-v0.1{run}") for run in ["", ".run2"])
    runs = rashisa.compare_styles(first, pd.DataFrame({"text": second}), **QUICK)
    assert runs.low < 0.5 < runs.high
    other = answers(data, "gpt-4o-2024-08-06")
    models = rashisa.compare_styles(first, other, sentences_per_sample=30, repeats=1, **QUICK)
    assert models.low > 0.85
    assert models.features.to_pandas()["importance"].is_monotonic_decreasing


def test_recognising_a_document_does_not_pass_for_recognising_a_style():
    """Each document repeats a sentence of its own, and the two sides have no habit in common."""
    words = [
        "しかし",
        "そして",
        "また",
        "だから",
        "でも",
        "ところで",
        "つまり",
        "なお",
        "さて",
        "では",
        "実に",
        "まだ",
        "もう",
        "よく",
        "少し",
    ]
    documents = [f"{a}、{b}、雨だ。" * 20 for a in words for b in words if a < b]
    found = rashisa.compare_styles(documents[0::2], documents[1::2], **QUICK)
    assert found.low < 0.5
    as_one = rashisa.compare_styles(*(["".join(documents[n::2])] for n in (0, 1)), **QUICK)
    assert as_one.low > 0.9


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ("雨だ。", "not one string"),
        (["雨だ。", 3], "row 2"),
        ([""], "no sentence"),
        (["雨だ。"], "too few"),
    ],
)
def test_texts_that_cannot_be_compared_are_refused_with_the_cause(texts, cause):
    with pytest.raises(InputError, match=cause):
        rashisa.compare_styles(["雪だ。"] * 20, texts)


@given(st.text("雨a 。\n", max_size=120), st.text("雪。\n", max_size=5))
def test_more_text_changes_no_sentence_that_has_ended(text, more):
    assert len(first_sentence(text)) <= LONGEST_SENTENCE
    if holds_a_sentence(text):
        assert first_sentence(text + more) == first_sentence(text)


@pytest.fixture(scope="module")
def files(data):
    return sorted((data / "keyaki").glob("wikipedia_*.psd"))


@pytest.fixture(scope="module")
def contexts(files):
    return with_levels(draw_contexts(files, 150, 5, seed=0), TREES, seed=0)


def test_the_authors_sentence_follows_its_context_and_a_file_lies_in_one_fold(files, contexts):
    whole = "".join(word for file in files for tree in read_trees(file) for word in tree.words)
    for context, author in contexts["context", "author"].rows():
        assert len(context) <= LONGEST_CONTEXT
        assert (context + author).replace("\n", "") in whole
    assert contexts.n_unique("document") == contexts.n_unique(["document", "fold"]) > 20


def test_the_authors_other_sentences_reach_peoples_level_and_a_habit_is_found(contexts):
    held_out = accuracy(contexts, contexts["elsewhere"], TREES, seed=0)
    assert held_out.low < held_out.human < held_out.high < held_out.baseline
    assert accuracy(contexts, "ところで、" + contexts["elsewhere"], TREES, seed=0).low > 0.8


def test_a_constant_answer_is_named(contexts):
    constant = accuracy(contexts, pl.Series(["雨だ。"] * len(contexts)), TREES, seed=0)
    assert "constant answer" in constant.note
    assert constant.low < constant.high
    assert "constant" not in accuracy(contexts, contexts["unigram"], TREES, seed=0).note


def test_random_weights_are_no_harder_to_tell_than_the_unigram_sampler(files, tmp_path):
    few = with_levels(draw_contexts(files, 40, 5, seed=0), TREES, seed=0)
    for seed in range(10):
        folder = save_tiny(tmp_path / str(seed), "llama", seed=seed, max_position_embeddings=64)
        sentences = next_sentences(load(folder), few["context"].str.tail(12).to_list(), seed)
        found = accuracy(few, pl.Series(sentences), TREES, seed=0)
        assert found.high >= found.baseline


def test_a_reply_ends_at_its_condition_on_both_paths(distilgpt2):
    prompts = ["The cat sat on the", "One, two,"]
    whole = rashisa.generate(distilgpt2, prompts, 12)
    for model in [distilgpt2, replace(distilgpt2, uses_forest=False)]:
        short = rashisa.generate(model, prompts, 12, until=lambda text: len(text) > 6)
        for cut, reply in zip(short, whole, strict=True):
            assert cut.finished
            assert reply.text.startswith(cut.text)
            assert 6 < len(cut.text) < len(reply.text)


def test_a_row_names_the_origins_of_its_own_two_corpora():
    origins = {"human": "people", "chat": "model-written", "hub": None, "other": None}
    rows = pl.DataFrame(
        {"model": ["chat", "hub", "hub", "hub"], "against": ["human", "human", "chat", "other"]}
    )
    assert with_origins(rows, origins, "")["origin"].to_list() == [
        "people against model-written",
        "people",
        "model-written",
        "model-written",
    ]


def test_a_missing_text_in_a_pandas_column_is_an_empty_document():
    rain, snow = ([f"{word}が{n}日降る。" for n in range(12)] for word in "雨雪")
    with_gap = pd.Series([*snow, None], dtype="string")
    assert rashisa.compare_styles(rain, with_gap, **QUICK).runs["samples"][0] == 24


def test_a_model_that_would_end_the_text_at_once_must_write_something(tiny_folder):
    model = load(tiny_folder)
    letter = model.vocabulary.encode([("a", [""])])[0][0][-1]
    eager = replace(model, turn_ends=tuple(set(range(model.vocabulary.size)) - {letter}))
    for each in [eager, replace(eager, uses_forest=False)]:
        assert {text[0] for text in next_sentences(each, ["雨だ。"] * 5, seed=0)} == {"a"}
