import io
import json
import math
import tarfile

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

from rashisa.files.documents import read_yaml
from rashisa.jobs.errors import InputError
from rashisa.misuse import classifier
from rashisa.misuse.corpus import read_corrections
from rashisa.misuse.corrections import Correction, derive, is_kanji_conversion, locate
from rashisa.misuse.decisions import agreement, audit, decide, most_precise
from rashisa.misuse.filters import apply_filters
from rashisa.misuse.prompts import PromptFile, build_prompt, read_label
from rashisa.misuse.settings import Decision, Filter
from rashisa.misuse.verdicts import SCHEMA

KANJI = ["kanji-conversion_a", "kanji-conversion_b"]
TEXT = st.text("以来頼の", max_size=3)


def test_a_repeated_string_is_placed_where_its_replacement_gives_the_corrected_text():
    assert locate("以来の以来の以来", "以来の依頼の以来", [("以来", "依頼")]) == [
        ("以来の", "以来", "依頼", "の以来")
    ]
    assert locate("以来の", "依頼が", [("以来", "依頼")]) is None


@given(st.lists(st.tuples(TEXT, TEXT, TEXT), min_size=1, max_size=4), TEXT, st.randoms())
def test_any_diffs_in_any_order_are_located(parts, tail, random):
    before, after = ("".join(part[0] + part[side] for part in parts) + tail for side in (1, 2))
    diffs = random.sample([part[1:] for part in parts], len(parts))
    found = locate(before, after, diffs)
    assert [(c.misuse, c.correct) for c in found] == diffs
    assert all(c.left + c.correct + c.right == after for c in found)
    if len(diffs) == 1:
        assert found[0].left + found[0].misuse + found[0].right == before


def test_a_pair_without_diffs_is_widened_to_whole_morphemes():
    assert derive("円の直行座標を示す", "円の直交座標を示す") == [
        ("円の", "直行", "直交", "座標を示す")
    ]


def test_215_of_the_real_pairs_are_kanji_conversions(data):
    rows = pl.read_ndjson(data / "jwtd/pairs.jsonl").rows()
    assert sum(any(map(is_kanji_conversion, derive(*row))) for row in rows) == 215


def row(before, after, *diffs):
    keys = ["pre_str", "post_str", "category"]
    return json.dumps(
        {
            "pre_text": before,
            "post_text": after,
            "diffs": [dict(zip(keys, d, strict=True)) for d in diffs],
        }
    )


@pytest.mark.parametrize("mode", ["w", "w:gz"])
def test_an_archive_is_read_and_what_is_left_out_is_counted(tmp_path, data, mode):
    two = row(
        "の以来がが来た", "の依頼が来た", ("以来", "依頼", KANJI[0]), ("が", "", "insertion_a")
    )
    lost = row("雨", "晴", ("雪", "晴", KANJI[1]))
    text = "\n".join([(data / "reference/jwtd-v2-row.jsonl").read_text(), two, two, lost]).encode()
    with tarfile.open(tmp_path / "jwtd.tar.gz", mode) as archive:
        member = tarfile.TarInfo("jwtd_v2.0/train.jsonl")
        member.size = len(text)
        archive.addfile(member, io.BytesIO(text))
    table, funnel = read_corrections([tmp_path / "jwtd.tar.gz"], KANJI, None, seed=0)
    assert table.drop("id", "sentence").rows() == [("の", "以来", "依頼", "が来た")]
    assert list(funnel.values()) == [4, 3, 2, 1, 1]


def test_a_users_table_of_pairs_goes_in_the_same_way_and_a_bad_row_is_named(tmp_path):
    (tmp_path / "own.csv").write_text("pre_text,post_text\n仕事の以来,仕事の依頼\n", "cp932")
    assert read_corrections([tmp_path / "own.csv"], KANJI, None, 0)[0]["correct"].to_list() == [
        "依頼"
    ]
    (tmp_path / "own.jsonl").write_text('{"pre_text": "雨"}')
    with pytest.raises(InputError, match=r"own.jsonl has no column post_text"):
        read_corrections([tmp_path / "own.jsonl"], KANJI, None, 0)


def test_each_filter_removes_its_own_rows():
    rows = [
        ("彼は", "以来", "依頼", "した"),
        ("来週は新幹線に乗って", "教徒", "京都", "へ行く"),
        ("最初の依頼のあとで次の", "以来", "依頼", "が来た"),
        ("それがきっかけで仕事の", "以来", "依頼", "が来た"),
    ]
    settings = Filter(
        fewest_context_characters=10, drop_proper_nouns=True, drop_already_mentioned=True
    )
    kept, funnel = apply_filters(pl.DataFrame(rows, Correction._fields, orient="row"), settings)
    assert (kept.rows(), list(funnel.values())) == (rows[3:], [3, 2, 1])


def test_the_prompts_own_answers_read_back_and_nothing_else_is_guessed():
    file = read_yaml(ROOT / "resources/misuse/prompt.yaml", PromptFile)
    answers = build_prompt(file, "def.+label").turns[1::2]
    assert list(map(read_label, answers)) == [e.label == "CognitiveError" for e in file.examples]
    assert len(answers) == 10
    assert read_label("**Result:** keystrokeerror") is False
    for reply in ["", "CognitiveError かもしれない", "Result: CognitiveError or KeystrokeError"]:
        assert read_label(reply) is None


def verdicts(*rows):
    return pl.DataFrame(rows, SCHEMA, orient="row").with_columns(
        id=pl.int_range(pl.len()).cast(str)
    )


def test_table_1_is_that_worked_out_by_hand():
    odds = [(value, None, None) for value in (2.0, 1.0, 0.5, -1.0, -2.0)]
    rows = verdicts(*odds, (None, None, "too long"), (None, "Result: CognitiveError", None))
    labels = rows.select("id", truth=pl.Series([True, True, False, True, False, True, True]))
    decided = decide(rows, Decision(threshold=0.5, top_share=None))
    result = agreement(decided, labels)
    assert [result[k] for k in ["n", "unreadable", "accuracy", "precision", "recall"]] == [
        6,
        1,
        4 / 6,
        0.75,
        0.75,
    ]
    by_rank = decide(rows, Decision(threshold=None, top_share=0.4))
    assert by_rank["cognitive"].to_list() == [True, True, False, False, False, None, True]
    checked = audit(decided.filter("cognitive"), labels)
    assert (checked["n"], checked["no_longer_kept"], checked["precision"]) == (4, 3, 0.75)
    assert checked["precision_low"] == pytest.approx(0.3006, abs=1e-4)
    grown = audit(
        pl.DataFrame({"id": ["0", "1", "new"]}), labels.with_columns(drawn_from=pl.lit("s0"))
    )
    assert (grown["sample_is_current"], grown["precision"], grown["precision_of_audited"]) == (
        False,
        None,
        1,
    )


def test_the_most_precise_candidate_wins_unless_it_hardly_answered():
    table = {
        "n": [200, 200, 3],
        "unreadable": [0, 0, 197],
        "precision": [0.7, 0.8, 1],
        "recall": [1, 0.5, math.nan],
    }
    assert most_precise(pl.DataFrame(table, strict=False)) == 1


def test_a_shard_goes_on_from_its_last_chunk(tmp_path, monkeypatch):
    monkeypatch.setattr(classifier, "SENTENCES_A_CHUNK", 2)
    sentences, asked = pl.DataFrame({"id": list("abcde"), "sentence": list("12345")}), []

    def classify(texts):
        asked.append(texts)
        if len(asked) == 2:
            raise KeyboardInterrupt
        return pl.DataFrame([(float(text), None, None) for text in texts], SCHEMA, orient="row")

    sentences.write_parquet(tmp_path / "in.parquet")
    files = [tmp_path / "in.parquet", tmp_path, tmp_path / "out.parquet"]
    with pytest.raises(KeyboardInterrupt):
        classifier.classify_in_chunks(classify, *files)
    classifier.classify_in_chunks(classify, *files)
    assert pl.read_parquet(files[-1])["log_odds"].to_list() == [1, 2, 3, 4, 5]
    assert asked == [["1", "2"], ["3", "4"], ["3", "4"], ["5"]]
