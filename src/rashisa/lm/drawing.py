"""Sampling at temperature 1."""

import torch


def draw(logits: torch.Tensor, random: torch.Generator | None = None) -> torch.Tensor:
    """Sample an index for each row with one random number.

    torch.multinomial draws one per logit.
    """
    cumulative = logits.float().softmax(-1).cumsum(-1)
    point = 1 - torch.rand(len(logits), 1, generator=random, device=logits.device)
    return torch.searchsorted(cumulative, point * cumulative[:, -1:])[:, 0]
