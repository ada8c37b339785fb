import os
import shutil
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import torch
from tiny import save_tiny
from transformers import AutoModelForCausalLM, GptOssConfig, LlamaConfig

from rashisa.jobs.devices import REQUIRED
from rashisa.jobs.errors import InputError
from rashisa.lm.checkpoint import Checkpoint
from rashisa.lm.footprint import gpus_needed, weight_bytes
from rashisa.lm.model import load
from rashisa.lm.placement import check_placement, device_map

GIB = 2**30


@pytest.fixture
def llama_70b(tmp_path):
    """Only its config.json."""
    sizes = {"hidden_size": 8192, "intermediate_size": 28672, "num_hidden_layers": 80}
    sizes |= {"num_attention_heads": 64, "num_key_value_heads": 8, "vocab_size": 128256}
    LlamaConfig(**sizes).save_pretrained(tmp_path)
    return str(tmp_path)


def test_a_70b_model_needs_two_80_gb_cards_or_four_40_gb_cards(llama_70b):
    size = weight_bytes(llama_70b, None, "auto", False)
    assert size == 2 * 70_553_706_496
    assert [gpus_needed(size, gib * GIB) for gib in (180, 80, 40)] == [1, 2, 4]


def test_mxfp4_counts_as_dequantised(tmp_path):
    GptOssConfig(quantization_config={"quant_method": "mxfp4"}).save_pretrained(tmp_path)
    assert weight_bytes(str(tmp_path), None, "auto", False) == pytest.approx(2 * 116.8e9, rel=1e-3)


@pytest.mark.parametrize(("architecture", "dtype"), [("gpt2", "bfloat16"), ("llama", "nf4")])
def test_the_size_is_that_of_the_loaded_weights(tmp_path, architecture, dtype):
    loaded = 0
    for weight in load(save_tiny(tmp_path, architecture), dtype).network.parameters():
        state = getattr(weight, "quant_state", None)
        # A CPU keeps in float32 what a GPU keeps in bfloat16.
        loaded += weight.nbytes + state.absmax.nbytes if state else 2 * weight.numel()
    assert weight_bytes(str(tmp_path), None, dtype, False) == loaded


@pytest.fixture
def cards(monkeypatch):
    """Makes torch report GPUs. Nothing can run on them, so only what is decided is tested."""

    def report(count, gib):
        card = SimpleNamespace(total_memory=gib * GIB)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda *_: True)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: count)
        monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: card)

    monkeypatch.setenv(REQUIRED, "1")
    monkeypatch.delenv("LOCAL_RANK", raising=False)
    return report


def test_a_job_with_too_few_gpus_stops_before_it_reads_weights(llama_70b, tiny_folder, cards):
    for file in tiny_folder.glob("tokenizer*"):
        shutil.copy(file, llama_70b)
    cards(2, 40)
    with pytest.raises(InputError, match=r"131\.4 GiB, so it needs 4 GPUs of 40 GiB and has 2"):
        load(llama_70b)
    assert device_map(Checkpoint(llama_70b), "nf4") == "auto"
    cards(2, 80)
    assert device_map(Checkpoint(llama_70b), "auto") == "auto"


def test_weights_that_spill_stop_the_job_or_else_are_reported(tiny_folder, tmp_path, cards):
    places = {"model": "cpu", "lm_head": "disk"}
    spilled = AutoModelForCausalLM.from_pretrained(
        tiny_folder, device_map=places, offload_folder=tmp_path
    )
    cards(1, 40)
    with pytest.raises(InputError, match="needs 2 GPUs of 40 GiB and has 1"):
        check_placement(Checkpoint(str(tiny_folder)), "auto", spilled)
    with patch.dict(os.environ, {REQUIRED: ""}), pytest.warns(UserWarning, match="does not fit"):
        check_placement(Checkpoint(str(tiny_folder)), "auto", spilled)
