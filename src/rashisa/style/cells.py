"""An LSTM cell, and an LSTM over packed sequences, in the fastest form for each device."""

from contextlib import nullcontext
from functools import cache
from typing import Any

import torch
from torch import nn
from torch.nn.utils.rnn import PackedSequence

from rashisa.lm.fallback import first_that_agrees

State = tuple[torch.Tensor, torch.Tensor]


def _plain(from_input: torch.Tensor, from_state: torch.Tensor, memory: torch.Tensor) -> State:
    enter, forget, candidate, leave = (from_input + from_state).chunk(4, -1)
    memory = forget.sigmoid() * memory + enter.sigmoid() * candidate.tanh()
    return leave.sigmoid() * memory.tanh(), memory


def _fused(from_input: torch.Tensor, from_state: torch.Tensor, memory: torch.Tensor) -> State:
    """Use one kernel on a GPU, where launching kernels takes most of the time."""
    hidden, memory, _ = torch.ops.aten._thnn_fused_lstm_cell(from_input, from_state, memory)
    return hidden, memory


@cache
def _fastest(device: torch.device) -> Any:
    random = torch.Generator().manual_seed(0)
    inputs = [torch.randn(3, width, generator=random).to(device) for width in (32, 32, 8)]
    ways = [nullcontext(_fused)] * (device.type == "cuda")
    with first_that_agrees(ways, _plain, lambda way: torch.cat(way(*inputs))) as way:
        return way


def cell(from_input: torch.Tensor, from_state: torch.Tensor, memory: torch.Tensor) -> State:
    """The new hidden state and cell state, given the input's and the state's matrix products."""
    state: State = _fastest(memory.device)(from_input, from_state, memory)
    return state


def last_states(lstm: Any, inputs: torch.Tensor, sizes: list[int]) -> torch.Tensor:
    """The last hidden state of each packed sequence. `sizes` counts those that reach each step."""
    if inputs.is_cuda:  # cuDNN runs all the steps in one call
        states: torch.Tensor = lstm(PackedSequence(inputs, torch.tensor(sizes)))[1][0][0]
        return states
    # PyTorch's own LSTM on a CPU never uses oneDNN, and also multiplies the first step's zeros.
    bias, ended = lstm.bias_ih_l0 + lstm.bias_hh_l0, []
    first, *rest = nn.functional.linear(inputs, lstm.weight_ih_l0, bias).split(sizes)
    hidden, memory = cell(first, torch.zeros(()), torch.zeros(()))
    for gates in rest:
        hidden, finished = hidden.tensor_split([len(gates)])
        ended.append(finished)
        recurrent = nn.functional.linear(hidden, lstm.weight_hh_l0)
        hidden, memory = cell(gates, recurrent, memory[: len(gates)])
    return torch.cat([hidden, *reversed(ended)])
