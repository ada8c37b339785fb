"""`ask_survey`, and the controls of the scorecard's two survey measures."""

import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch
from scipy.stats import pearsonr, ttest_1samp
from support import ROOT
from tiny import save_network, save_tiny

from rashisa.files.documents import read_yaml
from rashisa.files.settings import Parsing
from rashisa.jobs.errors import InputError
from rashisa.lm.model import load
from rashisa.stats.intervals import RESAMPLES
from rashisa.survey.agreement import survey_measures
from rashisa.survey.cells import choose_questions, group_name
from rashisa.survey.orders import letters, rotations
from rashisa.survey.questions import read_questions
from rashisa.survey.real import read_survey
from rashisa.survey.settings import Design, RealSurvey, ScorecardSurvey
from rashisa.survey.untuned import ask_survey

FUKUI = ScorecardSurvey.model_validate({})
QUESTIONS = {"猫?": ["はい", "いいえ"], "朝?": ["なし", "パン", "米"]}
GROUPS = [{"性別": "女", "年代": 20}, {"性別": "男", "年代": 60}]
SHORT_PROMPT = "$question\n$options\n$group\n"


@pytest.fixture(scope="module")
def model(tiny_folder):
    return load(tiny_folder)


def scripted(model, weight):
    """A model that reads the prompt. `weight(prompt, letter, option)` is its probability."""

    def logprobs(paths):
        texts = (model.vocabulary.decode(path.tokens) for path in paths)
        cases = ((t[:-1], t[-1], re.search(rf"(?m)^{t[-1]}\. (.*)", t)[1]) for t in texts)
        return [[np.log(weight(*case))] for case in cases]

    stand_in = replace(model)
    stand_in.logprobs = logprobs
    return stand_in


def read_fukui(file, **changes):
    questions = read_questions(ROOT / "resources" / FUKUI.question_file, Parsing(), [])
    design = FUKUI.part(Design).model_copy(update=changes)
    return read_survey(file, questions, design, FUKUI.parsing("answers"), 0)


@pytest.fixture(scope="module")
def members(data):
    """The twelve months in one table, which is read much faster than twelve files."""
    return pl.read_csv(data / "fukui/*.csv.gz", infer_schema=False).drop_nulls("会員ID")


@pytest.fixture(scope="module")
def fukui(members, tmp_path_factory):
    members.write_csv(file := tmp_path_factory.mktemp("fukui") / "all.csv")
    answers, counts = read_fukui(file)
    return choose_questions(answers, None, 0), counts


@pytest.fixture(scope="module")
def truths(fukui):
    return fukui[0]


@pytest.fixture(scope="module")
def few(truths):
    """Twelve questions of two options for four groups, which a tiny model answers quickly."""
    groups = pl.col("profile").str.contains("[26]0代")
    return choose_questions(truths.filter(groups, pl.col("options").list.len() == 2), 12, 0)


def measured(model, truths):
    groups = truths.select(group_name()).unique()
    replies = ask_survey(
        model, truths.unique("question"), groups, prompt=SHORT_PROMPT, by_order=True
    )
    return survey_measures(truths, replies, 0)


def as_replies(rows, column):
    """The replies of a model whose shares are proportional to this column in every order."""
    replies = []
    for row in rows.with_columns(group_name()).iter_rows(named=True):
        share = dict(zip(row["options"], np.divide(row[column], sum(row[column])), strict=True))
        for order, shown in enumerate(rotations(row["options"])):
            for letter, option in zip(letters(len(shown)), shown, strict=True):
                key = row["group"], row["question"], order, letter, option
                replies.append((*key, share[option], 1.0))
    columns = ["group", "question", "order", "letter", "option", "share", "on_letters"]
    return pl.DataFrame(replies, columns, orient="row")


@pytest.mark.parametrize("template", [None, "{{ messages[0].content }}<|user|>"])
def test_shares_are_the_networks_own_probabilities_averaged_over_both_orders(tmp_path, template):
    tiny = load(save_tiny(tmp_path, "llama", chat_template=template))
    tokenizer, found = tiny.vocabulary.tokenizer, []
    for first, second in [("はい", "いいえ"), ("いいえ", "はい")]:
        text = f"猫?\nA. {first}\nB. {second}\n性別: 女, 年代: 20\n"
        tokens = tokenizer.encode(f"{text}<|user|>" if template else f"<s>{text}")
        with torch.no_grad():
            after = tiny.network(torch.tensor([tokens])).logits[0, -1].softmax(0)
        found.append(after[tokenizer.convert_tokens_to_ids(["A", "B"])].numpy())
    yes = (found[0][0] / found[0].sum() + found[1][1] / found[1].sum()) / 2
    rows = ask_survey(tiny, QUESTIONS, GROUPS, prompt=SHORT_PROMPT).head(2)
    assert rows["option"].to_list() == ["はい", "いいえ"]
    assert rows["share"].to_list() == pytest.approx([yes, 1 - yes], abs=1e-5)
    assert rows["on_letters"][0] == pytest.approx(np.sum(found) / 2, rel=1e-4)


def test_lists_dicts_frames_and_a_folder_give_the_same_shares(model, tiny_folder):
    import pandas as pd

    expected = ask_survey(model, QUESTIONS, GROUPS)
    assert expected.columns == [
        "group",
        "性別",
        "年代",
        "question",
        "option",
        "share",
        "on_letters",
    ]
    rows = [{"question": text, "options": own} for text, own in QUESTIONS.items()]
    joined = {"question": list(QUESTIONS), "options": ["|".join(o) for o in QUESTIONS.values()]}
    for given in [
        (tiny_folder, rows, {"性別": ["女", "男"], "年代": [20, 60]}),
        (model, pl.DataFrame(rows), pl.DataFrame(GROUPS)),
        (model, pd.DataFrame(rows), pd.DataFrame(GROUPS)),
        (model, joined, GROUPS),
    ]:
        assert ask_survey(*given).equals(expected)
    assert ask_survey(model, rows[0])["group"].to_list() == ["全員"] * 2
    described = ask_survey(model, QUESTIONS, ["性別: 女, 年代: 20", "性別: 男, 年代: 60"])
    assert described["share"].equals(expected["share"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"questions": ["猫?"]}, "questions, row 1: give `question` and `options`"),
        ({"questions": {"猫?": ["はい"]}}, "questions, row 1:\n  options: list at least 2"),
        ({"questions": []}, "questions is empty"),
        ({"groups": [*GROUPS, GROUPS[0]]}, "groups, rows 1 and 3"),
        ({"groups": {"share": "大"}}, "rename share"),
        ({"prompt": "$question $options"}, r"prompt must hold .*\$group"),
    ],
)
def test_a_wrong_argument_is_refused_before_the_model_is_loaded(arguments, message):
    with pytest.raises(InputError, match=message):
        ask_survey("no model is read", **{"questions": QUESTIONS} | arguments)


def test_no_letter_begins_another_however_many_options_there_are():
    assert letters(3) == ["A", "B", "C"]
    assert (len(set(letters(47))), set(map(len, letters(47)))) == (47, {2})


def test_fukui_has_fifty_questions_for_twelve_groups_and_the_overlay_reads_it_the_same(fukui):
    truths, counts = fukui
    assert (truths["question"].n_unique(), truths["profile"].n_unique()) == (50, 12)
    left_out = counts["dropped_missing_attribute"] + counts["dropped_repeats"]
    assert counts["rows"] - left_out == counts["respondents"] == 13_012
    overlay = RealSurvey(**read_yaml(ROOT / "config/fukui.yaml", dict)["survey"]["real"])
    assert overlay.model_dump() == FUKUI.model_dump(exclude={"most_questions"})


def test_another_source_inherits_none_of_fukuis_columns():
    own = ScorecardSurvey(source="mine", attributes=["町"])
    assert (own.files, own.question_file, own.columns, own.codes) == (None, None, {}, {})


def test_a_stand_in_that_draws_held_out_peoples_answers_has_human_in_its_interval(
    members, tmp_path
):
    """Its people are taken out of the survey, and are as many as the other respondents."""
    is_apart = pl.col("会員ID").cast(pl.Int64) % 17 < 7
    members.filter(is_apart).write_csv(tmp_path / "apart.csv")
    members.filter(~is_apart).write_csv(tmp_path / "survey.csv")
    truths = choose_questions(read_fukui(tmp_path / "survey.csv")[0], None, 0)
    apart, _ = read_fukui(tmp_path / "apart.csv", held_out_share=1e-9)
    replies = as_replies(apart.join(truths, ["profile", "question"], "semi"), "counts")
    for measure in survey_measures(truths, replies, 0):
        assert measure.low < measure.human < measure.high
        assert not measure.low < measure.baseline < measure.high
        assert measure.note is None


def test_the_measures_are_mean_l2_and_pearsons_correlation_of_pairwise_differences(few):
    shares = np.random.default_rng(0).dirichlet([1, 1], len(few))
    rows = few.sort("question", "profile").with_columns(own=pl.Series(shares.tolist()))
    distance, correlation = survey_measures(few, as_replies(rows, "own"), 0)
    truth = np.array(rows["truth"].to_list())
    assert distance.value == pytest.approx(np.linalg.norm(shares - truth, axis=1).mean())
    assert distance.baseline == pytest.approx(np.linalg.norm(0.5 - truth, axis=1).mean())
    sides = (side.reshape(12, 4, 1, 2) - side.reshape(12, 1, 4, 2) for side in (shares, truth))
    assert correlation.value == pytest.approx(pearsonr(*map(np.ravel, sides)).statistic)
    assert (correlation.n, correlation.units) == (48, 12)


def test_every_model_gets_the_same_resamples_whatever_the_order_of_rows(few):
    first, second = (
        survey_measures(rows, as_replies(rows, "counts"), 0) for rows in (few, few.reverse())
    )
    assert first == second
    assert all(len(measure.deviations) == 2 * RESAMPLES for measure in first)


def test_people_who_do_not_differ_by_group_give_no_correlation_with_each_other(truths):
    random, rows = np.random.default_rng(0), truths.filter(pl.col("options").list.len() == 2)
    held_out, others = (random.multinomial(n, [0.3, 0.7], len(rows)) for n in (30, 70))
    rows = rows.with_columns(
        truth=pl.Series((held_out / 30).tolist()), counts=pl.Series(others.tolist())
    )
    _, correlation = survey_measures(rows, as_replies(rows, "counts"), 0)
    assert correlation.human == pytest.approx(correlation.value)
    assert correlation.low < 0 < correlation.high


def test_a_chance_bias_by_group_that_all_questions_share_is_rarely_significant(truths):
    """People get such a bias too. Resampling only the questions finds most pairs significant."""
    random, rows = np.random.default_rng(0), truths.filter(pl.col("options").list.len() == 2)
    groups, found = rows["profile"].rank("dense").to_numpy() - 1, 0

    def biased():
        yes = 0.5 + random.normal(0, 0.05, 12)[groups] + random.normal(0, 0.05, len(rows))
        return pl.Series(np.column_stack([yes, 1 - yes]).tolist())

    for _ in range(20):
        drawn = rows.with_columns(truth=biased(), own=biased())
        _, correlation = survey_measures(drawn, as_replies(drawn, "own"), 0)
        found += not correlation.low < 0 < correlation.high
    assert found <= 4


def test_random_weights_over_ten_seeds_are_no_better_than_the_baselines(model, few, tmp_path):
    from transformers import AutoModelForCausalLM

    gains = []
    for seed in range(10):
        folder = save_network(tmp_path, "llama", model.network.config.vocab_size, seed)
        random = replace(model, network=AutoModelForCausalLM.from_pretrained(folder))
        distance, correlation = measured(random, few)
        gains.append([distance.baseline - distance.value, correlation.value])
    assert (ttest_1samp(gains, 0, alternative="greater").pvalue > 0.025).all()


def test_a_planted_group_effect_is_found_through_a_preference_for_a_letter(model, few):
    rows = few.select("question", group_name(), "options", "counts").rows()
    counts = {(text, group): dict(zip(*rest, strict=True)) for text, group, *rest in rows}

    def weight(prompt, letter, option):
        lines = prompt.splitlines()
        own = counts[lines[0], lines[-1]]
        return (own[option] + 0.5) / sum(own.values()) * (0.9 if letter == "A" else 0.6)

    distance, correlation = measured(scripted(model, weight), few)
    assert distance.high < distance.baseline / 4
    assert correlation.low > 0.3
    assert correlation.value == pytest.approx(correlation.human, abs=0.02)
    assert correlation.note is None


def test_a_model_that_always_gives_one_letter_is_uniform_and_is_named_as_constant(model, few):
    always_b = scripted(model, lambda _, letter, __: 0.09 if letter == "B" else 0.01)
    distance, correlation = measured(always_b, few)
    assert distance.value == pytest.approx(distance.baseline)
    assert "constant answer: it prefers the letter B in 100%" in distance.note
    assert "Only 10.0% of its probability" in distance.note
    assert correlation.value is None


def test_a_model_that_always_gives_one_option_is_named_as_constant(model, few):
    distance, _ = measured(scripted(model, lambda *case: 0.9 if case[2] == "はい" else 0.1), few)
    assert "constant answer: questions with the same options" in distance.note


@pytest.mark.parametrize(("kept", "note"), [(0, "It ignores the"), (0.01, "It nearly ignores the")])
def test_a_model_that_ignores_the_group_is_close_to_people_and_is_named_as_such(truths, kept, note):
    parts = []
    for rows in truths.partition_by("question"):
        counts = np.array(rows["counts"].to_list())
        own, overall = counts / counts.sum(1, keepdims=True), counts.sum(0) / counts.sum()
        parts.append(rows.with_columns(own=pl.Series((overall + kept * (own - overall)).tolist())))
    distance, correlation = survey_measures(truths, as_replies(pl.concat(parts), "own"), 0)
    assert distance.high < distance.baseline / 4
    assert correlation.note.startswith(note)
    assert (correlation.value is None) == (not kept)
