import json
import math
import unicodedata
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import sentencepiece
import torch
from hypothesis import example, given
from hypothesis import strategies as st
from tiny import edit_json, save_japanese, save_tiny

from rashisa.lm.model import load
from rashisa.lm.scoring import score_choices, score_items, surprisal, surprisal_of_texts
from rashisa.lm.vocabulary import Vocabulary

pytestmark = pytest.mark.filterwarnings("ignore:.*unknown to the model")


@pytest.fixture(scope="module")
def japanese(data, tmp_path_factory):
    names = ["rinna", "llm-jp-3.1", "llm-jp-2.2"]
    return {
        n: load(save_japanese(tmp_path_factory.mktemp("ja"), data, n), "float32") for n in names
    }


@pytest.fixture(scope="module", params=["rinna", "llm-jp-3.1", "llm-jp-2.2"])
def model(request, japanese):
    return japanese[request.param]


@pytest.fixture(scope="module")
def pairs(data):
    return [json.loads(line) for line in (data / "jwtd/pairs.jsonl").read_text().splitlines()]


def tokens_of(model, text):
    return model.vocabulary.encode([(text, [""])])[0][0]


def logprob(model, tokens):
    """By transformers' own loss, which shares no code with ours."""
    ids = torch.tensor([tokens], device=model.network.device)
    with torch.no_grad():
        return -model.network(input_ids=ids, labels=ids).loss.item() * (len(tokens) - 1)


def test_log_odds_equal_those_of_the_whole_strings_when_a_token_spans_the_join(model, pairs):
    items = [("彼は行か", ["ない", "ず"]), ("まさに危機", ["一髪", "一発"])]
    for pair in pairs[:40]:
        before, after = pair["pre_text"], pair["post_text"]
        at = next(i for i, (a, b) in enumerate(zip(before, after, strict=False)) if a != b)
        items.append((before[:at], [before[at : at + 2], after[at : at + 2]]))
    spanning = 0
    for (context, forms), scores in zip(items, score_choices(model, items), strict=True):
        wholes, alone = [tokens_of(model, context + f) for f in forms], tokens_of(model, context)
        spanning += any(whole[: len(alone)] != alone for whole in wholes)
        expected = logprob(model, wholes[0]) - logprob(model, wholes[1])
        assert scores[0] - scores[1] == pytest.approx(expected, abs=5e-4)
        assert max(scores) < 0
    assert spanning


@pytest.mark.parametrize("name", ["rinna", "llm-jp-3.1"])
def test_tokens_are_sentencepieces_with_no_space_at_the_join(japanese, data, pairs, name):
    oracle = sentencepiece.SentencePieceProcessor(str(data / f"tokenizers/{name}.model"))
    items = [
        ("まさに危機", "一髪"),
        ("ＮＨＫとNHKの", "番組"),
        ("𠮷田", "です"),
        ("a</s>", "<s>b<unk>"),
    ]
    items += [(pair["pre_text"][:9], pair["pre_text"][9:]) for pair in pairs]
    encoded = japanese[name].vocabulary.encode([(context, [end]) for context, end in items])
    for (context, end), (tokens,) in zip(items, encoded, strict=True):
        text = (context + end).lower() if name == "rinna" else context + end
        assert tokens == [oracle.bos_id(), *oracle.encode(text)]


AWKWARD = [*"ｺﾝﾋﾞﾆﾊﾟｳｶｰ｡パがゔのはで、𠮷田㍿…～①ＡａAİΣé 　\t\n\0\u200b\u3099\u309a\u0301▁"]
AWKWARD += ["<s>", "</s>", "<unk>", "[PAD]", "<MASK>", "<0x41>", "👨‍👩‍👧", "葛\U000e0100"]
ANY_TEXT = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=12).map(
    "".join
)


@pytest.fixture(scope="module", params=["rinna", "llm-jp-3.1"])
def with_oracle(request, japanese, data):
    oracle = sentencepiece.SentencePieceProcessor(str(data / f"tokenizers/{request.param}.model"))
    case = str.lower if request.param == "rinna" else str
    return japanese[request.param].vocabulary, oracle, case


@given(text=ANY_TEXT, form=st.sampled_from(["NFC", "NFD", None]))
@example(text="ｺﾝﾋﾞﾆでﾊﾞｲﾄ", form=None)
@example(text="パン屋が", form="NFD")
def test_any_texts_ids_are_sentencepieces_and_its_spans_are_in_order(with_oracle, text, form):
    vocabulary, oracle, case = with_oracle
    text = unicodedata.normalize(form, text) if form else text
    tokens, spans = vocabulary.encode_with_spans(text)
    assert tokens == [oracle.bos_id(), *oracle.encode(case(text))]
    assert vocabulary.encode([(text, [""])]) == [[tokens]]
    assert all(0 <= start <= end <= len(text) for start, end in spans)
    assert spans == sorted(spans)


def test_spans_point_into_the_text_as_it_was_given(japanese):
    def covered(name, text):
        return [text[a:b] for a, b in japanese[name].vocabulary.encode_with_spans(text)[1][1:]]

    assert covered("rinna", "ｺﾝﾋﾞﾆでハ\u309aン") == ["ｺﾝﾋﾞﾆ", "で", "ハ\u309aン"]
    assert covered("rinna", "İで")[-1] == "で"
    assert covered("llm-jp-3.1", "𠮷で") == [*"𠮷𠮷𠮷𠮷で"]


def test_a_lone_sentencepiece_file_takes_a_chat_and_added_tokens(data, tmp_path):
    folder = save_japanese(tmp_path, data, "llm-jp-3.1")
    oracle = sentencepiece.SentencePieceProcessor(str(folder / "tokenizer.model"))
    user = oracle.get_piece_size()
    edit_json(
        folder / "tokenizer_config.json",
        chat_template="{% for m in messages %}<|user|>{{ m.content }}</s>{% endfor %}",
        added_tokens_decoder={user: {"content": "<|user|>", "special": True}},
    )
    vocabulary = Vocabulary(str(folder))
    ((tokens,),) = vocabulary.encode([([{"role": "user", "content": "𠮷田<|user|>"}], [""])])
    assert tokens == [user, *oracle.encode("𠮷田<|user|>"), oracle.eos_id()]
    assert vocabulary.decode([*tokens, user + 50]) == "𠮷田<|user|>"


@pytest.mark.parametrize(("configured", "start"), [(0, 0), (None, 1), (50, 1), (50256, 1)])
def test_without_a_bos_text_starts_from_the_configs_if_it_is_special(tmp_path, configured, start):
    folder = save_tiny(tmp_path, "qwen2", bos=None, bos_token_id=configured)
    assert tokens_of(load(folder), "a")[0] == start


def test_a_unigram_file_is_not_rebuilt_by_the_llama_class(japanese, data, tmp_path, pairs):
    folder = save_japanese(tmp_path, data, "llm-jp-2.2")
    config = json.loads((folder / "tokenizer_config.json").read_text())
    config["tokenizer_class"] = "LlamaTokenizer"
    (folder / "tokenizer_config.json").write_text(json.dumps(config))
    items = [(pair["pre_text"], [""]) for pair in pairs]
    assert Vocabulary(str(folder)).encode(items) == japanese["llm-jp-2.2"].vocabulary.encode(items)


def test_an_item_scores_the_same_alone_in_a_batch_and_in_another_order(model, pairs):
    items = [(p["pre_text"][:12], [p["pre_text"][12:16], "です", "です"]) for p in pairs[:20]] * 2
    together = score_choices(model, items)
    assert np.allclose(together, [score_choices(model, [item])[0] for item in items], atol=1e-4)
    assert np.allclose(together, score_choices(model, items[::-1])[::-1], atol=1e-4)


def test_edge_items_are_finite_and_equal_the_plain_path(model):
    items = [
        ("", ["雨", "晴れ"]),
        ("今日は", ["雨", "雨です"]),
        ("今日は", ["", "雨"]),
        ("一つ", ["だけ"]),
    ]
    plain = score_choices(replace(model, uses_forest=False), items)
    for ours, oracle in zip(score_choices(model, items), plain, strict=True):
        assert np.isfinite(ours).all()
        assert ours == pytest.approx(oracle, abs=1e-4)
    assert [item.nested for item in score_items(model, items[:2])] == [False, True]
    assert score_choices(model, []) == []
    assert score_choices(model, [("候補なし", [])]) == [[]]


@pytest.mark.parametrize(
    ("adds", "bos", "start"),
    [("<s> $A", "<s>", 0), ("$A", "<s>", 0), ("$A", None, 1), ("$A </s>", "<s>", 0)],
)
def test_text_gets_one_start_token_and_no_end_token(tmp_path, adds, bos, start):
    tokens = tokens_of(load(save_tiny(tmp_path, "gpt2", adds=adds, bos=bos)), "ab")
    assert tokens[0] == start
    assert [token > 2 for token in tokens] == [False, True, True]


def test_llm_jp_2_gets_no_end_token(japanese):
    model = japanese["llm-jp-2.2"]
    tokens = tokens_of(model, "雨です")
    assert tokens[0] == model.vocabulary.tokenizer.bos_token_id
    assert not set(tokens[1:]) & set(model.vocabulary.tokenizer.all_special_ids)


def test_a_chat_keeps_its_templates_special_tokens_and_gains_none(tmp_path):
    template = "{{ bos_token }}{% for m in messages %}<|user|>{{ m.content }}</s>{% endfor %}"
    vocabulary = load(save_tiny(tmp_path, "gpt2", adds="<s> $A", chat_template=template)).vocabulary
    ((tokens,),) = vocabulary.encode([([{"role": "user", "content": "a</s><|user|>"}], ["<s>"])])
    assert [token for token in tokens if token < 3] == [0, 2, 1]
    assert vocabulary.decode(tokens) == "a</s><|user|><s>"


def test_a_real_chat_template_gives_the_tokens_that_transformers_gives():
    vocabulary = Vocabulary("HuggingFaceTB/SmolLM2-135M-Instruct")
    chat = [{"role": "user", "content": "こんにちは, world"}]
    expected = vocabulary.tokenizer.apply_chat_template(chat, add_generation_prompt=True)
    assert vocabulary.encode([(chat, [""])]) == [[expected["input_ids"]]]


def test_rinna_gets_lower_case_and_unknown_tokens_are_counted(japanese):
    model = japanese["rinna"]
    upper, lower, rare = score_items(
        model, [("NHKの", ["番組"]), ("nhkの", ["番組"]), ("𠮷田", ["です"])]
    )
    assert upper == lower
    assert (upper.unknown_tokens, rare.unknown_tokens) == (0, 1)
    assert model.vocabulary.end not in tokens_of(model, "𠮷田です")
    with pytest.warns(UserWarning, match="1 tokens are unknown"):
        score_choices(model, [("𠮷田", ["です"])])


@given(
    segments=st.lists(st.text("彼は行かない𠮷ｶﾞAb …㍿", max_size=4), min_size=1, max_size=6),
    separator=st.sampled_from(["", " "]),
)
def test_segment_surprisals_add_up_to_the_texts(model, segments, separator):
    tokens = tokens_of(model, separator.join(segments))
    total = -logprob(model, tokens) / math.log(2) if len(tokens) > 1 else 0
    bits = surprisal(model, segments, separator)
    assert len(bits) == len(segments)
    assert min(bits) >= 0
    assert sum(bits) == pytest.approx(total, abs=1e-3)


def test_a_token_over_two_segments_is_shared_by_characters(distilgpt2):
    whole = surprisal(distilgpt2, ["The", " house"])[1]
    assert surprisal(distilgpt2, ["The", " h", "ouse"])[1:] == pytest.approx(
        [whole / 3, whole * 2 / 3]
    )


def test_a_special_tokens_spelling_is_text(model, distilgpt2):
    for each in (model, distilgpt2):
        tokenizer = each.vocabulary.tokenizer
        tokens = tokens_of(each, f"a{tokenizer.eos_token}b{tokenizer.bos_token}")
        assert not {tokenizer.eos_token_id, tokenizer.bos_token_id} & set(tokens[1:])


def test_a_long_context_loses_its_left_end_and_the_cut_is_reported(tmp_path):
    model = load(save_tiny(tmp_path, "gpt2", n_positions=16), "float32")
    (result,) = score_items(model, [("abcdefghijklmnopqrstuvwxyz", ["1234", "5"])])
    assert result.cut_tokens == 14
    (fitting,) = score_items(model, [("opqrstuvwxyz", ["1234", "5"])])
    assert (fitting.cut_tokens, fitting.scores) == (0, pytest.approx(result.scores, abs=1e-5))
    with pytest.warns(UserWarning, match="1 of 2 contexts were cut"):
        score_choices(model, [("x" * 40, ["a", "b"]), ("x", ["a", "b"])])
    with pytest.raises(ValueError, match="candidate alone"):
        score_choices(model, [("x", ["a" * 17])])


def test_a_text_longer_than_the_window_is_scored_in_overlapping_windows(tmp_path):
    model = load(save_tiny(tmp_path, "gpt2", n_positions=16), "float32")
    letters = list("abcdefghijklmnopqrstuvwxyz012345")
    bits = surprisal(model, letters)
    assert bits[:16] == pytest.approx(surprisal(model, letters[:16]), abs=1e-4)
    assert bits[16:24] == pytest.approx(surprisal(model, letters[8:24])[8:], abs=1e-4)
    assert bits[24:] == pytest.approx(surprisal(model, letters[16:])[8:], abs=1e-4)


def test_distilgpt2s_surprisal_matches_the_reference_on_all_of_provo(distilgpt2, data):
    words = pl.read_csv(data / "provo/words.csv")
    texts = words.group_by("article", maintain_order=True).agg("surface")["surface"].to_list()
    bits = np.concatenate([text.bits for text in surprisal_of_texts(distilgpt2, texts, " ")])
    assert np.abs(bits - words["surprisal_distilgpt2"].to_numpy()).max() < 1e-3


def test_a_models_own_code_runs_only_when_allowed(tmp_path):
    folder = save_tiny(tmp_path / "model", "llama")
    ran = tmp_path / "ran"
    (folder / "own.py").write_text(
        f"open({str(ran)!r}, 'w').close()\n"
        "from transformers import LlamaConfig, LlamaForCausalLM\n"
        "class Config(LlamaConfig):\n    model_type = 'own'\n"
        "class Model(LlamaForCausalLM):\n    config_class = Config\n"
    )
    config = json.loads((folder / "config.json").read_text()) | {"model_type": "own"}
    config["auto_map"] = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(ValueError, match="trust_remote_code"):
        load(folder)
    assert not ran.exists()
    assert score_choices(load(folder, trust_remote_code=True), [("a", ["b"])])[0][0] < 0
    assert ran.exists()
