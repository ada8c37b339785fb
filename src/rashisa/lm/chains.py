"""Attention over one row of prefix trees by FlashAttention's variable-length kernel, with no mask.

A row is laid out depth first, so it splits into runs in which each token is the child of the token
before it. A run's queries attend causally to the run's chain, which is its ancestors followed by
the run itself.

    token      S  a  b  d
    run        0  0  0  1
    chains     S  a  b | S  a  d
"""

from itertools import accumulate, pairwise
from typing import Any, TypedDict

import numpy as np
import torch
from torch.nn.attention.varlen import varlen_attn
from transformers import AttentionInterface

NAME = "rashisa_chains"
CAUSAL = (-1, 0)


class Chains(TypedDict):
    query_starts: torch.Tensor  # (runs + 1,)
    key_starts: torch.Tensor  # (runs + 1,)
    keys: torch.Tensor  # the indices in the row of each run's chain, concatenated


def chains_of(positions: torch.Tensor) -> Chains:
    depths = positions.numpy()
    starts = [0, *(np.flatnonzero(np.diff(depths) != 1) + 1), len(depths)]
    chains = [np.arange(0)]
    for start, stop in pairwise(starts):
        chains.append(np.concatenate([chains[-1][: depths[start]], np.arange(start, stop)]))
    return Chains(
        query_starts=torch.tensor(starts, dtype=torch.int32),
        key_starts=torch.tensor(list(accumulate(map(len, chains))), dtype=torch.int32),
        keys=torch.from_numpy(np.concatenate(chains)),
    )


def _attend(
    _layer: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    _mask: Any,
    *,
    chains: Chains,
    scaling: float | None = None,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """Each tensor is (1, heads, tokens, width). The result has tokens before heads."""
    queries = query[0].transpose(0, 1).to(value.dtype).contiguous()
    keys, values = (
        each[0]
        .transpose(0, 1)
        .to(value.dtype)
        .index_select(0, chains["keys"])
        .repeat_interleave(query.shape[1] // key.shape[1], dim=1)
        for each in (key, value)
    )
    # The kernel needs upper bounds on the lengths of the runs and chains. We pass the total
    # lengths, because the true maxima would cause recompilation.
    bounds = chains["query_starts"], chains["key_starts"], len(queries), len(keys)
    mixed: Any = varlen_attn(queries, keys, values, *bounds, scale=scaling, window_size=CAUSAL)
    return mixed[None], None


AttentionInterface.register(NAME, _attend)
