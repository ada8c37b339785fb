"""Attention for generation, in which all replies share one key-value cache of a common prefix."""

from typing import Any

import torch
from transformers import AttentionInterface

from rashisa.lm.prefix_cache import PrefixCache
from rashisa.lm.prefix_trees import Batch

NAME = "rashisa_branches"
PADDING = -1


class Branches:
    """Each reply's own key-value cache: its prompt, padded on the left, and room for new tokens."""

    def __init__(self, prompts: Batch, cache: PrefixCache, new_tokens: int) -> None:
        """`cache` must have just processed `prompts`, in which each path has exactly one label."""
        self.depth = cache.get_seq_length()
        # Keys are kept in float32. In bfloat16, an attention score in the hundreds can be wrong by
        # 1 or more.
        self.prefix = {n: (k[0].float(), v[0]) for n, (k, v) in cache.prefix.items()}
        width, tips = prompts["tokens"].shape[1], prompts["outputs"][prompts["sources"]]
        rows, tips = tips // width, tips[:, None] % width
        places = torch.arange(width, device=tips.device)
        is_ancestor = (places <= tips) & (tips < prompts["ends"][rows])
        self.used = int(is_ancestor.sum(1).max())
        chains = places.where(is_ancestor, PADDING).sort().values[:, -self.used :]
        chains = torch.nn.functional.pad(chains, (0, new_tokens), value=PADDING)
        positions = prompts["positions"][rows[:, None], chains] + self.depth
        self.positions = positions.where(chains != PADDING, PADDING)  # (replies, keys)
        self.own: dict[int, list[torch.Tensor]] = {}
        while cache.new:
            layer, states = cache.new.popitem()
            at = rows[:, None].to(states[0].device), slice(None), chains.to(states[0].device)
            keys, values = (state[at].transpose(1, 2).contiguous() for state in states)
            self.own[layer] = [keys.float(), values]

    def keep(self, replies: torch.Tensor) -> None:
        self.positions = self.positions[replies]
        for layer, states in self.own.items():
            self.own[layer] = [state[replies.to(state.device)] for state in states]

    def advance(self) -> torch.Tensor:
        """Make room for each reply's next token. Return their positions, of shape (replies, 1)."""
        self.positions[:, self.used] = self.positions[:, self.used - 1] + 1
        self.used += 1
        self._hidden: dict[int | None, torch.Tensor] = {}
        return self.positions[:, self.used - 1 : self.used]

    def hidden(self, window: int | None) -> torch.Tensor:
        """Return the mask of the keys that each reply's newest token must not attend to.

        Its shape is (replies, 1, 1, keys). The keys are the shared prefix's, and then the reply's.
        """
        if window not in self._hidden:
            own = self.positions[:, : self.used]
            shared = torch.arange(self.depth, device=own.device).expand(len(own), -1)
            last_unseen = (own[:, -1:] - window).clamp(min=PADDING) if window else PADDING
            self._hidden[window] = (torch.cat([shared, own], 1) <= last_unseen)[:, None, None]
        return self._hidden[window]


def _attend(
    layer: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    _mask: Any,
    *,
    branches: Branches,
    scaling: float,
    sliding_window: int | None = None,
    softcap: float | None = None,
    s_aux: torch.Tensor | None = None,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """Each tensor is (replies, heads, 1, width). Query heads that share keys form a group."""
    keys, values = (state[:, :, : branches.used] for state in branches.own[layer.layer_idx])
    keys[:, :, -1:], values[:, :, -1:] = key, value
    queries, depth = (
        (query.float() * scaling).reshape(*key.shape[:2], -1, key.shape[3]),
        branches.depth,
    )
    scores = queries @ keys.mT
    if depth:
        shared_keys, shared_values = branches.prefix[layer.layer_idx]
        scores = torch.cat([torch.einsum("rhgw,hkw->rhgk", queries, shared_keys), scores], -1)
    if softcap:  # Gemma 2
        scores = (scores / softcap).tanh() * softcap
    scores = scores.masked_fill_(branches.hidden(sliding_window).to(scores.device), -torch.inf)
    # gpt-oss has an attention sink: one more key for each head, with no value
    if s_aux is not None:
        sinks = s_aux.float().view(1, *scores.shape[1:3], 1).expand(len(scores), -1, -1, -1)
        scores = torch.cat([scores, sinks], -1)
    weights = scores.softmax(-1).to(values.dtype)
    mixed = weights[..., depth : depth + branches.used] @ values
    if depth:
        mixed += torch.einsum("rhgk,hkw->rhgw", weights[..., :depth], shared_values)
    return mixed.reshape(len(query), 1, query.shape[1], -1), None


AttentionInterface.register(NAME, _attend)
