import json

import polars as pl
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tiny import edit_json, save_bert
from torch.optim.optimizer import register_optimizer_step_pre_hook

from rashisa.jobs.errors import InputError
from rashisa.negation import bert_training
from rashisa.negation.bert import load_detector
from rashisa.negation.bert_training import split_by_length, train_detector
from rashisa.negation.cues import cue_column
from rashisa.negation.evaluation import scores
from rashisa.negation.labels import from_rules, read_labelled, with_folds
from rashisa.negation.rules import find_cues
from rashisa.negation.settings import BertTraining
from rashisa.text.morphology import analyse

WIDE = "ＡＢＣ…ｶﾞではない"
STARTS, ENDS = (
    ["", "雨が降る。", "車で行く。" * 3, "ＡＢＣ…ｶﾞ。"],
    ["雨が降らない。", "車が来る。", "車ではない", "見ません。"],
)


@pytest.fixture(scope="module", params=["fast", "slow"])
def detector(request, tmp_path_factory):
    folder = save_bert(tmp_path_factory.mktemp("bert"), slow=request.param == "slow")
    (folder / "pin.json").write_text(
        json.dumps({"source": str(folder), "is_folder": True, "trust_remote_code": False})
    )
    texts = [
        start + end + tail for start in STARTS for end in ENDS for tail in ["", "。雨が降る。" * 9]
    ] + [WIDE]
    rows = pl.DataFrame({"text": texts}).with_columns(cue_column(list(map(find_cues, texts))))
    settings = BertTraining(epochs=20, batch_sentences=8, learning_rate=0.003)
    trained = train_detector(folder / "pin.json", rows, settings, 0, folder / "work")
    trained.network.save_pretrained(folder / "saved")
    trained.tokenizer.save_pretrained(folder / "saved")
    loaded = load_detector(folder / "saved")
    assert loaded.tokenizer.is_fast == (request.param == "fast")
    return loaded


def test_a_batch_is_split_only_where_that_saves_more_than_it_costs():
    lengths = [5, 100, 6, 90, 5]
    assert split_by_length(lengths, 20) == [[0, 2, 4], [1, 3]]
    assert split_by_length(lengths, 5) == [[0, 2, 4], [3], [1]]
    assert split_by_length(lengths, 300) == [[0, 1, 2, 3, 4]]


def test_training_in_parts_gives_the_gradients_of_whole_batches(tmp_path, monkeypatch):
    """Dropout is off, because its random masks depend on the shape of each part."""
    folder = save_bert(tmp_path, slow=False)
    edit_json(folder / "config.json", hidden_dropout_prob=0, attention_probs_dropout_prob=0)
    pin = {"source": str(folder), "is_folder": True, "trust_remote_code": False}
    (folder / "pin.json").write_text(json.dumps(pin))
    texts = [start + end for start in STARTS for end in ENDS]
    rows = pl.DataFrame({"text": texts}).with_columns(cue_column(list(map(find_cues, texts))))
    settings = BertTraining(epochs=2, batch_sentences=6, learning_rate=0.003)

    def gradients(cost_of_a_part):
        found = []

        def record(optimizer, *_):
            weights = (weight for group in optimizer.param_groups for weight in group["params"])
            found.append(torch.cat([weight.grad.flatten() for weight in weights]))

        monkeypatch.setattr(
            bert_training, "COST_OF_A_PART", dict.fromkeys(["cpu", "cuda"], cost_of_a_part)
        )
        with register_optimizer_step_pre_hook(record):
            train_detector(folder / "pin.json", rows, settings, 0, folder / str(cost_of_a_part))
        return torch.stack(found)

    in_parts, whole = gradients(1), gradients(10**6)
    assert not torch.equal(in_parts, whole)
    torch.testing.assert_close(in_parts, whole, atol=1e-5, rtol=1e-3)


def test_offsets_point_into_the_original_text(detector):
    ((cue,), none, empty) = detector.find_cues([WIDE, "車が来る。", ""])
    assert (WIDE[cue.start : cue.end], cue.pos, cue.final, none, empty) == (
        "ない",
        "形容詞",
        True,
        [],
        [],
    )


def test_a_sentence_far_longer_than_the_window_loses_no_cue(detector):
    text = "車で行く。雨が降らない。" * 40
    assert detector.find_cues([text]) == [find_cues(text)]


@given(st.text("雨が降らないABCあ。 ", max_size=200))
def test_windows_judge_each_morpheme_once_by_its_first_piece(detector, text):
    morphemes = analyse(text)
    windows = list(detector.windows(morphemes))
    assert [at for window in windows for at in window.judged] == list(range(len(morphemes)))
    for window in windows:
        assert len(window.tokens) <= detector.window
        firsts = [next(detector.windows([morphemes[at]])).tokens[1] for at in window.judged]
        assert [window.tokens[place] for place in window.places] == firsts


def test_precision_and_recall_are_those_worked_out_by_hand():
    first, second, third = ({"start": start, "end": start + 2} for start in (1, 6, 2))
    rows = pl.DataFrame(
        {
            "document": ["a", "b"],
            "text": ["見ない人は来ない", "車がない"],
            "cues": [[first, second], []],
            "found": [[first], [third]],
        }
    )
    table = scores(rows, 0).select("pos", "known", "found", "precision", "recall", "f1")
    assert table.rows() == [
        ("all", 2, 2, 0.5, 0.5, 0.5),
        ("助動詞", 2, 1, 1, 0.5, 2 / 3),
        ("形容詞", 0, 1, 0, None, 0),
    ]


def test_a_document_lies_in_one_fold_and_rule_labels_are_half_negated():
    texts = [f"{n}台の車が{'ない' if n % 5 == 0 else 'ある'}" for n in range(200)]
    detected = pl.DataFrame({"document": [str(n % 30) for n in range(200)], "text": texts})
    rows = with_folds(
        from_rules(detected.with_columns(cue_column(list(map(find_cues, texts)))), 60, 0), 10, 0
    )
    assert (len(rows), rows["cues"].list.len().sum(), rows["fold"].n_unique()) == (60, 30, 10)
    assert rows.group_by("document").agg(pl.col("fold").n_unique())["fold"].max() == 1


def test_a_cue_outside_its_text_is_refused_by_line(tmp_path):
    lines = [{"text": "車がない", "cues": [{"start": 2, "end": end}]} for end in (4, 5)]
    (tmp_path / "cues.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with pytest.raises(InputError, match="line 2"):
        read_labelled(tmp_path / "cues.jsonl")
