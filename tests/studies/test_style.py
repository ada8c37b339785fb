import shutil
from collections import Counter

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rashisa.jobs.errors import InputError
from rashisa.style.actions import to_actions, to_brackets
from rashisa.style.components import principal_components
from rashisa.style.corpus import build_corpus, distinct_trees
from rashisa.style.features import feature_table, sentence_features
from rashisa.style.settings import Stylometry
from rashisa.style.stylometry import classify, feature_importances
from rashisa.style.tables import copy_table
from rashisa.style.treebank import Tree, read_trees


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


def test_a_tree_is_read_up_to_the_depth_limit_and_refused_past_it(tmp_path):
    def nested(brackets):
        phrases = brackets - 2  # the outer bracket and the word's count too
        return "( " + "(NP " * phrases + "(N 雨)" + ")" * phrases + " (ID 1))"

    (tree,) = parse(tmp_path, nested(400))
    assert tree.words == ["雨"]
    with pytest.raises(InputError, match="line 1: more than 400 brackets deep"):
        parse(tmp_path, nested(401))


def test_the_four_features_are_those_worked_out_by_hand():
    features = sentence_features("しかし、私は、走った")
    assert features["comma"] == ["しかし", "は"]
    assert features["function_words"] == ["しかし", "私", "は", "た"]
    assert features["postposition_bigram"] == ["は た"]
    assert features["pos_bigram"][2] == "代名詞 助詞-係助詞"


@given(phrases(st.recursive(st.text("雨a。", min_size=1), phrases)))
def test_tree_to_actions_to_tree_is_the_identity(tmp_path_factory, tree):
    pieces = ["<end>", "▁", "雨", "a", "。"]
    actions = to_actions(tree, {"IP": 0, "NP": 1}, lambda word: list(map(pieces.index, f"▁{word}")))
    assert parse(tmp_path_factory.getbasetemp(), to_brackets(actions, ["IP", "NP"], pieces)) == [
        tree
    ]


@pytest.mark.parametrize("name", ["a.psd", "a"])
def test_a_zip_reads_as_its_folder_does(tmp_path, name):
    (tmp_path / "in/npcmj").mkdir(parents=True)
    (tmp_path / "in/npcmj" / name).write_text("( (IP (N 雨)) (ID 1))")
    (tmp_path / "in/README").write_text("Not a tree.")
    shutil.make_archive(tmp_path / "out/npcmj", "zip", tmp_path / "in")
    assert (
        list(read_trees(tmp_path / "out"))
        == list(read_trees(tmp_path / "in"))
        == [Tree("IP", ["雨"])]
    )


@pytest.fixture(scope="module")
def keyaki(data):
    trees = distinct_trees([data / "keyaki"])
    corpus, _, vocabulary = build_corpus(trees, 0.05, 8000, seed=0)
    words = list(map(vocabulary.words, corpus))
    assert words == [tree.words for tree in trees]
    return words, feature_table(list(map("".join, words)))


POOLED = Stylometry(features=["all"], sentences_per_sample=[30], trees=50, folds=5, repeats=4)


def test_people_cannot_be_told_from_people_but_can_from_shuffled_words(keyaki):
    (words, human), random = keyaki, np.random.default_rng(0)
    shuffled = feature_table(["".join(random.permutation(each)) for each in words[::4]])
    assert 0.45 < classify(human, None, 8000, POOLED, seed=0)["accuracy"].mean() < 0.55
    assert classify(human, shuffled, 8000, POOLED, seed=0)["accuracy"].mean() > 0.98


def test_a_planted_habit_is_among_the_most_important_features_and_leads_the_first_component(keyaki):
    words, human = keyaki
    habit = feature_table(["ところで、" * 2 + "".join(each) for each in words[::8]])
    # Many values give this habit away and each tree needs only one, so few trees rank by chance.
    forest = POOLED.model_copy(update={"trees": 1000})
    for seed in range(3):
        clues = feature_importances(human, habit, 8000, forest, seed).top_k(8, by="importance")
        clue = clues.filter(features="comma", value="で")
        assert clue["share_b"][0] > 5 * clue["share_a"][0]
    found = principal_components({"human": human, "habit": habit}, 8000, 30, 5, seed=0)
    assert found.loadings.sort(pl.col("PC1").abs()).row(-1)[:2] == ("comma", "で")
    assert (found.scores["human"][:, 0].mean() * found.scores["habit"][:, 0] < 0).all()


def test_copies_of_training_sentences_are_counted():
    texts = pl.DataFrame({"model": "m", "text": ["雨だ。", "雨だ。", "雪だ。", "雨"]})
    assert copy_table(texts, pl.Series(["雨だ。"]))["copied"].to_list() == [0.5]
