"""Float32 matrix products through oneDNN.

PyTorch sends them to MKL, which leaves AVX-512 unused on AMD processors.
"""

import platform
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch.overrides import TorchFunctionMode


def _linear(inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> Any:
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


class _OneDnn(TorchFunctionMode):
    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func is torch.nn.functional.linear and not kwargs and args[0].dtype == torch.float32:
            return _linear(*args)
        return func(*args, **(kwargs or {}))


def fast_products(device: torch.device) -> AbstractContextManager[Any]:
    """For inference only: the operator has no gradient."""
    applies = device.type == "cpu" and platform.machine() == "x86_64"
    has_operator = hasattr(torch.ops.mkldnn, "_linear_pointwise")
    return _OneDnn() if applies and has_operator else nullcontext()
