"""Load any causal model, by hub name or folder."""

import os
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from transformers import MODEL_FOR_MASKED_LM_MAPPING, AutoConfig, AutoModelForCausalLM

from rashisa.files.hub import ADAPTER_CONFIG
from rashisa.lm import prefix_trees
from rashisa.lm.adapters import with_adapter, without_adapter
from rashisa.lm.checkpoint import Checkpoint
from rashisa.lm.forward import takes_trees
from rashisa.lm.language_model import SHORTEST_CACHED_PREFIX, LanguageModel
from rashisa.lm.placement import check_placement, device_map
from rashisa.lm.precision import Dtype as Dtype
from rashisa.lm.precision import is_exact, loading_options, usual_dtype
from rashisa.lm.soundness import load_weights, looks_ahead, require_fitting_vocabulary
from rashisa.lm.tokenizer_files import has_tokenizer
from rashisa.lm.vocabulary import Vocabulary

BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}
WINDOW_SETTINGS = ["max_position_embeddings", "max_seq_len", "seq_length"]
# sdpa drops gemma2's cap on attention scores.
NEEDS_EAGER = {"gemma2"}
# Test inputs whose trees branch at the root, in the middle and at the end, so that a wrong mask or
# a wrong position changes their scores.
PROBE = [
    ("", ["The cat sat on the mat.", "雨が降ったので、試合は中止になった。"]),
    ("She opened the door and", [" went out into the rain.", " saw nobody there.", " saw it."]),
]
# They are also tested after this prompt, which is long enough to go into a key-value cache. The two
# limits are on the mean difference from the plain path, in nats per token.
PROBE_PROMPT = "It was late, and the last train had gone. " * 4
FLOAT32_LIMIT, HALF_PRECISION_LIMIT = 1e-3, 0.2


def _trees_agree(model: LanguageModel) -> bool:
    gaps = []
    for prompt, first_scored in [("", 1), (PROBE_PROMPT, SHORTEST_CACHED_PREFIX + 1)]:
        encoded = model.vocabulary.encode([(prompt + start, ends) for start, ends in PROBE])
        paths = [
            prefix_trees.Path(t[: model.window], first_scored) for item in encoded for t in item
        ]
        packed, plain = (
            np.concatenate(replace(model, uses_forest=trees).logprobs(paths, quiet=True))
            for trees in (True, False)
        )
        gaps += [np.abs(packed - plain).mean()] if len(plain) else []
    return bool(max(gaps) < (FLOAT32_LIMIT if is_exact(model.network) else HALF_PRECISION_LIMIT))


def _network(checkpoint: Checkpoint, dtype: Dtype) -> Any:
    with checkpoint.reading("config.json"):
        config = AutoConfig.from_pretrained(checkpoint.source, **checkpoint.options)
    if config.is_encoder_decoder:
        raise checkpoint.refusal("it is not a causal model, since it has an encoder.")
    options = loading_options(checkpoint, dtype, usual_dtype(torch.cuda.is_available()))
    with without_adapter(checkpoint) as files:
        network = load_weights(
            AutoModelForCausalLM,
            files,
            # A model that also reads images is loaded without its image parts. An encoder's pooler
            # is allowed too, so that the encoder is refused below with a clearer message.
            other_heads="text_config" in config.sub_configs
            or type(config) in MODEL_FOR_MASKED_LM_MAPPING,
            device_map=device_map(checkpoint, dtype),
            attn_implementation="eager" if config.model_type in NEEDS_EAGER else None,
            **options,
        )
    check_placement(checkpoint, dtype, network)
    for layer in network.modules():
        # On some CPUs bitsandbytes repacks a layer at its first use, into a form with no gradient.
        if hasattr(layer, "support_avx512bf16_for_cpu"):
            layer.support_avx512bf16_for_cpu = False
    if looks_ahead(checkpoint, network):
        raise checkpoint.refusal(
            "it is not a causal model, since what it predicts depends on the words that follow. "
            "For a masked model, set `masked: true` or call load_masked."
        )
    return network


def load_checkpoint(
    checkpoint: Checkpoint, whole: Checkpoint, dtype: Dtype, system_message: str | None
) -> LanguageModel:
    """Load a model.

    `whole` is the base model if `checkpoint` is an adapter, or else `checkpoint`.
    """
    words = checkpoint if has_tokenizer(checkpoint) else whole
    if not (config := whole.stored_config()):
        raise whole.refusal("its config.json is not found.")
    vocabulary = Vocabulary(
        words.source, **words.options, config=config, system_message=system_message
    )
    network = _network(whole, dtype)
    require_fitting_vocabulary(words, network, vocabulary.size)
    if not checkpoint.file(ADAPTER_CONFIG):
        return ready(network, vocabulary)
    return replace(ready(with_adapter(network, checkpoint), vocabulary), is_tunable=False)


def load(
    name_or_folder: str | os.PathLike[str],
    dtype: Dtype = "auto",
    *,
    revision: str | None = None,
    trust_remote_code: bool = False,
    system_message: str | None = None,
) -> LanguageModel:
    """Load a model, or an adapter with its base, onto every visible GPU or the CPU.

    `auto` is bfloat16 on a GPU that has it and float32 elsewhere; `nf4` is 4 bits.
    Code that comes with a model runs only with `trust_remote_code`.
    `system_message` goes before every chat that has none of its own.
    A model that cannot be scored soundly raises InputError.
    """
    checkpoint = Checkpoint(os.fspath(name_or_folder), revision, trust_remote_code)
    return load_checkpoint(checkpoint, checkpoint.whole(), dtype, system_message)


def loaded(model: LanguageModel | str | os.PathLike[str]) -> LanguageModel:
    """The library's calls take a name, a folder, or a model that is already loaded."""
    return load(model) if isinstance(model, str | os.PathLike) else model


def ready(network: Any, vocabulary: Vocabulary) -> LanguageModel:
    """Wrap a transformers model that is already on its device."""
    windows = (getattr(network.config.get_text_config(), name, None) for name in WINDOW_SETTINGS)
    model = LanguageModel(
        network=network,
        vocabulary=vocabulary,
        window=next(filter(None, windows), None),
        batch_tokens=BATCH_TOKENS[network.device.type],
        uses_forest=takes_trees(network.config),
        turn_ends=tuple(
            np.ravel(getattr(network.generation_config, "eos_token_id", None) or []).tolist()
        ),
    )
    if model.uses_forest and not _trees_agree(model):
        message = f"{network.name_or_path} is wrong on trees, so it takes the plain path."
        warnings.warn(message, stacklevel=3)
        model.uses_forest = False
    return model
