"""A tiny random model in place of each of the papers', with its architecture and kind of files."""

import json
import re
import zlib

import torch
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForPreTraining
from transformers.utils.logging import disable_progress_bar

from rehearsal import vocabularies

# The width is a multiple of the blocks of both nf4 (64) and MXFP4 (32).
SIZES = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
GATED = {"intermediate_size": 64, "num_key_value_heads": 2, "head_dim": 16}
LLAMA_3_ROPE = {"rope_type": "llama3", "rope_theta": 5e5, "original_max_position_embeddings": 8192}
LLAMA_3_ROPE |= {"factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0}
# By a pattern of the hub's name: the architecture, its settings, and its vocabulary.
FAMILIES = {
    "llm-jp|Tanuki": ("llama", GATED | {"max_position_embeddings": 4096}, vocabularies.llm_jp),
    "sarashina": ("llama", GATED | {"max_position_embeddings": 8192}, vocabularies.sarashina),
    "ELYZA": ("llama", GATED | {"max_position_embeddings": 8192}, vocabularies.llama_3),
    r"Llama-3\.": (
        "llama",
        GATED | {"max_position_embeddings": 131072, "rope_parameters": LLAMA_3_ROPE},
        vocabularies.llama_3,
    ),
    "Qwen2": ("qwen2", GATED | {"max_position_embeddings": 32768}, vocabularies.qwen),
    "gpt-oss": (
        "gpt_oss",
        GATED | {"num_local_experts": 4, "num_experts_per_tok": 2},
        vocabularies.harmony,
    ),
    "rinna": ("gpt2", {}, vocabularies.rinna),
    "tohoku": ("bert", {"intermediate_size": 64}, vocabularies.tohoku),
}
CHAT_MODELS = "(?i)instruct|dpo|ELYZA|gpt-oss"
MXFP4_BLOCK = 32


def family_of(source):
    return next((family for name, family in FAMILIES.items() if re.search(name, source)), None)


def _as_mxfp4(folder):
    """The experts' weights become random 4-bit blocks, each with a power of two for its scale."""
    weights = load_file(folder / "model.safetensors")
    for name in [name for name in weights if re.search(r"experts\.\w+_proj$", name)]:
        experts, inputs, outputs = weights.pop(name).shape
        blocks = (experts, outputs, inputs // MXFP4_BLOCK)
        weights[f"{name}_blocks"] = torch.randint(256, (*blocks, MXFP4_BLOCK // 2)).byte()
        weights[f"{name}_scales"] = torch.full(blocks, 127 - 5).byte()
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    unquantised = ["model.layers.*.self_attn", "model.layers.*.mlp.router", "model.embed_tokens"]
    scheme = {"quant_method": "mxfp4", "modules_to_not_convert": [*unquantised, "lm_head"]}
    config = json.loads((folder / "config.json").read_text()) | {"quantization_config": scheme}
    (folder / "config.json").write_text(json.dumps(config))


def save_stand_in(source, folder):
    architecture, settings, save_vocabulary = family_of(source)
    disable_progress_bar()
    folder.mkdir(parents=True, exist_ok=True)
    tokens = dict.fromkeys(["bos_token_id", "eos_token_id", "pad_token_id"])
    tokens |= save_vocabulary(folder, bool(re.search(CHAT_MODELS, source)))
    # Weights this large make each answer depend on its question.
    options = SIZES | settings | tokens | {"initializer_range": 0.2}
    config = AutoConfig.for_model(architecture, **options)
    torch.manual_seed(zlib.crc32(source.encode()))
    if architecture == "bert":  # Tohoku's is a pickle, with both heads of pretraining.
        config.save_pretrained(folder)
        weights = AutoModelForPreTraining.from_config(config).state_dict()
        torch.save(weights, folder / "pytorch_model.bin")
    elif architecture == "gpt2":
        AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    else:
        network = AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16)
        network.save_pretrained(folder, max_shard_size="1GB" if "gpt-oss" in source else "400KB")
    if architecture == "gpt_oss":
        _as_mxfp4(folder)
