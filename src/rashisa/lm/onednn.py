"""Float32 matrix products through oneDNN.

PyTorch sends them to MKL, which leaves AVX-512 unused on AMD processors.
"""

import platform
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

FEWEST_ROWS = 16  # below this, setting the operator up costs more than it saves


def _product(inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> Any:
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: torch.Tensor, weight: torch.Tensor, bias: Any) -> Any:
        ctx.save_for_backward(inputs if weight.requires_grad else None, weight)
        return _product(inputs, weight, bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Any) -> Any:
        (gradient,), (inputs, weight) = gradients, ctx.saved_tensors
        for_inputs, for_weight, for_bias = ctx.needs_input_grad
        rows = gradient.flatten(0, -2)
        return (
            _product(gradient, weight.T) if for_inputs else None,
            _product(rows.T, inputs.flatten(0, -2).T) if for_weight else None,
            rows.sum(0) if for_bias else None,
        )


def _linear(inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None) -> Any:
    if inputs.dtype != torch.float32 or inputs.numel() < FEWEST_ROWS * inputs.shape[-1]:
        return torch.nn.functional.linear(inputs, weight, bias)
    return _Linear.apply(inputs, weight, bias)  # type: ignore[no-untyped-call]


class _OneDnn(TorchFunctionMode):
    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func is torch.nn.functional.linear and not kwargs:
            return _linear(*args)
        if func is torch.addmm and not kwargs and args[0].dim() == 1:  # GPT-2's layers
            return _linear(args[1], args[2].T, args[0])
        return func(*args, **(kwargs or {}))


def fast_products(device: torch.device) -> AbstractContextManager[Any]:
    applies = device.type == "cpu" and platform.machine() == "x86_64"
    has_operator = hasattr(torch.ops.mkldnn, "_linear_pointwise")
    return _OneDnn() if applies and has_operator else nullcontext()
