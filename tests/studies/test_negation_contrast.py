import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import polars as pl
import pytest
from support import ROOT
from tiny import save_tiny

from rashisa.jobs.errors import InputError
from rashisa.lm.model import load
from rashisa.lm.scoring import score_choices
from rashisa.negation import contrast_scoring
from rashisa.negation.contrast import both_right, contrast_row, label_changes
from rashisa.negation.contrast_sets import read_contrast_set
from rashisa.negation.importance import Verdict, judged_pairs
from rashisa.negation.items import Item
from rashisa.negation.probing import probe_negation
from rashisa.negation.questions import question_id, questions_of
from rashisa.negation.settings import BUILT_IN_CONTRAST_SETS, ContrastSet, ContrastTask

RESOURCES = ROOT / "resources/negation"
JNLI_NEG = "jnli-neg/jnli-neg-valid-v1.1.jsonl"
SAMPLE = ROOT / "resources/samples/contrast/pairs.csv"


def read(path, **settings):
    stated = ContrastSet(**{"source": "own"} | settings)
    return read_contrast_set(path, stated.part(ContrastTask), stated.parsing(""))


def questions(pairs):
    return questions_of(pairs, RESOURCES / "prompts.yaml", RESOURCES / "contrast.yaml")


def sides(pairs):
    return list(dict.fromkeys(side for pair in pairs.pairs for side in pair.sides.values()))


def stand_in(pairs, answer, first_number=0):
    """The scores of a model that favours `answer(side)`, and option 1 by `first_number` nats."""
    rows = []
    for side in sides(pairs):
        content = 3.0 * (np.array(side.options) == answer(side))
        logprobs = content + first_number * np.eye(len(content))
        rows.append((question_id(side), logprobs.tolist(), 0, 0))
    return pl.DataFrame(rows, contrast_scoring.SCHEMA, orient="row")


@pytest.fixture(scope="module")
def jnli_neg(data):
    return read(data / JNLI_NEG, **BUILT_IN_CONTRAST_SETS["jnli-neg"])


@pytest.fixture(scope="module")
def changing(jnli_neg):
    return jnli_neg.label_changing()


@pytest.fixture(scope="module")
def tiny(tiny_folder):
    return load(tiny_folder)


def test_jnli_neg_has_1722_pairs_of_which_787_change_their_label(jnli_neg):
    rows = label_changes(jnli_neg, seed=0)
    found = [(r["edit"], r["position"], r["n"], round(r["n"] * r["important"])) for r in rows]
    assert found == [
        ("inserted", "all", 1722, 787),
        ("inserted", "final", 909, 485),
        ("inserted", "medial", 813, 302),
    ]
    assert len(questions(jnli_neg).table) == 1363


def test_a_model_that_knows_the_labels_is_found_even_behind_a_strong_liking_for_option_1(changing):
    measure = both_right(changing, stand_in(changing, lambda side: side.labels[0], 9), seed=0)
    assert (measure.value, measure.n, measure.units) == (1, 787, 159)
    assert measure.baseline < measure.low < 1
    assert (round(measure.baseline, 2), round(measure.human, 2)) == (0.31, 0.69)
    assert "the 464 pairs" in measure.note


def test_a_stand_in_that_draws_peoples_votes_has_their_level_in_its_interval(data, changing):
    rows = map(json.loads, filter(None, (data / JNLI_NEG).read_text().splitlines()))
    votes = {
        (row["sentence1"]["sentence"], row["sentence2"]["sentence"]): row["annotator_labels"]
        for row in rows
    }
    voted = replace(changing, pairs=[pair for pair in changing.pairs if pair.affirmative.agreement])
    random = np.random.default_rng(0)

    def draw(side):
        counts = votes[tuple(text for _, text in side.texts)]
        return random.choice(list(counts), p=np.array([*counts.values()]) / 3)

    measures = [both_right(voted, stand_in(voted, draw), seed=0) for _ in range(20)]
    assert sum(each.low <= each.human <= each.high for each in measures) >= 18
    assert max(each.high - each.low for each in measures) < 0.2


def test_random_weights_are_not_better_than_the_baseline(tmp_path, changing):
    sample, values = changing.sample(4, seed=0), []
    for seed in range(10):
        model = load(save_tiny(tmp_path / str(seed), "llama", seed=seed))
        measure = both_right(sample, probe_negation(model, questions(sample)), seed=0)
        assert measure.low <= measure.baseline
        assert "A sample of" in measure.note
        values.append(measure.value)
    assert np.mean(values) <= measure.baseline


def test_a_constant_answer_is_named_and_its_share_of_zero_has_an_interval(changing):
    measure = both_right(changing, stand_in(changing, lambda _: "neutral"), seed=0)
    assert "Constant answer: it answered neutral to 100% of the items." in measure.note
    assert measure.value == measure.low == 0
    assert measure.high == pytest.approx(3.84 / (159 + 3.84), abs=1e-4)


def test_a_model_that_always_picks_option_1_is_not_shown_as_blind_to_negation(tiny, monkeypatch):
    def first(_model, items):
        return [SimpleNamespace(scores=[0.0, -2.0, -5.0], cut_tokens=0, unknown_tokens=0)] * len(
            items
        )

    monkeypatch.setattr(contrast_scoring, "score_items", first)
    pairs = read(SAMPLE)
    row = contrast_row(pairs, probe_negation(tiny, questions(pairs)), seed=0)
    assert row["note"] == "Constant answer: it chose option 1 in 100% of the prompts."
    assert (row["answer_changed"], row["needlessly_changed"], row["n"]) == (None, None, 7)
    assert (row["answers"], row["same_in_every_order"]) == ("tied 100%", 0)
    assert row["probability_shift"] == pytest.approx(0)


def test_a_model_that_reads_everything_but_the_cue_is_shown_as_blind_to_it(jnli_neg):
    def by_group(pair):
        return pair.negated.options[int(pair.group) % 3]

    given = {side: by_group(pair) for pair in jnli_neg.pairs for side in pair.sides.values()}
    row = contrast_row(jnli_neg, stand_in(jnli_neg, given.get), seed=0)
    assert (row["answer_changed"], row["probability_shift"], row["note"]) == (0, 0, None)

    row = contrast_row(jnli_neg, stand_in(jnli_neg, lambda side: side.labels[0]), seed=0)
    assert (row["answer_changed"], row["needlessly_changed"], row["note"]) == (1, 0, None)
    assert row["probability_shift"] == pytest.approx((np.exp(3) - 1) / (np.exp(3) + 2))


def test_every_model_gets_the_same_resamples_of_whole_groups(changing):
    """The two are right in complementary groups, so their deviations must be opposite."""

    def right_in(parity):
        known = {s for p in changing.pairs if int(p.group) % 2 == parity for s in p.sides.values()}
        scores = stand_in(changing, lambda side: side.labels[0] if side in known else "neutral")
        return both_right(changing, scores.sample(fraction=1, shuffle=True, seed=parity), seed=0)

    even, odd = right_in(0), right_in(1)
    assert even.deviations == pytest.approx(-np.array(odd.deviations))
    error = np.linalg.norm(even.deviations)
    assert error > 2 * np.sqrt(0.25 / 787)
    assert even.high - even.low == pytest.approx(2 * 1.96 * error, rel=0.1)


def test_a_model_notices_when_its_answer_changes_where_the_sheets_label_does():
    def item(number):
        texts = [("text", f"雨が降らない。{number}")]
        return Item(texts, ["猫", "犬"], ["1"], "text", 0, "雨が降らない。", (4, 6), "雨が降る。")

    labels = ["2", "2", "存在しない", "1"]
    pairs = judged_pairs([Verdict(item(n), [new], n < 3) for n, new in enumerate(labels)])
    given = {pair.negated: answer for pair, answer in zip(pairs.pairs, "猫猫犬猫", strict=True)}
    given |= {p.affirmative: answer for p, answer in zip(pairs.pairs, "犬猫犬猫", strict=True)}
    row = contrast_row(pairs, stand_in(pairs, given.get), seed=0)
    names = ["edit", "n", "answer_changed", "needlessly_changed", "original_accuracy"]
    assert [row[name] for name in names] == ["removed", 3, 1 / 3, 0, 0.75]
    assert (row["both_right"], row["both_right_n"]) == (0.5, 2)


def test_the_probabilities_are_those_of_the_prompts_written_out(tiny):
    pair = {"question": "鳥は？", "negated_question": "鳥でないのは？", "options": [*"甲乙丙"]}
    found = probe_negation(tiny, [pair], instruction="選べ。")["probabilities"][1]
    sums = dict.fromkeys("甲乙丙", 0)
    for order in ["甲乙丙", "乙丙甲", "丙甲乙"]:
        prompt = "選べ。\n\n質問：鳥でないのは？\n1. {}\n2. {}\n3. {}\n番号：".format(*order)
        (scores,) = score_choices(replace(tiny, uses_forest=False), [(prompt, [*"123"])])
        sums |= {option: sums[option] + s for option, s in zip(order, scores, strict=True)}
    expected = np.exp(np.array([*sums.values()]) / 3)
    assert found.to_list() == pytest.approx(expected / expected.sum(), abs=1e-4)


def test_the_call_takes_pairs_in_every_form(tiny, tiny_folder, tmp_path):
    tuples = [
        ("鳥は飛ぶ。", "鳥は飛ばない。", "正", "誤"),
        ("石は浮く。", "石は浮かない。", "誤", "正"),
    ]
    frame = pl.DataFrame(tuples, ["text", "negated_text", "label", "negated_label"], orient="row")
    frame.write_csv(tmp_path / "pairs.csv")
    found = probe_negation(tiny_folder, tuples)
    assert found.select("pair", "side", "text", "label").rows()[1:3] == [
        (0, "negated", "鳥は飛ばない。", "誤"),
        (1, "affirmative", "石は浮く。", "誤"),
    ]
    assert found["correct"].to_list() == (found["answer"] == found["label"]).to_list()
    columns = frame.to_dict(as_series=False)
    for form in [frame, frame.to_dicts(), columns, pd.DataFrame(columns), tmp_path / "pairs.csv"]:
        assert probe_negation(tiny, form).equals(found)
    unlabelled = probe_negation(tiny, [pair[:2] for pair in tuples])
    assert (unlabelled["options"][0].to_list(), unlabelled["correct"][0]) == (
        ["はい", "いいえ"],
        None,
    )
    with pytest.raises(InputError, match=r"^pairs, row 2: the negated text is missing"):
        probe_negation(tiny, [("雨だ。", "雨でない。"), ("雪だ。", "雪だ。")])


def test_a_users_table_is_read_by_its_mapping_and_unlabelled_pairs_are_counted(tmp_path):
    text = "肯定,否定,甲,乙,答,否定の答\n"
    text += "飛ぶのは,飛ばないのは,鳥,石,0,1\n浮くのは,浮かないのは,木,鉄,0,-\n"
    (tmp_path / "own.csv").write_text(text, "cp932")
    ours = ["question", "negated_question", "option1", "option2", "label", "negated_label"]
    columns = dict(zip(ours, text.split()[0].split(","), strict=True))
    codes = {0: "option1", 1: "option2", "-": None}
    found = read(tmp_path / "own.csv", columns=columns, codes=codes, edit="removed")
    assert [side.labels for side in sides(found)] == [("鳥",), ("石",)]
    (row,) = label_changes(found, seed=0)
    assert (row["edit"], row["n"], row["unanswered"]) == ("removed", 1, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("text,label\nある,正", "needs a column of text"),
        ("text,negated_text,label\nある,ない,正", "has no column negated_label"),
        ("text,negated_text,label,negated_label\nある,ない,0,1", "List the options in choices"),
        ("text,negated_text,label,negated_label\nあ,な,正,誤\nあ,な,正,正", "row 3: it repeats"),
        ("text,negated_text,label,negated_label,position\nあ,な,正,誤,end", "row 2: position must"),
        ("text,negated_text,label,negated_label,votes\nあ,な,正,誤,3", "row 2: votes must be"),
        ("group,premise,hypothesis,premise_cue,label\n1,あ,い,,yes", "row 2: label has 'yes'"),
        ("group,text,text_cue,label\n1,あ,,正\n2,な,final,誤", "has no minimal pair"),
        ("group,text,text_cue,label\n1,あ,,正\n1,あ,,誤", "row 2, 3: the same item"),
    ],
)
def test_a_table_that_is_no_contrast_set_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "own.csv").write_text(text + "\n")
    with pytest.raises(InputError, match=f"own.csv.*{cause}"):
        read(tmp_path / "own.csv")
