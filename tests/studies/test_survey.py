import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

from rashisa.survey import categorical
from rashisa.survey.examples import Examples
from rashisa.survey.generator import simulate
from rashisa.survey.prompts import write_reply
from rashisa.survey.respondents import personas_from_files, personas_from_margins, respondents
from rashisa.survey.tables import baseline_table, distance_table

FILES = ROOT / "resources/survey"
FIVE = ["全くない", "1日程度", "2-3日程度", "4-5日程度", "ほぼ毎日"]


def people(personas):
    return respondents(personas, FILES / "attributes.yaml", FILES / "income.tsv", seed=0)


@pytest.fixture(scope="module")
def answers():
    drawn = people(personas_from_margins(FILES / "margins.yaml", 200_000, seed=0))
    return simulate(drawn, FILES / "questions.yaml", FILES / "rules.yaml", seed=0)


def test_real_personas_become_attributes(data):
    table = people(personas_from_files([data / "personas/nemotron-50.parquet"], 50, seed=0))
    assert (table["子供"] == "あり").sum() == 23
    assert (table["婚姻状況"] == "既婚").sum() == 30
    assert (table["居住地"] == "中部・近畿").sum() == 19


def test_the_truth_follows_the_rule_and_the_answers_converge_to_it(answers):
    profile = "婚姻状況: 既婚\n子供: あり\n居住地: 関東"
    cell = answers.filter(pl.col("profile").str.contains(f"年代: 60代\n{profile}"))
    truth = cell.filter(question="家計簿をつけている")["truth"][0]
    assert np.log(truth[0] / truth[1]) == pytest.approx(np.log(3) + 4 * 0.3)
    large = answers.filter(pl.col("respondents") > 1000)
    assert len(large) > 56
    for size, truth, counts in large.select("respondents", "truth", "counts").rows():
        assert np.array(counts) / size == pytest.approx(truth, abs=0.07)


def test_seven_of_56_questions_are_unseen_and_in_no_example(answers):
    unseen = set(answers.filter(~pl.col("seen"))["question"])
    assert (answers["question"].n_unique(), len(unseen)) == (56, 7)
    examples = Examples(answers, "$profile $questions", str, 300, most_questions=20, seed=0)
    prompts = [prompt for prompt, _ in examples]
    assert not any(question in prompt for question in unseen for prompt in prompts)
    assert {prompt.count("## 設問") for prompt in prompts} == set(range(1, 21))


@given(st.lists(st.integers(0, 500), min_size=5, max_size=5).filter(any))
def test_a_written_distribution_reads_back_within_rounding(counts):
    shares = categorical.read(FIVE, categorical.write(FIVE, counts))
    assert shares == pytest.approx(np.array(counts) / sum(counts), abs=0.01)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("いいえ：６０％\nはい: 20 %", [0.25, 0.75]),
        ("はい: 100%", [1, 0]),
        *(
            (text, None)
            for text in [
                "",
                "はい: 0%",
                "はい: 5%\nはい: 6%",
                "たぶん: 50%",
                "はい: 30%\nいいえ: 7",
            ]
        ),
    ],
)
def test_the_reader_copes_with_loose_text_and_guesses_nothing(text, expected):
    assert categorical.read(["はい", "いいえ"], text) == expected


def test_a_perfect_model_is_at_distance_zero_and_an_unreadable_one_at_uniforms(answers):
    asked = answers.filter(pl.col("cell") < 5)
    perfect = [
        write_reply([categorical.write(*row)]) for row in asked.select("options", "truth").rows()
    ]
    replies = pl.concat(
        asked.select(
            "cell", "question", reply=reply, representation=pl.lit(name), noise=pl.lit("none")
        )
        for name, reply in [("perfect", pl.Series(perfect)), ("unreadable", pl.lit("?"))]
    )
    table, uniform = distance_table(answers, replies, 0), baseline_table(answers, asked, 0)
    assert table["questions"].to_list() == ["seen", "unseen"] * 2
    assert table["unparsed"].to_list() == [0, 0, 1, 1]
    assert table["l2"][:2].max() < 0.01
    assert table["l2"][2:].to_list() == pytest.approx(uniform["l2"].to_list())
    assert uniform["entropy"].to_list() == pytest.approx([1, 1])
    seen = asked.filter("seen")["truth"].to_list()
    by_hand = np.mean([sum((p - 1 / len(truth)) ** 2 for p in truth) ** 0.5 for truth in seen])
    assert uniform["l2"][0] == pytest.approx(by_hand)
