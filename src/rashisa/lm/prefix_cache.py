"""A key-value cache for a prefix that every row of a batch shares."""

from typing import Any

import torch
from transformers import Cache

KeysAndValues = dict[int, tuple[torch.Tensor, torch.Tensor]]
"""The keys and values of each layer. Each tensor is (rows, heads, tokens, width)."""


class PrefixCache(Cache):
    """Unlike transformers' caches, it holds one copy for all rows, and never crops to a window."""

    def __init__(self, prefix: KeysAndValues, keeps_new: bool = False) -> None:
        super().__init__(layers=[])
        self.prefix, self.keeps_new = prefix, keeps_new
        self.new: KeysAndValues = {}

    def get_seq_length(self, layer_idx: int = 0) -> int:
        return self.prefix[0][0].shape[2] if self.prefix else 0

    def update(
        self,
        key_states: torch.Tensor,
        value_states: torch.Tensor,
        layer_idx: int,
        *args: Any,
        **kwargs: Any,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        if self.keeps_new:
            self.new[layer_idx] = key_states, value_states
        if self.prefix:
            key_states, value_states = (
                torch.cat([old.expand(len(new), -1, -1, -1), new], dim=2)
                for old, new in zip(self.prefix[layer_idx], (key_states, value_states), strict=True)
            )
        return key_states, value_states
