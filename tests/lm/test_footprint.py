import pytest
from tiny import save_tiny
from transformers import GptOssConfig, LlamaConfig

from rashisa.lm.footprint import gpus_needed, weight_bytes
from rashisa.lm.model import load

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
