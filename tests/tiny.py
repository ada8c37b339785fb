"""Tiny random models of real architectures, saved as ordinary folders."""

import json
import shutil

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForPreTraining,
    TokenizersBackend,
)

SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
GATED = {"intermediate_size": 64, "num_key_value_heads": 2, "head_dim": 8}
ALTERNATING = {"sliding_window": 4, "layer_types": ["sliding_attention", "full_attention"]}
ARCHITECTURES = {
    "llama": GATED,
    "qwen2": GATED,
    "qwen3": GATED | ALTERNATING | {"use_sliding_window": True},
    "mistral": GATED | {"sliding_window": 4},
    "gpt2": {},
    "gpt_neox": {"intermediate_size": 64},
    "gpt_oss": GATED | ALTERNATING | {"num_local_experts": 4, "num_experts_per_tok": 2},
    "gemma2": GATED | ALTERNATING | {"attn_logit_softcapping": 0.5, "final_logit_softcapping": 3.0},
    "gemma3_text": GATED | ALTERNATING,
    # These cannot take a tree mask.
    "bloom": {},
    "mamba": {},
}
JAPANESE_SIZES = {"rinna": 32_000, "llm-jp-2.2": 48_588, "llm-jp-3.1": 98_560}
SPECIAL = ["<s>", "</s>", "<|user|>"]


def save_network(folder, architecture, vocab_size, seed=0, **changes):
    # Weights this large make every token depend on its context, so a wrong mask shows.
    options = SIZES | {"vocab_size": vocab_size, "initializer_range": 0.2}
    options |= {"bos_token_id": None, "eos_token_id": None, "pad_token_id": None}
    config = AutoConfig.for_model(
        architecture, **options | ARCHITECTURES.get(architecture, GATED) | changes
    )
    torch.manual_seed(seed)
    AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    return folder


def save_tiny(folder, architecture, adds="$A", bos="<s>", chat_template=None, **changes):
    """With a byte-level vocabulary that would wrap text as `adds` says."""
    pieces = SPECIAL + sorted(pre_tokenizers.ByteLevel.alphabet())
    backend = Tokenizer(models.BPE({piece: at for at, piece in enumerate(pieces)}, []))
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    backend.add_special_tokens(SPECIAL)
    backend.post_processor = processors.TemplateProcessing(
        single=adds, special_tokens=[("<s>", 0), ("</s>", 1)]
    )
    TokenizersBackend(
        tokenizer_object=backend, bos_token=bos, eos_token="</s>", chat_template=chat_template
    ).save_pretrained(folder)
    return save_network(folder, architecture, len(pieces), **changes)


def edit_json(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def edit_weights(file, change):
    """`change` takes the dict of tensors and gives the one to save."""
    weights = {name: tensor.clone() for name, tensor in load_file(file).items()}
    save_file(change(weights), file, {"format": "pt"})


def save_mxfp4(folder, **options):
    """A gpt-oss whose experts are stored as the published ones are: 4-bit blocks and scales."""

    def packed(weights):
        for name in [name for name in weights if name.endswith(("gate_up_proj", "down_proj"))]:
            experts, inputs, outputs = weights.pop(name).shape
            shape = (experts, outputs, inputs // 32)
            weights[f"{name}_blocks"] = torch.randint(256, (*shape, 16), dtype=torch.uint8)
            weights[f"{name}_scales"] = torch.full(shape, 122, dtype=torch.uint8)
        return weights

    edit_weights(save_tiny(folder, "gpt_oss", **options) / "model.safetensors", packed)
    edit_json(folder / "config.json", quantization_config={"quant_method": "mxfp4"})
    return folder


def save_adapter(folder, base, **options):
    """A LoRA adapter that changes the scores, with no tokenizer of its own."""
    from peft import LoraConfig, get_peft_model

    torch.manual_seed(0)
    config = LoraConfig(r=2, init_lora_weights=False, task_type="CAUSAL_LM", **options)
    get_peft_model(AutoModelForCausalLM.from_pretrained(base), config).save_pretrained(folder)
    return folder


def save_bert(folder, slow, window=48):
    """A tiny random BERT that knows single characters. `slow` gives the tokenizer of Tohoku's."""
    characters = sorted(
        set(map(chr, [*range(0x21, 0x7F), *range(0x3001, 0x3100)])) | set("雨降車行来見")
    )
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    pieces += [f"##{character}" for character in characters]
    folder.mkdir(exist_ok=True)
    (folder / "vocab.txt").write_text("\n".join(pieces))
    options = {"tokenizer_class": "BertTokenizer", "do_lower_case": False}
    if slow:
        options |= {"tokenizer_class": "BertJapaneseTokenizer", "word_tokenizer_type": "mecab"}
        options |= {"mecab_kwargs": {"mecab_dic": "unidic_lite"}}
    (folder / "tokenizer_config.json").write_text(json.dumps(options))
    sizes = SIZES | {"intermediate_size": 64, "max_position_embeddings": window}
    torch.manual_seed(0)
    AutoModelForPreTraining.from_config(
        AutoConfig.for_model("bert", vocab_size=len(pieces), **sizes)
    ).save_pretrained(folder)
    return folder


def save_japanese(folder, data, name):
    """With a real Japanese vocabulary, in the files and under the class that it ships with."""
    tokenizers = data / "tokenizers"
    special = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}
    if name == "llm-jp-2.2":
        for file in (tokenizers / name).iterdir():
            shutil.copyfile(file, folder / file.name)
    elif name == "rinna":
        shutil.copyfile(tokenizers / "rinna.model", folder / "spiece.model")
        options = {"tokenizer_class": "T5Tokenizer", "do_lower_case": True, "extra_ids": 0}
        options |= {"pad_token": "[PAD]"}
        (folder / "tokenizer_config.json").write_text(json.dumps(special | options))
    else:
        shutil.copyfile(tokenizers / f"{name}.model", folder / "tokenizer.model")
        options = {"tokenizer_class": "LlamaTokenizer"}
        (folder / "tokenizer_config.json").write_text(json.dumps(special | options))
    return save_network(folder, "gpt2", JAPANESE_SIZES[name])
