import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import polars as pl
import pytest
import yaml
from support import ROOT

from rashisa.files.documents import read_json_lines
from rashisa.jobs.code import PACKAGE
from rashisa.jobs.errors import InputError
from rashisa.negation import tables
from rashisa.negation.benchmarks import check_sentences, read_sentences, sentence_batches
from rashisa.negation.cues import cue_column
from rashisa.negation.records import bccwj_files
from rashisa.negation.rules import find_cues, read_rules
from rashisa.negation.settings import Benchmark, Texts
from rashisa.stats.shares import part_columns


def marked(sentence):
    for cue in reversed(find_cues(sentence)):
        sentence = f"{sentence[: cue.start]}[{sentence[cue.start : cue.end]}]{sentence[cue.end :]}"
    return sentence


@pytest.mark.parametrize(
    "expected",
    [
        *[
            "行きませ[ん]。",
            "パンしか食べ[ない]。",
            "[未]舗装の道に車は[ない]。",
            "砂糖[なし]で飲む。",
        ],
        *["医者になら[ない]。", "学生では[ない]から働く。", "ＡＢＣ…ｶﾞ では[ない]", "思わ[ぬ]事故"],
        *[
            "行かなければならない。",
            "雨かもしれません。",
            "入ってはいけない。",
            "認めざるを得ない。",
        ],
        *["彼だけでなく私も行く。", "雨にもかかわらず来た。", "噂にすぎない。", "彼に違いない。"],
        *["雨ではないか。", "つまらない本だ。", "思わず笑った。", "不動産を買う。"],
        "来[ない]かもしれない。",
        *[
            "食べちゃいけない。",
            "飲んじゃいけません。",
            "食べなくちゃならない。",
            "すいません。",
            "すまない。",
        ],
        *[
            "申し訳ありません。",
            "申し訳ございません。",
            "とんでもありません。",
            "彼だけじゃありません。",
        ],
        *[
            "やっていけ[ない]。",
            "たばこはすいませ[ん]。",
            "ただではすま[ない]。",
            "予定はありませ[ん]。",
        ],
        *["風立ちぬ。", "見知ら[ぬ]人", "お金が[ﾅｲ]", "ﾊﾞｽは来[ない]", "傘をささ[す\u3099]に歩く。"],
        *["困るな。", "よく降るなあ。", "それがねえ、大変だ。", "いいねえ。"],
    ],
)
def test_cues_are_found_and_fixed_expressions_passed_over(expected):
    assert marked(expected.replace("[", "").replace("]", "")) == expected


def test_a_cue_is_final_when_no_content_word_follows():
    assert [cue.final for cue in find_cues("見ない人は来ないようです。")] == [False, True]


def sentences_of(data, name):
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    benchmark = Benchmark(**config["negation"]["benchmarks"][name])
    files = (data / benchmark.source / file for file in benchmark.files)
    return [sentence.text for file in files for sentence in read_sentences(file, benchmark.texts)]


@pytest.mark.parametrize(
    ("name", "total", "negated", "margin"),
    [("jcola", 8469, 769, 0.05), ("jsts", 27816, 281, 0.05), ("jcommonsenseqa", 10058, 341, 0.18)],
)
def test_totals_are_the_papers_and_counts_are_near_its_detectors(
    data, name, total, negated, margin
):
    sentences = sentences_of(data, name)
    assert len(sentences) == total
    assert sum(bool(find_cues(s, further_kinds=[])) for s in sentences) == pytest.approx(
        negated, rel=margin
    )


def test_the_rules_find_the_cues_of_the_papers_detector(data):
    found = []
    for _, row in read_json_lines(data / "reference/jnli-train-cues.jsonl"):
        for detail in (row["sent1_detail"], row["sent2_detail"]):
            starts = list(accumulate(map(len, detail["tokens"]), initial=0))
            ours = {cue.start for cue in find_cues("".join(detail["tokens"]))}
            found += [starts[cue["position_in_sent"]] in ours for cue in detail["cues"]]
    assert len(found) == 541
    assert sum(found) >= 0.98 * 541


def test_skipping_sentences_by_spelling_loses_no_cue(data):
    unfiltered = replace(read_rules(PACKAGE / "negation/cue_rules.yaml"), spellings=[""])
    for sentence in sentences_of(data, "jcola") + sentences_of(data, "jcommonsenseqa"):
        assert find_cues(sentence) == find_cues(sentence, unfiltered)


def test_a_squad_paragraph_counts_once_and_without_its_title(tmp_path):
    paragraph = {
        "context": "雨 [SEP] 降る。止む。",
        "qas": [{"question": "何。いつ?"}, {"question": "誰"}],
    }
    file = tmp_path / "squad.json"
    file.write_text(json.dumps({"data": [{"title": "雨", "paragraphs": [paragraph]}]}))
    for field, expected in [
        ("context", ["降る。", "止む。"]),
        ("question", ["何。", "いつ?", "誰"]),
    ]:
        texts = Texts(layout="squad", fields=[field], split_sentences=True)
        assert [sentence.text for sentence in read_sentences(file, texts)] == expected


def test_a_missing_field_is_named_with_its_line(tmp_path):
    (tmp_path / "b.jsonl").write_text('{"text": "雨"}\n{"txt": "雨"}\n')
    with pytest.raises(InputError, match=r"b.jsonl, line 2 has no column text. It has: txt"):
        list(read_sentences(tmp_path / "b.jsonl", Texts(fields=["text"])))


def test_a_users_rows_read_the_same_from_each_format(tmp_path):
    rows = pl.DataFrame(
        {"text": ["雨だ。\u2028降らない", "001", ""], "image": ["7-a", "7-b", "8-a"]}
    )
    rows.write_ndjson(tmp_path / "b.jsonl")
    rows.write_csv(tmp_path / "b.csv")
    rows.write_parquet(tmp_path / "b.parquet")
    texts = Texts(document="image", document_pattern="^[0-9]+")
    for file in tmp_path.iterdir():
        found = [(sentence.document, sentence.text) for sentence in read_sentences(file, texts)]
        assert found == [("7", "雨だ。\u2028降らない"), ("7", "001")]


def test_bccwjs_short_units_are_joined_into_sentences(tmp_path):
    units = [("A", "B", "雨"), ("A", "I", "だ"), ("A", "B", '"晴'), ("B", "B", "雪")]
    lines = [
        ["PN", sample, *[""] * 7, start, *[""] * 12, surface, "", ""]
        for sample, start, surface in units
    ]
    (tmp_path / "PN.txt").write_text("".join("\t".join(line) + "\r\n" for line in lines))
    found = read_sentences(tmp_path / "PN.txt", Texts(layout="bccwj"))
    assert [(s.document, s.text) for s in found] == [("A", "雨だ"), ("A", '"晴'), ("B", "雪")]


def documents(folder, sentences):
    pl.DataFrame(sentences, ["image", "text"], orient="row").write_csv(folder / "b.csv")
    rows = pl.concat(sentence_batches([folder / "b.csv"], Texts(document="image")))
    return tables.by_document(
        rows.with_columns(cue_column(list(map(find_cues, rows["text"])))).lazy()
    )


def test_the_tables_give_the_counts_worked_out_by_hand(tmp_path):
    counts = documents(
        tmp_path, [(1, "見ない人は来ない。"), (1, "雨だ。"), (2, "車がない。"), (3, "晴れだ。")]
    )
    row = tables.frequency(counts, 0).row(0, named=True)
    assert [row[name] for name in ["cues", "negated", "sentences", "share"]] == [3, 2, 4, 0.5]
    assert row["cues_per_1000_morphemes"] == pytest.approx(3000 / 17)
    assert tables.parts_of_speech(counts, 0)["share"].to_list() == [2 / 3, 0, 1 / 3, 0, 0]
    assert tables.positions(counts, 0)["share"].to_list() == [2 / 3, 1 / 3]
    assert (
        tables.positions(documents(tmp_path, [(1, "雨だ。")]), 0)["share"].to_list() == [None] * 2
    )


def test_repeating_an_images_sentences_does_not_narrow_the_interval(tmp_path):
    sentences = [(image, "車がない。" if image % 4 else "雨だ。") for image in range(40)]
    once, tenfold = (tables.frequency(documents(tmp_path, sentences * n), 0) for n in (1, 10))
    assert (
        once["share_low"][0]
        == pytest.approx(tenfold["share_low"][0])
        == pytest.approx(0.62, abs=0.03)
    )


def test_a_share_of_one_from_four_documents_is_not_certain():
    found = part_columns("share", pl.Series([1, 2, 1, 1, 0]), pl.Series([1, 2, 1, 1, 0]), seed=0)
    assert list(found.values()) == pytest.approx([1, 0.5101, 1], abs=1e-4)


@pytest.mark.parametrize(
    ("expected", "kind"),
    [
        ("行か[へん]。", "dialect"),
        ("行く[まい]。", "conjectural"),
        ("行く[な]。", "prohibitive"),
        ("金が[ねえ]。", "colloquial"),
    ],
)
def test_a_further_kind_is_found_can_be_left_out_and_stays_out_of_the_papers_tables(expected, kind):
    sentence = expected.replace("[", "").replace("]", "")
    assert marked(sentence) == expected
    assert [cue.kind for cue in find_cues(sentence)] == [kind]
    assert find_cues(sentence, further_kinds=[]) == []
    assert cue_column([find_cues(sentence)]).to_list() == [[]]


def test_the_table_of_further_kinds_counts_each_and_all():
    kinds = [["paper", "dialect"], ["dialect", "dialect"], ["prohibitive"], []]
    rows = pl.LazyFrame({"document": list("abcd"), "kinds": kinds})
    found = tables.further_cues(rows, ["dialect"], 0).select("kind", "cues", "negated", "share")
    assert found.rows() == [("dialect", 3, 2, 0.5), ("all", 4, 2, 0.5)]


def test_keyakis_own_tags_agree_with_the_further_kinds(data):
    """Of what it tags NEG, the paper's kinds miss まい, prohibitive な and some ねえ."""
    found = {True: 0, False: 0}
    for file in (data / "keyaki").glob("*.psd"):
        for tree in file.read_text().split("\n\n"):
            leaves = re.findall(r"\((?!ID)([^ ()]+) ([^ ()*]+)\)", tree)
            starts = accumulate((len(word) for _, word in leaves), initial=0)
            tagged = [
                start
                for (tag, word), start in zip(leaves, starts, strict=False)
                if tag == "NEG" and word in {"まい", "な", "ねえ"}
            ]
            ours = {cue.start for cue in find_cues("".join(w for _, w in leaves))} if tagged else ()
            for start in tagged:
                found[start in ours] += 1
    assert found[True] > 0.75 * sum(found.values()) > 30


def test_threads_find_the_same_cues_as_one(data):
    sentences = sentences_of(data, "jcola")[:4000]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(find_cues, sentences)) == list(map(find_cues, sentences))


def test_of_bccwjs_versions_the_original_short_units_are_read():
    names = ["TSV_SUW_OT/PN/PN.txt", "TSV_SUW_NT/PN/PN.txt", "TSV_LUW_OT/PN/PN.txt", "README.pdf"]
    files = [Path("data/bccwj", name) for name in [*names, "CORE_OT/core_SUW.txt"]]
    assert bccwj_files(files) == files[:1]
    assert bccwj_files(files[1:2]) == files[1:2]


def test_a_sample_that_stands_in_two_files_is_refused(tmp_path):
    files = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for file, word in zip(files, "一1", strict=True):
        file.write_text("\t".join(["PN", "PN1", *[""] * 7, "B", *[""] * 12, word, "", ""]))
        shard = pl.concat(sentence_batches([file], Texts(layout="bccwj")))
        shard.write_parquet(file.with_suffix(".parquet"))
    with pytest.raises(InputError, match=r"a.txt and .*b.txt both hold PN1"):
        check_sentences("x", [file.with_suffix(".parquet") for file in files], files, "bccwj")
