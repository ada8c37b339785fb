"""Lay out token sequences as prefix trees, packed into the rows of a batch.

Two sequences `S a b c` and `S a d e` share `S a`. A sequence's last token is only predicted, and is
never an input. Tokens are laid out depth first, so token i attends to token j exactly when j <= i <
end[j]:

    token      S  a  b  d
    position   0  1  2  2
    end        4  4  3  4
"""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict, cast

import numpy as np
import torch

# A row's fixed cost, in tokens. It prevents very short rows.
ROW_OVERHEAD = 8
COST_OF_A_CACHED_TOKEN = 0.02  # Each row copies the cached keys and values.


class Path(NamedTuple):
    """A sequence whose tokens are scored from index `first_scored`, which is at least 1."""

    tokens: list[int]
    first_scored: int

    @property
    def scored(self) -> list[int]:
        return self.tokens[self.first_scored :]


Rows = list[list[int]]
"""For each row of a batch, the indices of its paths."""


class Batch(TypedDict):
    tokens: torch.Tensor  # (rows, width)
    positions: torch.Tensor  # (rows, width)
    ends: torch.Tensor  # (rows, width)
    outputs: torch.Tensor  # (outputs,) the indices in the flattened batch that need logits
    sources: torch.Tensor  # (labels,) the output that predicts each label
    labels: torch.Tensor  # (labels,) the scored tokens of all paths, concatenated


def shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    """The length of the common prefix, by bisection, since slices compare at C speed."""
    low, high = 0, min(len(first), len(second))
    if first[:high] == second[:high]:
        return high
    while low < high:
        middle = (low + high + 1) // 2
        if first[low:middle] == second[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low


def _cut_into_rows(
    fed: list[list[int]], hidden_size: int, most_tokens: int, overhead: float
) -> list[tuple[int, range]]:
    """Split sorted sequences into rows. Return each row's size and its range of sequences.

    Short rows waste work, because the prefix shared across a split is computed twice. Long rows
    waste work on dense attention, which takes 4 * size * hidden operations per token and layer,
    against 24 * hidden^2 for the rest. Each row ends where the work per new token is lowest.
    """
    shared = np.array([0, *map(shared_length, fed, fed[1:]), 0])
    new_before = np.cumsum([0, *(np.array([len(tokens) for tokens in fed]) - shared[:-1])])
    rows, start = [], 0
    while start < len(fed):
        offset = shared[start] - new_before[start]
        last = max(start + 1, int(new_before.searchsorted(most_tokens - offset, "right")) - 1)
        sizes = new_before[start + 1 : last + 1] + offset
        work = sizes * (1 + sizes / (6 * hidden_size)) + overhead
        per_token = work / np.maximum(sizes - shared[start + 1 : last + 1], 1e-9)
        best = int(per_token.argmin())
        rows.append((int(sizes[best]), range(start, start + best + 1)))
        start += best + 1
    return rows


def plan_rows(
    paths: Sequence[Path],
    chosen: Sequence[int],
    hidden_size: int,
    most_tokens: int,
    before: int = 0,
) -> list[tuple[int, list[int]]]:
    """Return rows of the chosen paths with their sizes, longest first.

    `before` is the length of the cached prefix that every row follows.
    """
    fed = {index: paths[index].tokens[:-1] for index in chosen}
    order = sorted(fed, key=fed.__getitem__)
    overhead = ROW_OVERHEAD + before * COST_OF_A_CACHED_TOKEN
    rows = _cut_into_rows([fed[index] for index in order], hidden_size, most_tokens, overhead)
    rows.sort(key=lambda row: -row[0])
    return [(size, [order[at] for at in members]) for size, members in rows]


def lay_out(paths: Sequence[Path], rows: Rows, multiple: int = 1) -> Batch:
    """Build a batch from rows of paths, with its width padded to a multiple of `multiple`.

    Any order within a row is correct, but the order from `plan_rows` gives the smallest batch.
    """
    columns: list[tuple[list[int], list[int], list[int]]] = []
    predictors: list[list[int]] = []
    labels: list[int] = []
    for members in rows:
        tokens: list[int] = []
        positions: list[int] = []
        ends: list[int] = []
        chain: list[int] = []  # the indices in the row of the previous path's tokens
        previous: list[int] = []
        predictors.append([])
        for path in (paths[index] for index in members):
            fed = path.tokens[:-1]
            shared = shared_length(previous, fed)
            for place in chain[shared:]:
                ends[place] = len(tokens)
            chain[shared:] = range(len(tokens), len(tokens) + len(fed) - shared)
            tokens += fed[shared:]
            positions += range(shared, len(fed))
            ends += [0] * (len(fed) - shared)
            predictors[-1] += chain[path.first_scored - 1 :]
            labels += path.scored
            previous = fed
        for place in chain:
            ends[place] = len(tokens)
        columns.append((tokens, positions, ends))

    width = -(-max(len(tokens) for tokens, _, _ in columns) // multiple) * multiple
    grid = np.zeros((3, len(rows), width), np.int64)
    grid[2] = np.arange(1, width + 1)  # A padding token attends only to itself.
    for row, values in enumerate(columns):
        grid[:, row, : len(values[0])] = values
    flat = np.concatenate([np.array(p, np.int64) + r * width for r, p in enumerate(predictors)])
    outputs, sources = np.unique(flat, return_inverse=True)
    return Batch(
        tokens=torch.from_numpy(grid[0]),
        positions=torch.from_numpy(grid[1]),
        ends=torch.from_numpy(grid[2]),
        outputs=torch.from_numpy(outputs),
        sources=torch.from_numpy(sources),
        labels=torch.tensor(labels, dtype=torch.int64),
    )


def on_device(batch: Batch, device: torch.device) -> Batch:
    tensors = cast(dict[str, torch.Tensor], batch)
    return cast(Batch, {name: x.to(device, non_blocking=True) for name, x in tensors.items()})


def visible(ends: torch.Tensor) -> torch.Tensor:
    """(rows, query, key): whether the key is the query or one of its ancestors."""
    places = torch.arange(ends.shape[1], device=ends.device)
    return (places[None, :] <= places[:, None]) & (places[:, None] < ends[:, None, :])
