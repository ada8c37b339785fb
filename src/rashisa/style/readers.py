"""The two ways to encode a stack as one vector: a stack LSTM, and a Transformer.

`forward` reads every element of a batch at once. `step` reads one new element for each of some
rows, and keeps what later steps need in `state`: (sentences, depth, layers, 2, width).
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import nn

from rashisa.lm.prefix_trees import visible
from rashisa.style.cells import cell

Attend = Callable[[int, torch.Tensor], torch.Tensor]


class StackLstm(nn.Module):
    def __init__(self, width: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.from_input = nn.ModuleList(nn.Linear(width, 4 * width) for _ in range(layers))
        self.from_beneath = nn.ModuleList(nn.Linear(width, 4 * width) for _ in range(layers))
        self.dropout = nn.Dropout(dropout)

    def forward(self, vectors: torch.Tensor, batch: dict[str, Any]) -> torch.Tensor:
        """Run the cell once for each depth, on all the elements at that depth."""
        sizes, vectors = batch["sizes"], vectors.index_select(0, batch["order"])
        for from_input, from_beneath in zip(self.from_input, self.from_beneath, strict=True):
            hidden = memory = vectors.new_zeros(sizes[0], vectors.shape[1])
            levels, inputs = [], from_input(self.dropout(vectors)).split(sizes)
            for gates, parents in zip(inputs, batch["parents"].split(sizes), strict=True):
                recurrent = from_beneath(hidden.index_select(0, parents))
                hidden, memory = cell(gates, recurrent, memory.index_select(0, parents))
                levels.append(hidden)
            vectors = torch.cat(levels)
        return vectors.index_select(0, batch["rank"])

    def step(
        self, vectors: torch.Tensor, state: torch.Tensor, rows: torch.Tensor, depth: torch.Tensor
    ) -> torch.Tensor:
        beneath = state[rows, depth - 1] * (depth > 0)[:, None, None, None]
        for layer, (hidden, memory) in enumerate(beneath.permute(1, 2, 0, 3)):
            gates = self.from_input[layer](vectors), self.from_beneath[layer](hidden)
            vectors, memory = cell(*gates, memory.contiguous())
            state[rows, depth, layer] = torch.stack([vectors, memory], 1)
        return vectors


class _Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.mix = nn.Linear(width, width)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
        )


class StackTransformer(nn.Module):
    """Causal and pre-norm, with depth in the stack as position."""

    def __init__(self, width: int, layers: int, dropout: float, heads: int, depth: int) -> None:
        super().__init__()
        self.heads, self.dropout, self.norm = heads, nn.Dropout(dropout), nn.LayerNorm(width)
        self.positions = nn.Embedding(depth + 1, width)
        nn.init.normal_(self.positions.weight, std=0.02)
        self.blocks: Any = nn.ModuleList(_Block(width) for _ in range(layers))

    def _attention(
        self, queries: torch.Tensor, keys: torch.Tensor, values: torch.Tensor, allowed: torch.Tensor
    ) -> torch.Tensor:
        """All are (rows, elements, width), and `allowed` is (rows, query, key)."""
        by_head = (
            each.unflatten(-1, (self.heads, -1)).transpose(1, 2) for each in (queries, keys, values)
        )
        mixed = nn.functional.scaled_dot_product_attention(*by_head, attn_mask=allowed[:, None])  # type: ignore[misc]
        return mixed.transpose(1, 2).flatten(2)

    def _run(self, vectors: torch.Tensor, depth: torch.Tensor, attend: Attend) -> torch.Tensor:
        vectors = self.dropout(vectors + self.positions(depth))
        for layer, block in enumerate(self.blocks):
            vectors = vectors + self.dropout(block.mix(attend(layer, block.project(vectors))))
            vectors = vectors + self.dropout(block.feed_forward(vectors))
        summary: torch.Tensor = self.norm(vectors)
        return summary

    def forward(self, vectors: torch.Tensor, batch: dict[str, Any]) -> torch.Tensor:
        """One pass, in which an element sees itself and the chain beneath it."""
        allowed, places, grid = visible(batch["ends"]), batch["places"], batch["ends"].shape

        def attend(_layer: int, projected: torch.Tensor) -> torch.Tensor:
            rows = projected.new_zeros(grid.numel(), projected.shape[1]).index_copy(
                0, places, projected
            )
            queries, keys, values = rows.view(*grid, -1).chunk(3, -1)
            return (
                self._attention(queries, keys, values, allowed)
                .flatten(0, 1)
                .index_select(0, places)
            )

        return self._run(vectors, batch["depth"], attend)

    def step(
        self, vectors: torch.Tensor, state: torch.Tensor, rows: torch.Tensor, depth: torch.Tensor
    ) -> torch.Tensor:
        reach = int(depth.max()) + 1
        allowed = torch.arange(reach, device=depth.device) <= depth[:, None, None]

        def attend(layer: int, projected: torch.Tensor) -> torch.Tensor:
            parts = projected.unflatten(-1, (3, -1))
            state[rows, depth, layer] = parts[:, 1:]
            keys, values = state[:, :reach, layer][rows].unbind(2)
            return self._attention(parts[:, :1], keys, values, allowed)[:, 0]

        return self._run(vectors, depth, attend)
