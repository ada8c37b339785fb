"""The number format in which a model's weights are loaded."""

from typing import Any, Literal, get_args

import torch
from transformers.utils.quantization_config import BitsAndBytesConfig, Mxfp4Config

from rashisa.lm.checkpoint import Checkpoint
from rashisa.lm.layers import read_directly, skeleton

Dtype = Literal["auto", "float32", "bfloat16", "float16", "nf4"]


def usual_dtype(on_gpu: bool) -> torch.dtype:
    return torch.bfloat16 if on_gpu and torch.cuda.is_bf16_supported(False) else torch.float32


def loading_options(checkpoint: Checkpoint, dtype: Dtype, usual: torch.dtype) -> dict[str, Any]:
    """Return options for `from_pretrained`.

    `usual` is the dtype for `auto` and for nf4's compute.
    """
    if dtype not in get_args(Dtype):
        raise ValueError(f"dtype must be one of {', '.join(get_args(Dtype))}, not {dtype!r}")
    checkpoint.require_loadable_as(dtype)
    options: dict[str, Any] = {"dtype": getattr(torch, dtype, usual)}
    if dtype == "nf4":
        kept = read_directly(skeleton(checkpoint))
        options["quantization_config"] = BitsAndBytesConfig(
            load_in_4bit=True,
            bnb_4bit_quant_type="nf4",
            bnb_4bit_compute_dtype=usual,
            # Giving a list replaces the default, which skips the output layer, so add that too.
            llm_int8_skip_modules=[*kept, "lm_head"] if kept else None,
        )
    elif checkpoint.quantisation().get("quant_method") == "mxfp4":
        # MXFP4's kernels are downloaded from the hub while loading, which fails on an offline node.
        options["quantization_config"] = Mxfp4Config(dequantize=True)
    return options


def is_exact(network: Any) -> bool:
    """Return whether the network computes only in float32, so that rounding errors are tiny."""
    return network.dtype == torch.float32 and not hasattr(network, "hf_quantizer")
