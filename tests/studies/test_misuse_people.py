import numpy as np
import polars as pl
import pytest
from support import ROOT

from rashisa.files.settings import Parsing
from rashisa.files.sheets import write_sheet
from rashisa.jobs.errors import InputError
from rashisa.misuse.answers import count_answers
from rashisa.misuse.labelling import read_labels
from rashisa.misuse.questionnaire import draw_questions, plain_forms, yahoo_upload
from rashisa.misuse.settings import Exclusions, Questionnaire
from rashisa.misuse.tables import ceiling
from rashisa.misuse.variants import dpo_examples, sft_examples, with_folds

DESIGN = Questionnaire(items=300, respondents=400, questions=90, checks=10)
RULES = (
    Exclusions(lowest_check_accuracy=0.7, fewest_seconds=60, fewest_answers=3),
    Parsing(
        columns={"respondent": "回答者", "question": "設問ID", "answer": "回答", "seconds": "秒"}
    ),
)


@pytest.fixture(scope="module")
def questions():
    rows = [(f"c{n}", '="a"<b>##\t', f"誤{n % 350}", f"正{n % 350}", "。") for n in range(500)]
    dataset = pl.DataFrame(rows, ["id", "left", "misuse", "correct", "right"], orient="row")
    return draw_questions(dataset, ROOT / "resources/misuse/checks.tsv", DESIGN, seed=0)


def test_forms_have_90_questions_with_10_checks_and_balanced_coverage(questions):
    forms = plain_forms(questions, DESIGN, 0).join(questions, left_on="question", right_on="id")
    each = forms.group_by("respondent").agg(pl.col("question").n_unique(), pl.col("check").sum())
    assert each.drop("respondent").unique().rows() == [(90, 10)]
    assert set(forms.filter(check=False)["question"].value_counts()["count"]) == {106, 107}
    assert (forms["option1"] == forms["correct"]).mean() == pytest.approx(0.5, abs=0.02)
    assert questions["correct"].is_unique().all()


def test_the_upload_keeps_to_the_platforms_format(questions):
    upload = yahoo_upload(questions)
    ids, is_check, answer, label, options = upload.get_columns()
    assert ids.str.contains("^[a-z0-9]{1,20}$").all()
    assert (is_check.sum(), answer.count()) == (10, 10)
    assert not label.str.contains('["<>\t]|^=').any()
    assert set(label.str.count_matches("##")) == {1}
    assert set(options.str.count_matches("@")) == {1}
    assert (options.str.split("@").list.first() == questions["correct"]).sum() == 155


def test_simulated_respondents_give_back_the_planted_q_and_exclusions(questions, tmp_path):
    random = np.random.default_rng(0)
    planted = questions.with_columns(
        q=pl.when("check").then(1).otherwise(random.uniform(0.1, 0.9, 310))
    )
    forms = plain_forms(questions, DESIGN, 0).join(planted, left_on="question", right_on="id")
    who, nth_check = pl.col("respondent"), pl.col("check").cum_sum().over("respondent")
    # 1 to 30 answer wrongly: 20 miss four checks, and 10 are too fast. 31 only just passes.
    misses = pl.col("check") & (
        nth_check <= pl.when(who <= 20).then(4).when(who == 31).then(3).otherwise(0)
    )
    right = (
        (pl.Series(random.random(len(forms))) < pl.col("q"))
        & ((who > 30) | pl.col("check"))
        & ~misses
    )
    sheet = forms.select(
        回答者=who.cast(str),
        設問ID="question",
        回答=pl.when(who == 400).then(None).when(right).then("correct").otherwise("misuse"),
        秒=pl.when(who.is_between(21, 30)).then(59).when(who == 31).then(60).otherwise(600),
    )
    stray = pl.DataFrame({"回答者": ["99"], "設問ID": ["nothing"], "回答": ["何か"], "秒": [600]})
    pl.concat([sheet, stray], how="vertical_relaxed").write_csv(tmp_path / "answers.csv")
    items, counts = count_answers(tmp_path / "answers.csv", questions, *RULES)
    assert (counts["failed_checks"], counts["too_fast"], counts["excluded"]) == (20, 10, 30)
    assert (counts["blank_rows"], counts["rows_of_unknown_questions"], counts["items"]) == (
        90,
        1,
        300,
    )
    both = items.join(planted, ["misuse", "correct"])
    assert abs((both["q_human"] - both["q"]).mean()) < 0.01
    assert (both["q_human"] - both["q"]).abs().max() < 0.2
    assert set(items.columns) == {
        "left",
        "misuse",
        "correct",
        "right",
        "answers",
        "correct_answers",
        "q_human",
    }


def test_an_item_needs_three_answers_and_a_strange_answer_is_refused_by_row(questions, tmp_path):
    first, second, check = (questions.row(at, named=True) for at in (0, 1, -1))
    rows = [(who, q["id"], q["correct"], 99) for who in "abc" for q in (check, first, second)][:-1]
    pl.DataFrame(rows, ["回答者", "設問ID", "回答", "秒"], orient="row").write_csv(
        file := tmp_path / "a.csv"
    )
    items, counts = count_answers(file, questions, *RULES)
    assert (items["correct"].to_list(), counts["items_with_too_few_answers"]) == (
        [first["correct"]],
        1,
    )
    file.write_text(file.read_text() + f"c,{second['id']},たぶん,99\n")
    with pytest.raises(InputError, match="row 10: the answer is neither"):
        count_answers(file, questions, *RULES)


def test_a_check_left_blank_is_a_check_missed(questions, tmp_path):
    rows = questions.tail(11).select(
        回答者=pl.lit("a"), 設問ID="id", 回答=pl.when(pl.int_range(11) < 2).then("correct"), 秒=99
    )
    rows.write_csv(tmp_path / "a.csv")
    with pytest.raises(InputError, match=r"all 1 respondents are excluded\. 1 are below lowest_"):
        count_answers(tmp_path / "a.csv", questions, *RULES)


def test_the_ceiling_is_how_well_the_true_q_correlates():
    random = np.random.default_rng(0)
    truth, answers = random.beta(4, 2, 3000), np.full(3000, 10)
    correct = random.binomial(answers, truth)
    assert ceiling(correct, answers, 0) == pytest.approx(
        np.corrcoef(truth, correct)[0, 1], abs=0.02
    )


def test_a_half_filled_label_sheet_reads_back_with_its_text_intact(tmp_path):
    rows = pl.DataFrame(
        {
            "id": ["001", "b", "c"],
            "sentence": ["=1+1<a/b>", "x", "y"],
            "label": [" cognitiveerror", None, "KeystrokeError"],
        }
    )
    write_sheet(rows, tmp_path / "s.xlsx", "説明", {"label": ["CognitiveError", "KeystrokeError"]})
    assert read_labels(tmp_path / "s.xlsx", "audit").rows() == [
        ("001", "=1+1<a/b>", True),
        ("c", "y", False),
    ]
    rows.with_columns(label=pl.lit("maybe")).write_csv(tmp_path / "s.csv")
    with pytest.raises(InputError, match="row 2, 3, 4: label must be one of"):
        read_labels(tmp_path / "s.csv", "audit")


def test_no_pair_is_both_trained_on_and_scored_in_either_direction():
    rows = [("survey", f"a{n}", f"b{n}", "文", n / 10) for n in range(10)] + [
        ("agency", "b3", "a3", "別", 0.9)
    ]
    items = with_folds(
        pl.DataFrame(rows, ["item_set", "misuse", "correct", "left", "q_human"], orient="row"),
        "survey",
        3,
        0,
    )
    for fold in range(3):
        trained = {frozenset(row[1:]) for row in dpo_examples(items, "survey", fold).rows()}
        scored = {
            frozenset(row) for row in items.filter(fold=fold).select("misuse", "correct").rows()
        }
        assert len(scored) in {3, 4}
        assert not trained & scored
    assert dpo_examples(items, "survey", None)["chosen"].to_list() == [
        *(f"a{n}" for n in range(5)),
        *(f"b{n}" for n in range(6, 10)),
    ]
    dataset = pl.DataFrame(
        {"left": ["x", "y", "z"], "misuse": ["a1", "b2", "new"], "correct": ["b1", "a2", "新"]}
    )
    assert sft_examples(dataset, items, "misuse").rows() == [("z", "new")]
