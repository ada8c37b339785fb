"""The stack after every action of known sentences, as indices, so that training has no time loop.

Each action pushes one element, which then predicts the next action. Element 0 is the start.

    action           (NP   a   b   )
    element      0    1    2   3   4
    beneath      -    0    1   2   0
    popped at    -    4    4   4   -
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from rashisa.style.actions import FIRST_LABEL, REDUCE


class Stacks(NamedTuple):
    """One sentence, built once. Its last element predicts nothing, and is left out."""

    actions: np.ndarray
    beneath: np.ndarray
    depth: np.ndarray
    popped: np.ndarray
    phrases: list[tuple[int, int, list[int]]]
    """For each REDUCE: its height in the tree, its element, and its label's and children's."""


def stacks_of(actions: Sequence[int]) -> Stacks:
    count = len(actions)
    beneath, depth, popped, heights = [0] * count, [0] * count, [count] * count, [0] * count
    stack, phrases = [0], []
    opened: list[int] = []
    for element, action in enumerate(actions[:-1], 1):
        if action == REDUCE:
            members = stack[(start := opened.pop()) :]
            del stack[start:]
            heights[element] = 1 + max(heights[member] for member in members)
            phrases.append((heights[element], element, members))
            for member in members:
                popped[member] = element
        elif action <= FIRST_LABEL:
            opened.append(len(stack))
        beneath[element], depth[element] = stack[-1], len(stack)
        stack.append(element)
    return Stacks(np.array(actions), np.array(beneath), np.array(depth), np.array(popped), phrases)


def pack_phrases(members: list[list[int]]) -> dict[str, Any]:
    """Indices for a packed LSTM in each direction. `members` must come longest first."""
    steps = [[each for each in members if len(each) > at] for at in range(len(members[0]))]
    return {
        "forwards": torch.tensor([each[at] for at, step in enumerate(steps) for each in step]),
        # The label comes first in both directions.
        "backwards": torch.tensor([each[-at] for at, step in enumerate(steps) for each in step]),
        "sizes": [len(step) for step in steps],
    }


def _by_height(sentences: Sequence[Stacks], starts: np.ndarray) -> list[dict[str, Any]]:
    levels: dict[int, list[tuple[int, list[int]]]] = {}
    for sentence, start in zip(sentences, starts.tolist(), strict=True):
        for height, element, members in sentence.phrases:
            levels.setdefault(height, []).append((start + element, [start + m for m in members]))
    packed = []
    for _, phrases in sorted(levels.items()):
        elements, contents = zip(*sorted(phrases, key=lambda phrase: -len(phrase[1])), strict=True)
        packed.append(pack_phrases(list(contents)) | {"elements": torch.tensor(elements)})
    return packed


def _by_depth(depth: np.ndarray, beneath: np.ndarray) -> dict[str, Any]:
    """Group the elements by depth. Each gets the index of the element beneath it."""
    order, sizes = np.argsort(depth, kind="stable"), np.bincount(depth)
    rank = np.argsort(order)
    within = rank - (np.cumsum(sizes) - sizes)[depth]
    tensors = {"order": order, "rank": rank, "parents": within[beneath[order]]}
    return {name: torch.from_numpy(values) for name, values in tensors.items()} | {
        "sizes": sizes.tolist()
    }


def _in_rows(sentences: Sequence[Stacks]) -> dict[str, Any]:
    """Sentences packed into rows as long as the longest, with the prefix trees' `ends`."""
    lengths = [len(sentence.actions) for sentence in sentences]
    width, used, where = max(lengths), [0], [(0, 0)] * len(sentences)
    for index in np.argsort(lengths)[::-1]:
        row = next(
            (r for r, filled in enumerate(used) if filled + lengths[index] <= width), len(used)
        )
        used += [0] * (row == len(used))
        where[index], used[row] = (row, used[row]), used[row] + lengths[index]
    ends = np.tile(np.arange(1, width + 1), (len(used), 1))
    for sentence, length, (row, start) in zip(sentences, lengths, where, strict=True):
        ends[row, start : start + length] = start + sentence.popped
    places = [
        row * width + start + np.arange(n) for n, (row, start) in zip(lengths, where, strict=True)
    ]
    return {"places": torch.from_numpy(np.concatenate(places)), "ends": torch.from_numpy(ends)}


def collate(attention: bool, sentences: Sequence[Stacks]) -> dict[str, Any]:
    """Every tensor is flat over the batch's elements, with no padding."""
    lengths = np.array([len(sentence.actions) for sentence in sentences])
    starts = np.cumsum(lengths) - lengths
    labels, beneath, depth = (np.concatenate([s[field] for s in sentences]) for field in range(3))
    return {
        "labels": torch.from_numpy(labels),
        "depth": torch.from_numpy(depth),
        "phrases": _by_height(sentences, starts),
        **(
            _in_rows(sentences)
            if attention
            else _by_depth(depth, beneath + np.repeat(starts, lengths))
        ),
    }
