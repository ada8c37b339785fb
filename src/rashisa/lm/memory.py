"""Keys and values of tokens that are already computed, shared by every row that follows them."""

from typing import Any

import torch
from transformers import Cache


class Memory(Cache):
    """Unlike transformers' caches, it holds one copy for all rows, and never crops to a window."""

    def __init__(self, grows: bool = True) -> None:
        super().__init__(layers=[])
        self.grows = grows
        self.positions = torch.zeros(0, dtype=torch.int64)
        self._stored: dict[int, tuple[torch.Tensor, torch.Tensor]] = {}

    def continued(self, grows: bool) -> "Memory":
        """A view that starts with these tokens and leaves this memory as it is."""
        view = Memory(grows)
        view.positions, view._stored = self.positions, dict(self._stored)
        return view

    def get_seq_length(self, layer_idx: int = 0) -> int:
        return len(self.positions)

    def update(
        self,
        key_states: torch.Tensor,
        value_states: torch.Tensor,
        layer_idx: int,
        *args: Any,
        **kwargs: Any,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        if layer_idx in self._stored:
            key_states, value_states = (
                torch.cat([old.expand(len(new), -1, -1, -1), new], dim=2)
                for old, new in zip(
                    self._stored[layer_idx], (key_states, value_states), strict=True
                )
            )
        if self.grows:
            self._stored[layer_idx] = key_states, value_states
        return key_states, value_states
