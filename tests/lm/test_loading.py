import shutil

import pytest
import torch
from tiny import edit_json, edit_weights, save_adapter, save_bert, save_network, save_tiny
from transformers import AutoModel, AutoModelForCausalLM

from rashisa.jobs.errors import InputError
from rashisa.lm.masked import load_masked
from rashisa.lm.model import load
from rashisa.lm.scoring import score_choices
from rashisa.lm.tuned import load_tuned, save_tuned
from rashisa.lm.tuning import add_lora
from rashisa.negation.bert import load_detector

WEIGHTS = "model.safetensors"
ITEMS = [("The cat", [" sat."])]


@pytest.fixture
def folder(tiny_folder, tmp_path):
    return shutil.copytree(tiny_folder, tmp_path / "model")


def without(word):
    return lambda weights: {name: w for name, w in weights.items() if word not in name}


def by_transformers(folder, model):
    ((context, whole),) = model.vocabulary.encode([("The cat", ["", " sat."])])
    network = AutoModelForCausalLM.from_pretrained(folder)
    logprobs = network(torch.tensor([whole])).logits[0].log_softmax(-1)
    return sum(logprobs[at - 1, whole[at]].item() for at in range(len(context), len(whole)))


@pytest.mark.parametrize("architecture", ["qwen2", "qwen3_moe", "gpt2", "llama", "gemma2"])
def test_a_model_without_tokenizer_files_is_refused(tmp_path, architecture):
    sizes = {"num_experts": 2, "num_experts_per_tok": 1} if "moe" in architecture else {}
    with pytest.raises(InputError, match="tokenizer files"):
        load(save_network(tmp_path, architecture, 300, **sizes))


def test_a_model_that_reads_ahead_is_refused(tmp_path):
    two_way = save_tiny(tmp_path, "gemma3_text", use_bidirectional_attention=True)
    for model in ["FacebookAI/xlm-roberta-base", two_way]:
        with pytest.raises(InputError, match="not a causal model"):
            load(model)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"num_hidden_layers": 3}, "9 missing, such as model.layers.2"),
        ({"num_hidden_layers": 1}, "9 left over, such as model.layers.1"),
        ({"intermediate_size": 48}, "6 of another shape"),
    ],
)
def test_weights_that_do_not_fit_the_config_are_refused(folder, changes, cause):
    edit_json(folder / "config.json", **changes)
    with pytest.raises(InputError, match=cause):
        load(folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (without("lm_head"), "1 missing, such as lm_head"),
        (lambda weights: weights | {"score.weight": torch.ones(2, 32)}, "1 left over"),
        (lambda weights: weights | {"model.norm.weight": torch.full([32], torch.nan)}, "NaN"),
    ],
)
def test_a_damaged_checkpoint_is_refused(folder, change, cause):
    edit_weights(folder / WEIGHTS, change)
    with pytest.raises(InputError, match=cause):
        load(folder)


def test_half_a_file_of_weights_or_none_is_refused(folder):
    (folder / WEIGHTS).write_bytes((folder / WEIGHTS).read_bytes()[:50_000])
    with pytest.raises(InputError, match="weights cannot be loaded"):
        load(folder)
    (folder / WEIGHTS).unlink()
    with pytest.raises(InputError, match="weights cannot be loaded"):
        load(folder)
    for damaged in (b"PK\x03\x04 half a zip", b"version 1 of a pointer to a large file"):
        (folder / "pytorch_model.bin").write_bytes(damaged)
        with pytest.raises(InputError, match="weights cannot be loaded"):
            load(folder)


@pytest.mark.parametrize("rows", [258, 32_000])
def test_another_models_vocabulary_is_refused(folder, rows):
    with pytest.raises(InputError, match=f"259 tokens and its weights have {rows:,}"):
        load(save_network(folder, "llama", rows))


def test_padding_tied_weights_and_old_buffers_do_no_harm(folder):
    save_network(folder, "gpt2", 384)
    expected = score_choices(load(folder), ITEMS)
    old = {f"transformer.h.0.attn.{name}": torch.ones(1) for name in ("bias", "masked_bias")}
    edit_weights(folder / WEIGHTS, lambda weights: weights | old)
    assert score_choices(load(folder), ITEMS) == expected


def test_a_stored_output_layer_is_used_even_if_the_config_ties_it(folder):
    expected = score_choices(load(folder), ITEMS)
    edit_json(folder / "config.json", tie_word_embeddings=True)
    assert score_choices(load(folder), ITEMS) == expected


def test_an_encoder_may_lack_only_a_head_that_is_to_be_trained(tmp_path):
    folder = save_bert(tmp_path, slow=False)
    load_masked(str(folder))
    AutoModel.from_pretrained(folder).save_pretrained(folder)
    with pytest.raises(InputError, match="missing, such as cls"):
        load_masked(str(folder))
    with pytest.raises(InputError, match="missing, such as classifier"):
        load_detector(folder)
    load_detector(folder, new_head=True)
    for layers, cause in [(1, "left over"), (3, "missing")]:
        edit_json(folder / "config.json", num_hidden_layers=layers)
        with pytest.raises(InputError, match=cause):
            load_detector(folder, new_head=True)


def test_an_encoder_needs_its_vocabulary_and_both_directions(tmp_path, tiny_folder):
    folder = save_bert(tmp_path, slow=False)
    edit_json(folder / "config.json", is_decoder=True)
    for causal in (folder, tiny_folder):
        with pytest.raises(InputError, match="not a masked model"):
            load_masked(str(causal))
    (folder / "vocab.txt").unlink()
    with pytest.raises(InputError, match="tokenizer files"):
        load_masked(str(folder))


@pytest.mark.parametrize("beside_the_weights", [False, True])
def test_an_adapters_folder_scores_as_transformers_does(folder, tmp_path, beside_the_weights):
    untuned = score_choices(load(folder), ITEMS)[0][0]
    adapter = save_adapter(folder if beside_the_weights else tmp_path / "adapter", folder)
    model = load(adapter)
    ((score,),) = score_choices(model, ITEMS)
    assert score == pytest.approx(by_transformers(adapter, model), abs=1e-4)
    assert abs(score - untuned) > 0.01
    with pytest.raises(InputError, match="Merge it"):
        add_lora(model, 2, 2, seed=0)
    edit_weights(folder / WEIGHTS, without("lm_head"))
    with pytest.raises(InputError, match="missing, such as lm_head"):
        load(adapter)


@pytest.mark.parametrize("is_adapter", [False, True])
@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({}, "missing"),
        ({"num_hidden_layers": 1}, "left over"),
        ({"hidden_size": 16}, "another shape"),
    ],
)
def test_tuned_weights_that_do_not_fit_are_refused(folder, tmp_path, is_adapter, changes, cause):
    model = load(folder)
    save_tuned(add_lora(model, 2, 2, seed=0) if is_adapter else model, tmp_path / "tuned")
    if cause == "missing":
        edit_weights(next((tmp_path / "tuned").glob("*.safetensors")), without("0.mlp.up_proj"))
    with pytest.raises(InputError, match=cause):
        load_tuned(load(save_tiny(tmp_path / "other", "llama", **changes)), tmp_path / "tuned")
