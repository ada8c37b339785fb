import numpy as np
import polars as pl
import pytest

from rashisa.files.settings import Parsing
from rashisa.jobs.errors import InputError
from rashisa.survey.baselines import baseline_table
from rashisa.survey.cells import choose_cells
from rashisa.survey.questions import read_questions
from rashisa.survey.real import read_survey
from rashisa.survey.settings import Design, RealQuestion


def read(tmp_path, rows, options=("はい", "いいえ"), design=None, **parsing):
    pl.DataFrame(rows).write_csv(tmp_path / "a.csv")
    asked = [RealQuestion(question="q", options=options)]
    design = Design(attributes=["性"], **design or {})
    return read_survey(tmp_path / "a.csv", asked, design, Parsing(**parsing), 0)


def chosen(tmp_path, answers, options, **parsing):
    """With nobody held out but the first, who answers nothing."""
    rows = {"性": "女", "q": answers * 100}
    table, _ = read(tmp_path, rows, options, {"held_out_share": 1e-9}, **parsing)
    return [round(count / 100) for count in table["counts"][0]]


@pytest.mark.parametrize(
    "options", [["0回", "1回", "2回"], ["なし", "一回", "二回"], ["0-4", "5-9", "10"]]
)
def test_a_number_that_may_be_a_place_or_a_value_needs_codes(tmp_path, options):
    with pytest.raises(InputError, match=r"row 2, .*(Say which, as in codes|map them in codes)"):
        chosen(tmp_path, [1], options)
    assert chosen(tmp_path, [1, 1, 2], options, codes=dict(enumerate(options))) == [0, 2, 1]
    assert chosen(tmp_path, [1, 1, 2], options, codes={"q": dict(enumerate(options, 1))}) == [
        2,
        1,
        0,
    ]


@pytest.mark.parametrize(
    "options", [["良い", "並", "悪い"], ["20代", "30代", "40代"], ["1.良", "2.並", "3.悪"]]
)
def test_a_number_that_can_only_be_a_place_is_one(tmp_path, options):
    assert chosen(tmp_path, [1.0, 3.0, 3.0], options) == [1, 0, 2]
    with pytest.raises(InputError, match=r"row 2, .*q must be one of"):
        chosen(tmp_path, [0], options)


def test_options_that_are_numbers_or_na_stay_themselves(tmp_path):
    assert chosen(tmp_path, ["NA", "0", "0.0", "001"], ["001", "0", "NA"]) == [1, 2, 1]


def test_spellings_of_a_group_are_one_and_rows_without_a_group_are_counted(tmp_path):
    groups = ["Male", "male", "MALE", "Male", "NA", None, "女"]
    table, counts = read(tmp_path, {"性": groups, "q": "はい"})
    assert table["profile"].to_list() == ["性: Male", "性: 女"]
    assert (counts["dropped_missing_attribute"], counts["respondents"]) == (2, 5)
    with pytest.raises(InputError, match="no row has all of 性"):
        read(tmp_path, {"性": ["NA"], "q": "はい"})


def test_a_header_is_found_whatever_stands_between_its_words(tmp_path):
    (tmp_path / "q.csv").write_text("Question,Options,Counts From\n何度,0回|1回以上,0|1\n")
    assert read_questions(tmp_path / "q.csv", Parsing(), [])[0].counts_from == [0, 1]


def panel(name):
    """Sixty people answer five times each, and each always chooses an option of their own."""
    people = np.tile(np.arange(60), 5)
    return {name: [f"secret{n}" for n in people], "性": "女", "q": [f"案{n + 100}" for n in people]}


OWN_OPTIONS = [f"案{n + 100}" for n in range(60)]


@pytest.mark.parametrize(
    "name",
    ["会員ID", "Respondent No.", "id", "panelistId", "PROLIFIC_PID", "RecipientEmail", "学籍番号"],
)
def test_an_id_with_repeats_is_refused_until_it_is_named_and_then_nobody_is_on_both_sides(
    tmp_path, name
):
    with pytest.raises(InputError, match=f"{name} looks like an id.*300 rows have 60") as refusal:
        read(tmp_path, panel(name), OWN_OPTIONS)
    assert "secret" not in str(refusal.value)

    def on_both_sides(respondent):
        table, _ = read(tmp_path, panel(name), OWN_OPTIONS, columns={"respondent": respondent})
        return ((table["counts"][0] > 0) & (table["truth"][0] > 0)).sum()

    assert on_both_sides(name) == 0 < 40 < on_both_sides(None)


def test_a_category_that_repeats_is_no_id_and_a_unique_id_changes_nothing(tmp_path):
    rows = {"性": "女", "q": ["はい", "いいえ", "はい"] * 40, "area_id": [1, 2] * 60}
    unnamed, _ = read(tmp_path, rows)
    assert read(tmp_path, rows | {"respondent": range(120, 0, -1)})[0].equals(unnamed)


@pytest.mark.parametrize(("repeats", "share"), [("all", 0.75), ("first", 1), ("last", 0.5)])
def test_each_person_weighs_the_same_in_the_truth(tmp_path, repeats, share):
    rows = {"respondent": [1, 2, 2, 2, 2], "性": "女", "q": ["はい"] * 3 + ["いいえ"] * 2}
    design = {"repeats": repeats, "held_out_share": 0.99, "fewest_held_out": 2}
    assert read(tmp_path, rows, design=design)[0]["truth"][0][0] == share
    assert read(tmp_path, rows, design=design | {"fewest_held_out": 3})[0]["truth"][0] is None


def test_an_unseen_question_with_options_of_its_own_has_the_uniform_baseline(tmp_path):
    random = np.random.default_rng(0)
    rows = {name: random.choice(["はい", "いいえ"], 400) for name in ["seen", "new"]}
    pl.DataFrame(rows | {"町": random.choice(list("東西南北"), 400)}).write_csv(tmp_path / "a.csv")
    asked = [
        RealQuestion(question="seen", options=["はい", "いいえ"]),
        RealQuestion(question="new", options=["はい", "いいえ", "謎"], unseen=True),
    ]
    table, _ = read_survey(tmp_path / "a.csv", asked, Design(attributes=["町"]), Parsing(), 0)
    unseen = baseline_table(table, choose_cells(table, 2, 1, 0), 50, 0).filter(questions="unseen")
    assert len(unseen) == 4
    assert (
        unseen.filter(pl.col("baseline").is_in(["uniform", "same_options"]))["l2"].n_unique() == 1
    )


def test_shared_codes_hold_for_a_question_that_lacks_one_of_their_options(tmp_path):
    codes = {1: "いいえ", 2: "はい", 9: "わからない"}
    assert chosen(tmp_path, [1, 1, 2], ["はい", "いいえ"], codes=codes) == [1, 2]
