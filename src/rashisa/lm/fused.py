"""Fewer and larger GPU kernels for the two architectures that most of the papers' models have."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch

from rashisa.lm.forward import Network

MODEL_TYPES = {"llama", "qwen2"}


def can_fuse(network: Network) -> bool:
    devices = {weight.device for weight in network.parameters()}
    on_one_gpu = len(devices) == 1 and devices.pop().type == "cuda"
    windowed = "sliding_attention" in (getattr(network.config, "layer_types", None) or [])
    return on_one_gpu and network.config.model_type in MODEL_TYPES and not windowed


def _norm(layer: Any, hidden: torch.Tensor) -> torch.Tensor:
    with torch.autocast("cuda", enabled=False):  # Autocast would convert the norm to float32.
        weight = layer.weight
        return torch.rms_norm(hidden.to(weight.dtype), weight.shape, weight, layer.variance_epsilon)


@contextmanager
def fused(network: Network, compiled: bool) -> Iterator[None]:
    """Use one kernel for each RMS norm or, with `compiled`, run each block through torch.compile.

    The blocks share their code, so it is compiled once. Compiled blocks must be run without a
    key-value cache.
    """
    with ExitStack() as undo:
        for layer in network.modules() if can_fuse(network) else []:
            if type(layer).__name__.endswith("DecoderLayer" if compiled else "RMSNorm"):
                undo.callback(setattr, layer, "forward", layer.forward)
                layer.forward = (
                    torch.compile(layer.forward, dynamic=True)
                    if compiled
                    else partial(_norm, layer)
                )
        if compiled:
            undo.enter_context(torch._dynamo.config.patch(specialize_float=True))
        yield
