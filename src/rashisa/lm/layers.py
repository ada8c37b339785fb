"""Which layers of a network can be quantised or given an adapter."""

from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForMaskedLM
from transformers.pytorch_utils import Conv1D

from rashisa.lm.checkpoint import Checkpoint

MIXER_PROJECTIONS = ["x_proj", "dt_proj", "out_proj"]


def skeleton(checkpoint: Checkpoint, masked: bool = False) -> Any:
    """The network on the meta device: every shape, and no weights."""
    kind: Any = AutoModelForMaskedLM if masked else AutoModelForCausalLM
    with checkpoint.reading("architecture"):
        config = AutoConfig.from_pretrained(checkpoint.source, **checkpoint.options)
        with torch.device("meta"):
            return kind.from_config(config, trust_remote_code=checkpoint.trust_remote_code)


def read_directly(network: Any) -> list[str]:
    """Return the layers whose weights a state-space mixer uses without calling the layers.

    The mixer would ignore an adapter on such a layer, and would misread packed 4-bit weights.
    """
    return [
        f"{name}.{projection}"
        for name, mixer in network.named_modules()
        if hasattr(mixer, "A_log") and hasattr(mixer, "D")
        for projection in MIXER_PROJECTIONS
        if hasattr(mixer, projection)
    ]


def linear_layers(network: Any) -> dict[str, Any]:
    """Return the linear layers by name, except the output layer and those in `read_directly`."""
    output, left_out = network.get_output_embeddings(), set(read_directly(network))
    return {
        name: layer
        for name, layer in network.named_modules()
        if isinstance(layer, torch.nn.Linear | Conv1D)
        if layer is not output and name not in left_out
    }
