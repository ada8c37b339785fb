"""Every input to our own parsers gives a result or our own error.

`pytest tests/test_fuzz.py --hypothesis-profile=long` runs for minutes, on new inputs each time.
"""

import json
import math
from contextlib import suppress

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rashisa.files.cells import TEXT, WHOLE
from rashisa.files.normal_form import composed
from rashisa.files.tables import read_table
from rashisa.jobs.errors import InputError
from rashisa.misuse.corpus import read_corrections
from rashisa.misuse.prompts import read_label
from rashisa.negation.annotation import read_answer
from rashisa.negation.items import Item
from rashisa.survey.prompts import first_answer
from rashisa.survey.settings import REPRESENTATIONS, UNITS
from rashisa.survey.units import Question, load_unit
from rashisa.text.treebank import read_trees


def made_of(*pieces):
    """Mostly the format's own pieces, so that inputs get past its first check."""
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=30).map("".join)


def damaged(texts):
    return st.tuples(texts.map(str.encode), st.just(b"") | st.binary(max_size=3)).map(b"".join)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


LABELS = st.sampled_from(["", "IP-MAT", "ID", "CODE", "NP;*SBJ*", "-LRB-", ";"])
TREES = st.recursive(
    st.sampled_from(["雨", "*pro*", "⛔", "熱海（あたみ）", "（あ）", "(", ")", "\n", "\0"]),
    lambda inner: st.builds("({} {})".format, LABELS, st.lists(inner, max_size=4).map(" ".join)),
)


@given(damaged(TREES | made_of("(", ")", "( ", " ", "\n", "S", "雨")))
def test_trees(folder, content):
    (folder / "a.psd").write_bytes(content)
    with suppress(InputError):
        assert all(tree.words and all(tree.words) for tree in read_trees(folder / "a.psd"))


NUMBERS = st.sampled_from(["0", "0.0", "999", "１２", "0.000000000001", "-3", "1e9", "."])
REPLIES = (
    made_of(
        "## 回答 1\n",
        "はい",
        "いいえ",
        ": ",
        "%",
        "\n",
        "0",
        "50",
        "Result: ",
        "CognitiveError",
        "1,2",
    )
    | st.builds("N({}, {})".format, NUMBERS, NUMBERS)
    | st.builds("Poisson({})".format, NUMBERS)
    | st.builds("はい: {}%\nいいえ: {}%".format, NUMBERS, NUMBERS)
)
UNIT_LIST = [load_unit(f"{UNITS}.{name}") for name in REPRESENTATIONS]


@given(REPLIES, st.booleans())
def test_replies(reply, finished):
    assert read_label(reply) in {True, False, None}
    item = Item([("q", "はい")], ["はい", "いいえ"], ["1"], "q", 0, "はい", (0, 1))
    for task in ["similarity", "choice", "classification", "span"]:
        assert read_answer(reply, task, item) != frozenset()
    for unit in UNIT_LIST:
        for counts_from in [None, [0, 2]]:
            shares = unit.read(Question(item.options, counts_from), first_answer(reply, finished))
            assert shares is None or (min(shares) >= 0 and math.isclose(sum(shares), 1))


SENTENCES = made_of("危機", "一発", "一髪", "だ", " ", "\0", "。")
ANYTHING = st.recursive(
    st.none() | st.integers() | SENTENCES | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("category"), inner),
    max_leaves=3,
)
FORMS = st.sampled_from(["", "一発", "一髪", "だ"]) | ANYTHING
DIFFS = st.fixed_dictionaries(
    {"pre_str": FORMS, "post_str": FORMS, "category": st.just("k") | FORMS}
)
ROWS = st.fixed_dictionaries(
    dict.fromkeys(["pre_text", "post_text"], SENTENCES | FORMS),
    optional={"diffs": st.lists(DIFFS, max_size=3) | ANYTHING},
)


@given(damaged(ROWS.map(json.dumps)))
def test_corrections(folder, content):
    (folder / "a.jsonl").write_bytes(content)
    with suppress(InputError):
        table, _ = read_corrections([folder / "a.jsonl"], ["k"], None, 0)
        sentences = table.select(pl.concat_str("left", "correct", "right")).to_series()
        assert set(sentences) == {composed(json.loads(content.split(b"\n")[0])["post_text"])}


@given(
    damaged(
        made_of("\n", ",", ";", '"', "1", "１", "x", "\r", "NA", "1e99", "\t", "\\", "合計").map(
            "a,n\n".__add__
        )
    )
    | damaged(made_of("\n", "\t", '"', "1", "1,234", ".", "x", "(ms)").map("a\tn\n".__add__))
    | damaged(st.lists(st.dictionaries(st.sampled_from("anA"), ANYTHING)).map(json.dumps)),
    st.sampled_from(["a.csv", "a.tsv", "a.json", "a.csv.gz", "a.xlsx", "a.parquet"]),
)
def test_tables(folder, content, name):
    (folder / name).write_bytes(content)
    with suppress(InputError):
        table = read_table(folder / name, {"a": TEXT, "n": WHOLE.or_missing()}, unique=["a"])
        assert table["a"].null_count() == 0
