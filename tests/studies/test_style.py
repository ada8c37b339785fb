from collections import Counter

import numpy as np
import polars as pl
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from rashisa.jobs.errors import InputError
from rashisa.style import corpus
from rashisa.style.features import feature_table, sentence_features
from rashisa.style.lstm import Lstm, collate
from rashisa.style.networks import load_network
from rashisa.style.sampling import sample
from rashisa.style.settings import Network, Stylometry
from rashisa.style.stylometry import classify
from rashisa.style.training import train_network
from rashisa.style.treebank import Tree, read_trees
from rashisa.text.treebank_files import treebank_files


def parse(folder, text, skipped=None):
    (folder / "trees.psd").write_text(text)
    return list(read_trees(folder / "trees.psd", skipped))


def test_keyaki_has_its_published_size(data):
    trees = list(read_trees(data / "keyaki"))
    assert (len(trees), sum(len(tree.words) for tree in trees)) == (15_532, 309_974)
    assert len({tuple(tree.words) for tree in trees}) == 15_532 - 1_558


def test_trees_are_cleaned_and_skipped_ones_counted(tmp_path):
    skipped = Counter()
    trees = parse(
        tmp_path,
        """( (IP-MAT (NP-SBJ;{X} *pro*) (-LRB- 「) (PP-SBJ-2 (NP{X} (NPR 熱海（あたみ）)) (P へ))
               (NP;*SBJ* (NP *ICH*-1))) (PU 。) (ID 1;JP))
           ( (multi-sentence (FRAG (N 雨))) (ID 2))  ( (FRAG (NP *)) (ID 3))
           ( (FRAG (CODE x) (N 雨)) (ID 4))  ( (FRAG (N ⛔⛔)) (ID 5))""",
        skipped,
    )
    assert trees == [
        Tree("IP", ["「", Tree("PP", [Tree("NP", ["熱海"]), "へ"]), "。"]),
        Tree("multi-sentence", [Tree("FRAG", ["雨"])]),
    ]
    assert skipped == {"no word": 1, "comment or code": 1, "masked": 1}


def phrases(children):
    return st.builds(
        Tree, st.sampled_from(["IP", "NP"]), st.lists(children, min_size=1, max_size=3)
    )


def written(node, space):
    if isinstance(node, str):
        return f"(N {node})"
    return f"({node.label}-X{space}{space.join(written(child, space) for child in node.children)})"


@given(
    phrases(st.recursive(st.text("雨a。", min_size=1), phrases)), st.sampled_from([" ", "\r\n\t"])
)
def test_a_written_tree_reads_back(tmp_path_factory, tree, space):
    assert parse(tmp_path_factory.getbasetemp(), f"( {written(tree, space)} (ID 1))") == [tree]


@pytest.mark.parametrize("broken", ["( (IP (N 雨) (ID 2))", "( (IP (N 雨))) (ID 2))"])
def test_an_unbalanced_bracket_is_reported_by_file_and_line(tmp_path, broken):
    whole = "( (IP (N 雨)) (ID 1))"
    with pytest.raises(InputError, match=r"trees.psd, line 2"):
        parse(tmp_path, f"{whole}\n{broken}\n{whole}\n")


def test_a_deep_tree_does_not_overflow_the_stack(tmp_path):
    (tree,) = parse(tmp_path, "( " + "(NP " * 5000 + "(N 雨)" + ")" * 5000 + " (ID 1))")
    assert tree.words == ["雨"]


def test_the_four_features_are_those_worked_out_by_hand():
    features = sentence_features("しかし、私は、走った")
    assert features["comma"] == ["しかし", "は"]
    assert features["function_words"] == ["しかし", "私", "は", "た"]
    assert features["postposition_bigram"] == ["は た"]
    assert features["pos_bigram"][2] == "代名詞 助詞-係助詞"


def test_people_cannot_be_told_from_people_but_can_from_shuffled_words(data):
    sentences = corpus.read_sentences(treebank_files(data / "keyaki"), 0.05, seed=0)
    assert sentences["words"].list.join("").is_unique().all()
    vocabulary = corpus.learn_vocabulary(sentences, 8000)
    random = np.random.default_rng(0)
    mixed = [random.permutation(words).tolist() for words in sentences["words"].to_list()[::4]]
    human, shuffled = (
        feature_table(corpus.with_pieces(rows, vocabulary), vocabulary)
        for rows in (sentences, pl.DataFrame({"words": mixed}))
    )
    assert human["text"].equals(sentences["words"].list.join(""))
    settings = Stylometry(features=["all"], sentences_per_sample=[30], trees=50, folds=5, repeats=4)
    assert 0.45 < classify(human, None, 8000, settings, seed=0)["accuracy"].mean() < 0.55
    assert classify(human, shuffled, 8000, settings, seed=0)["accuracy"].mean() > 0.98


def test_sampling_follows_the_probabilities_of_training():
    torch.manual_seed(0)
    network = Lstm(pieces=3, width=8, layers=2, dropout=0.3).eval()
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.6)
    drawn = network.sample(40_000, longest=3, random=torch.Generator().manual_seed(0))
    counts = Counter(tuple(pieces) for pieces in drawn if pieces)
    assert max(map(len, counts)) == 3
    for pieces, count in counts.items():
        probability = (-network(**collate([list(pieces)]))).exp().item()
        assert count / 40_000 == pytest.approx(probability, abs=0.005)


def test_the_lstm_learns_sentences_and_generates_them_back(tmp_path):
    sentences = [[1, 2, 3], [4, 5], [6, 2, 5, 7]]
    settings = Network(
        layers=1,
        width=32,
        dropout=0,
        epochs=8,
        batch_sentences=6,
        learning_rate=0.02,
        max_gradient_norm=5,
    )
    train_network(sentences * 40, sentences, 8, settings, 0, tmp_path / "work", tmp_path / "lstm")
    drawn, _ = sample(load_network(tmp_path / "lstm"), 300, longest=10, seed=0)
    assert all(drawn.count(sentence) > 60 for sentence in sentences)
    assert sum(sentence in sentences for sentence in drawn) > 290
