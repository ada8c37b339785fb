import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import jensenshannon
from scipy.stats import poisson, wasserstein_distance
from support import ROOT

from rashisa.jobs.errors import InputError
from rashisa.survey.baselines import baseline_table
from rashisa.survey.cells import choose_cells
from rashisa.survey.distances import by_cell
from rashisa.survey.estimates import estimates
from rashisa.survey.examples import Examples, noisy_shares
from rashisa.survey.generator import simulate
from rashisa.survey.prompts import first_answer, write_answer
from rashisa.survey.respondents import personas_from_files, personas_from_margins, respondents
from rashisa.survey.settings import REPRESENTATIONS, UNITS, NoiseLevel
from rashisa.survey.tables import distance_table, step_table
from rashisa.survey.units import Question, load_unit

FILES = ROOT / "resources/survey"
TWO, THREE = Question(["はい", "いいえ"]), Question(["はい", "どちらとも言えない", "いいえ"])
FIVE = Question(["全くない", "1日程度", "2-3日程度", "4-5日程度", "ほぼ毎日"], [0, 1, 2, 4, 6])


def unit(name):
    return load_unit(f"{UNITS}.{name}")


def dice():
    return np.random.default_rng(0)


def people(personas, income=FILES / "income.tsv"):
    return respondents(personas, FILES / "attributes.yaml", income, seed=0)


@pytest.fixture(scope="module")
def answers():
    drawn = people(personas_from_margins(FILES / "margins.yaml", 200_000, seed=0))
    return simulate(drawn, FILES / "questions.yaml", FILES / "rules.yaml", seed=0)


def test_real_personas_become_attributes(data):
    table = people(personas_from_files([data / "personas/nemotron-50.parquet"], 50, seed=0))
    assert (table["子供"] == "あり").sum() == 23
    assert (table["婚姻状況"] == "既婚").sum() == 30
    assert (table["居住地"] == "中部・近畿").sum() == 19


def test_income_can_be_drawn_by_residence(tmp_path):
    personas = personas_from_margins(FILES / "margins.yaml", 200, seed=0)
    rows = [(name, 900 * (name == "関東地方"), 5) for name in personas["region"].unique()]
    table = pl.DataFrame(rows, ["region", "income", "weight"], orient="row")
    table.write_csv(tmp_path / "income.csv")
    drawn = people(personas, tmp_path / "income.csv")
    assert ((drawn["年収"] == "600万円超") == (drawn["居住地"] == "関東")).all()
    table.filter(income=0).write_csv(tmp_path / "income.csv")
    with pytest.raises(InputError, match=r"no income class for.*関東地方"):
        people(personas, tmp_path / "income.csv")


def test_the_truth_follows_the_rule_and_the_answers_converge_to_it(answers):
    profile = "婚姻状況: 既婚\n子供: あり\n居住地: 関東"
    cell = answers.filter(pl.col("profile").str.contains(f"年代: 60代\n{profile}"))
    truth = cell.filter(question="家計簿をつけている")["truth"][0]
    assert np.log(truth[0] / truth[1]) == pytest.approx(np.log(3) + 4 * 0.3)
    large = answers.filter(pl.col("respondents") > 1000)
    assert len(large) > 56
    for size, truth, counts in large.select("respondents", "truth", "counts").rows():
        assert np.array(counts) / size == pytest.approx(truth, abs=0.07)


@pytest.mark.parametrize("name", REPRESENTATIONS)
def test_seven_of_56_questions_are_unseen_and_in_no_example(answers, name):
    unseen = set(answers.filter(~pl.col("seen"))["question"])
    assert (answers["question"].n_unique(), len(unseen)) == (56, 7)
    examples = Examples(answers, unit(name), NoiseLevel(), "$profile $questions", str, 200, 20, 0)
    prompts = [prompt for prompt, _, _ in examples]
    assert not any(question in prompt for question in unseen for prompt in prompts)
    assert {prompt.count("## 設問") for prompt in prompts} == set(range(1, 21))
    assert len({prompt[-8:] for prompt in prompts if "ID: " in prompt}) == 200 * (name == "with_id")


@st.composite
def distributions(draw, questions):
    question = draw(st.sampled_from(questions))
    size = len(question.options)
    counts = draw(st.lists(st.integers(0, 500), min_size=size, max_size=size).filter(any))
    return question, np.array(counts) / sum(counts)


def round_trip(name, question, shares, random):
    return unit(name).read(question, unit(name).write(question, shares, random))


@given(distributions([TWO, THREE, FIVE]))
def test_percentages_read_back_within_rounding(case):
    assert round_trip("categorical", *case, dice()) == pytest.approx(case[1], abs=0.01)


@given(distributions([TWO, THREE]))
def test_a_normal_reads_back_within_rounding(case):
    assert round_trip("moments", *case, dice()) == pytest.approx(case[1], abs=0.015)


@given(st.floats(0, 12))
def test_a_poisson_reads_back_within_rounding(rate):
    shares = np.diff([0, *poisson.cdf([0, 1, 3, 5], rate), 1])
    assert round_trip("moments", FIVE, shares, dice()) == pytest.approx(shares, abs=0.01)


@pytest.mark.parametrize("name", ["individual", "with_id", "answer_probability", "several"])
@given(case=distributions([TWO, THREE, FIVE]))
def test_answers_read_back_as_the_distribution_on_average(name, case):
    random = dice()
    found = np.mean([round_trip(name, *case, random) for _ in range(200)], 0)
    assert found == pytest.approx(case[1], abs=0.13)
    assert not found[case[1] == 0].any()


@pytest.mark.parametrize(
    ("name", "question", "text", "expected"),
    [
        ("categorical", TWO, "いいえ：６０％\nはい: 20 %", [0.25, 0.75]),
        ("categorical", TWO, "はい: 100%", [1, 0]),
        *(("categorical", TWO, text, None) for text in ["", "はい: 0%", "はい: 5%\nはい: 6%"]),
        *(("categorical", TWO, text, None) for text in ["たぶん: 50%", "はい: 30%\nいいえ: 7"]),
        ("individual", FIVE, " １ 日程度\n", [0, 1, 0, 0, 0]),
        ("individual", TWO, "はい。", None),
        ("several", TWO, "いいえ\n\nはい\nいいえ\nいいえ", [0.25, 0.75]),
        ("moments", TWO, "Ｎ（－０．５，　０．５）", [0.1587, 0.8413]),
        ("moments", THREE, "N(0.5, 1)", [0.5, 0.3413, 0.1587]),
        ("moments", FIVE, "poisson(０)", [1, 0, 0, 0, 0]),
        *(("moments", TWO, text, None) for text in ["N(0, 0)", "N(1)", "Poisson(1)"]),
    ],
)
def test_readers_cope_with_loose_text_and_guess_nothing(name, question, text, expected):
    assert unit(name).read(question, text) == (expected and pytest.approx(expected, abs=1e-4))


def test_an_answer_that_was_cut_off_is_not_read():
    assert first_answer("## 回答 1\nはい: 30%\n", finished=False) == ""
    assert first_answer("## 回答 １\nはい\n## 回答 2\nい", finished=False).split() == ["はい"]


def test_each_kind_of_noise_has_its_stated_spread():
    def first_share(subsampled, **level):
        random, level = dice(), NoiseLevel(**level)
        return np.array([noisy_shares([30, 10], level, subsampled, random)[0] for _ in range(4000)])

    assert set(first_share(True)) == set(first_share(False)) == {0.75}
    half = first_share(True, sample_rate=0.5, logit_deviation=9)
    assert (half.mean(), half.var()) == pytest.approx((0.75, 0.75 * 0.25 / 39), rel=0.06)
    perturbed = first_share(False, sample_rate=0.1, logit_deviation=0.5)
    assert np.log(perturbed / (1 - perturbed)).std() == pytest.approx(0.5 * 2**0.5, rel=0.05)
    control = first_share(True, dirichlet=0.8)
    assert (control.mean(), control.var()) == pytest.approx((0.5, 0.25 / 2.6), rel=0.05)


def measured(name, truths, replies):
    found = estimates(unit(name), replies, truths, 50, dice())
    labels = {"representation": name, "noise": "none", "seed": "0"}
    cells = by_cell(found, truths, ["step", "estimate"])
    return cells.with_columns(**{key: pl.lit(value) for key, value in labels.items()})


def written(truths, step, texts):
    return truths.select("cell", "question", step=step, reply=texts, finished=True)


def perfect_replies(truths):
    write = unit("categorical").write
    return pl.Series(
        write_answer(1, write(Question.of(row), np.array(row["truth"]), None))
        for row in truths.to_dicts()
    )


def test_the_checkpoint_is_picked_on_validation_cells_and_unread_runs_get_no_distance(answers):
    truths = choose_cells(answers, test=6, validation=3, seed=0)
    perfect = perfect_replies(truths)
    # Step 1 is right on the validation cells alone, and step 2 on the test cells alone.
    replies = pl.concat(
        written(truths, step, pl.when(role=role).then(perfect).otherwise(pl.lit("?")))
        for step, role in [(1, "validation"), (2, "test")]
    )
    cells = measured("categorical", truths, replies)
    table = distance_table(cells, 0).sort("questions")
    assert table.select("step", "unparsed", "l2_parsed").unique().rows() == [(1, 1, None)]
    assert table["l2_best_checkpoint"].max() < 0.01
    assert table.select("l2", "l2_low", "entropy", "wasserstein").unique().rows() == [(None,) * 4]
    assert "cannot be read in 1 of 1 runs" in table["note"][0]
    assert step_table(cells).filter(step=1)["l2"].null_count() == 2


def test_the_unread_part_of_a_mostly_readable_run_counts_as_uniform(answers):
    truths = choose_cells(answers, test=6, validation=3, seed=0)
    is_lost = pl.col("cell") == truths.filter(role="test")["cell"][0]
    replies = written(
        truths, 1, pl.when(is_lost).then(pl.lit("?")).otherwise(perfect_replies(truths))
    )
    cells = measured("categorical", truths, replies)
    row = distance_table(cells, 0).filter(questions="seen").row(0, named=True)
    assert (row["unparsed"], row["note"]) == (pytest.approx(1 / 6), None)
    assert row["l2_parsed"] < 0.01 < row["l2"]
    seen = [np.array(truth) for truth in truths.filter("seen", is_lost)["truth"]]
    even = [(p, np.full(len(p), 1 / len(p)), np.linspace(0, 1, len(p))) for p in seen]
    expected = [
        (np.linalg.norm(p - q), jensenshannon(p, q, 2), wasserstein_distance(x, x, p, q))
        for p, q, x in even
    ]
    found = cells.filter(is_lost, questions="seen").select("l2", "jensen_shannon", "wasserstein")
    assert found.row(0) == pytest.approx(np.mean(expected, 0))


def test_a_readable_checkpoint_is_picked_even_where_uniform_shares_would_be_nearer(answers):
    truths = choose_cells(answers, test=2, validation=1, seed=0)
    extreme = pl.col("options").list.last() + ": 100%"
    replies = pl.concat([written(truths, 1, pl.lit("?")), written(truths, 2, extreme)])
    cells = measured("categorical", truths, replies)
    assert cells.filter(step=1)["l2"].mean() < cells.filter(step=2)["l2"].mean()
    assert distance_table(cells, 0).select("step", "unparsed").unique().rows() == [(2, 0)]


def test_a_perfect_single_answer_model_is_exact_and_off_by_sampling_alone(answers):
    truths = choose_cells(answers, test=30, validation=3, seed=0)
    replies = truths.select("cell", "question", step=1, probabilities="truth")
    table = distance_table(measured("with_id", truths, pl.concat([replies] * 3)), 0)
    l2 = dict(table.filter(questions="seen").select("estimate", "l2").rows())
    baselines = baseline_table(answers, truths, 50, 0)
    floor = dict(baselines.filter(questions="seen").select("baseline", "l2").rows())
    assert l2["exact"] < 1e-9
    assert l2["sampled"] == pytest.approx(floor["sampled_truth"], rel=0.06)
    # With 200,000 respondents, the generator's own model is recovered.
    assert floor["logit"] < 0.01 < floor["own_sample"] < floor["overall"] < floor["uniform"]
    unseen = dict(baselines.filter(questions="unseen").select("baseline", "l2").rows())
    assert set(unseen) == {"uniform", "sampled_truth", "moments_fit", "same_options"}
