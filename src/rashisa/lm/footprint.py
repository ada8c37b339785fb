"""How much GPU memory a model's weights take, from its config.json alone."""

import math
from typing import Any

import torch

from rashisa.lm.checkpoint import Checkpoint
from rashisa.lm.layers import linear_layers, skeleton
from rashisa.lm.precision import Dtype, loading_options

NF4_BITS = 4 + 32 / 64
"""Each block of 64 weights has a float32 scale."""
SHARE_FOR_WEIGHTS = 0.9
"""The rest of a GPU is for CUDA itself and for activations. Batches shrink until they fit it."""


def _quantised_bits(stored: dict[str, Any], dtype: Dtype) -> float | None:
    """Return the bits per weight in linear layers, or None for an unquantised or unknown format."""
    if dtype == "nf4" or stored.get("load_in_4bit"):
        return NF4_BITS
    return 8 if stored.get("load_in_8bit") else stored.get("bits")


def loaded_bytes(checkpoint: Checkpoint, dtype: Dtype, usual: torch.dtype, masked: bool) -> int:
    """Return the size of the loaded weights. `usual` is the dtype that `auto` means on the GPU."""
    network = skeleton(checkpoint, masked)
    full = 8 * loading_options(checkpoint, dtype, usual)["dtype"].itemsize
    few = _quantised_bits(checkpoint.quantisation(), dtype) or full
    linear = {id(layer.weight) for layer in linear_layers(network).values()}
    bits = sum(w.numel() * (few if id(w) in linear else full) for w in network.parameters())
    return math.ceil(bits / 8)


def weight_bytes(
    source: str, revision: str | None, dtype: Dtype, trust_remote_code: bool, masked: bool = False
) -> int:
    """The weights' size once they are loaded on a GPU that has bfloat16.

    MXFP4 is dequantised, a masked model is always in float32, and an adapter counts as its base.
    """
    checkpoint = Checkpoint(source, revision, trust_remote_code).whole()
    return loaded_bytes(checkpoint, "float32" if masked else dtype, torch.bfloat16, masked)


def gpus_needed(weight_bytes: int, gpu_bytes: int) -> int:
    """How many GPUs of this size hold these weights, with room for activations."""
    return max(1, math.ceil(weight_bytes / (SHARE_FOR_WEIGHTS * gpu_bytes)))
