"""The LSTM language model."""

import torch
from torch import nn

BOUNDARY = 0
"""The piece that starts and ends every sentence."""


def collate(sentences: list[list[int]]) -> dict[str, torch.Tensor]:
    """Pad on the right, where it cannot reach a real piece.

    pieces        0  a  b
    labels        a  b  0
    """
    width = max(map(len, sentences)) + 1
    padded = [[BOUNDARY, *pieces] + [BOUNDARY] * (width - 1 - len(pieces)) for pieces in sentences]
    lengths = torch.tensor([len(pieces) + 1 for pieces in sentences])
    return {
        "pieces": torch.tensor(padded),
        "is_real": torch.arange(width) < lengths[:, None],
        "labels": torch.tensor([p for pieces in sentences for p in [*pieces, BOUNDARY]]),
    }


class Lstm(nn.Module):
    def __init__(self, pieces: int, width: int, layers: int, dropout: float) -> None:
        super().__init__()
        self.embedding = nn.Embedding(pieces, width)
        # The embeddings are the output layer too, and PyTorch's N(0, 1) would saturate it.
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.bias = nn.Parameter(torch.zeros(pieces))
        self.dropout = nn.Dropout(dropout)
        self.lstm = nn.LSTM(width, width, layers, batch_first=True, dropout=dropout * (layers > 1))

    def logits(self, hidden: torch.Tensor) -> torch.Tensor:
        return nn.functional.linear(self.dropout(hidden), self.embedding.weight, self.bias)

    def forward(
        self, pieces: torch.Tensor, is_real: torch.Tensor, labels: torch.Tensor
    ) -> torch.Tensor:
        """The summed loss of a batch from `collate`."""
        hidden, _ = self.lstm(self.dropout(self.embedding(pieces)))
        logits = self.logits(hidden[is_real])
        return nn.functional.cross_entropy(logits, labels, reduction="sum")

    @torch.inference_mode()
    def sample(self, count: int, longest: int, random: torch.Generator) -> list[list[int] | None]:
        """Ancestral samples at temperature 1. None for one that is empty or over `longest`."""
        device = self.bias.device
        drawn = torch.zeros(count, longest + 2, dtype=torch.int64, device=device)
        going, state = torch.arange(count, device=device), None
        for step in range(longest + 1):
            hidden, state = self.lstm(self.embedding(drawn[going, step, None]), state)
            cumulative = self.logits(hidden[:, 0]).softmax(-1).cumsum(-1)
            # One number a sentence; torch.multinomial draws one for every piece.
            point = torch.rand(len(going), 1, generator=random, device=device) * cumulative[:, -1:]
            pieces = torch.searchsorted(cumulative, point)[:, 0]
            drawn[going, step + 1] = pieces
            goes_on = pieces != BOUNDARY
            going, state = going[goes_on], tuple(part[:, goes_on] for part in state)
            if not len(going):
                break
        rows = drawn[:, 1:].tolist()
        return [(row[: row.index(BOUNDARY)] or None) if BOUNDARY in row else None for row in rows]
