from dataclasses import replace

import polars as pl
import pytest
import yaml
from support import ROOT

from rashisa.jobs.errors import InputError
from rashisa.negation.annotation import read_annotations, to_annotate
from rashisa.negation.benchmarks import sentence_batches
from rashisa.negation.cues import cue_column
from rashisa.negation.importance import aggregate
from rashisa.negation.items import Item, draw_items
from rashisa.negation.review import read_review, review_rows
from rashisa.negation.rules import find_cues
from rashisa.negation.settings import Aggregation, Benchmark

PAPER = Aggregation(variance="population", variance_limit=1, smallest_change=1)


def item(number, label, options=(), edited="雨が降る。"):
    texts = [("text", f"雨が降らない。東京の{number}")]
    return Item(texts, list(options), [label], "text", 0, "雨が降らない。", (4, 6), edited)


def judged(folder, task_type, cases, settings=PAPER):
    """Each case is an item and what the three annotators wrote."""
    items, sheets = {each.id: each for each, _ in cases}, []
    for number in range(3):
        rows = [(each.id, answers[number]) for each, answers in cases][:: (-1) ** number]
        pl.DataFrame(rows, {"id": pl.String, "answer": pl.String}, orient="row").write_csv(
            folder / "sheet.csv"
        )
        sheets.append(read_annotations(folder / "sheet.csv", task_type, items))
    verdicts, row = aggregate(items, sheets, task_type, settings)
    changed = {verdict.item.id: verdict.changed for verdict in verdicts}
    return [changed.get(each.id) for each, _ in cases], row


def test_similarity_follows_the_variance_cut_and_the_change_of_one(tmp_path):
    cases = [
        (item(1, "3.0"), ["4", "4", "４"]),  # exactly 1 higher
        (item(2, "3.2"), ["4", "4", "4"]),
        (item(3, "0.0"), ["1", "2", "3"]),  # variance 2/3, or 1 with n - 1
        (item(4, "0.0"), ["0", "0", "3"]),  # variance 2
        (item(5, "0.0"), ["5", "5", None]),
        (item(6, "0.0", edited=None), ["2", "2", "2"]),
    ]
    changed, row = judged(tmp_path, "similarity", cases)
    assert changed == [True, False, True, None, None, None]
    assert [row[k] for k in ["n", "important", "dropped_no_agreement", "unanswered"]] == [
        3,
        2 / 3,
        1,
        1,
    ]
    assert (row["unedited_n"], row["unedited_changed"]) == (1, 1)
    # 7 of 12 pairs agree; chance is (36 + 4 + 1 + 1 + 4) / 144.
    assert row["kappa"] == pytest.approx((7 / 12 - 46 / 144) / (1 - 46 / 144))
    by_sample = judged(
        tmp_path, "similarity", cases, PAPER.model_copy(update={"variance": "sample"})
    )
    assert by_sample[0][:3] == [True, False, None]


def test_multiple_choice_takes_what_two_annotators_chose(tmp_path):
    answers = [
        ["1", "1", "2"],
        ["2", "犬", "1"],
        ["1,2", "２、1", "1"],  # several choices: the old answer and a new one
        ["1,2", "1", "1,3"],
        ["存在しない", "存在しない", "1"],
        ["1", "2", "3"],
        ["わからない", "わからない", "1"],
    ]
    cases = [(item(n, "1", ["猫", "犬", "鳥"]), given) for n, given in enumerate(answers)]
    changed, row = judged(tmp_path, "choice", cases)
    assert changed == [False, True, True, False, True, None, None]
    assert (row["n"], row["important"], row["dropped_no_agreement"]) == (5, 0.6, 2)


def test_a_span_changes_or_disappears(tmp_path):
    answers = [["東京", " 東京", "雨"], ["雨", "雨", "東京"], ["存在しない"] * 3]
    assert judged(tmp_path, "span", [(item(n, "東京"), a) for n, a in enumerate(answers)])[0] == [
        False,
        True,
        True,
    ]


@pytest.mark.parametrize(
    ("task_type", "answer"),
    [
        ("similarity", "6"),
        ("similarity", "3.5"),
        ("choice", "1,存在しない"),
        ("classification", "1,2"),
        ("span", "大阪"),
    ],
)
def test_an_impossible_answer_is_refused_by_row(tmp_path, task_type, answer):
    with pytest.raises(InputError, match="row 2: the answer is not"):
        judged(tmp_path, task_type, [(item(1, "1", ["猫", "犬"]), [answer] * 3)])


def test_a_half_filled_review_gives_table_6(tmp_path):
    rows = review_rows([item(n, "1") for n in range(4)])
    filled = rows.with_columns(
        decision=pl.Series(["Keep", "edit", "exclude", None]),
        edited=pl.Series([None, "雨だ。", None, None]),
    )
    filled.write_csv(tmp_path / "review.csv")
    kept, counts = read_review(tmp_path / "review.csv", "own")
    assert counts == {"edited": 1, "excluded": 1, "kept": 2, "unreviewed": 1}
    assert {each.shown["text"] for each in kept} == {"雨が降る。東京の0", "雨だ。東京の1"}
    filled.with_columns(decision=pl.lit("keep")).write_csv(tmp_path / "review.csv")
    with pytest.raises(InputError, match="row 3: edited is filled in"):
        read_review(tmp_path / "review.csv", "own")


def test_a_correction_in_the_wrong_column_is_not_passed_over(tmp_path):
    rows = review_rows([item(1, "1")]).with_columns(
        proposed=pl.lit("雨だ。"), decision=pl.lit("keep")
    )
    rows.write_csv(tmp_path / "review.csv")
    with pytest.raises(InputError, match="row 2: proposed was changed"):
        read_review(tmp_path / "review.csv", "own")


def test_annotators_get_unedited_items_too_and_never_the_label():
    mixed = to_annotate([item(n, "4.25") for n in range(20)], 0.2, seed=0)
    assert (len({each.id for each in mixed}), sum(each.edited is None for each in mixed)) == (24, 4)
    assert not any("4.25" in each.question for each in mixed)


@pytest.mark.parametrize(
    "name", ["jsts", "jnli", "jcommonsenseqa", "jsquad_context", "jsquad_question"]
)
def test_every_jglue_task_gives_items_whose_cue_can_be_replaced(data, name):
    benchmark = Benchmark(
        **yaml.safe_load((ROOT / "config/config.yaml").read_text())["negation"]["benchmarks"][name]
    )
    file = data / "jglue" / benchmark.files[1]
    rows = pl.concat(sentence_batches([file], benchmark.texts))
    rows = rows.with_columns(cue_column(list(map(find_cues, rows["text"]))))
    items = draw_items({0: file}, benchmark.texts, benchmark.task, rows, seed=0)
    assert len(items) == min(rows["cues"].list.len().sum(), benchmark.task.most_items or 10**6)
    for each in items:
        assert replace(each, edited=each.sentence).question == each.question
        assert each.marked in replace(each, edited=each.marked).question
        assert not each.options or 1 <= int(each.label[0]) <= len(each.options)
