"""Batches whose size is counted in tokens, and which shrink when memory runs out."""

from collections.abc import Callable
from typing import Protocol, TypeVar

import torch

from rashisa.jobs.progress import Progress, logger
from rashisa.lm.forward import Network
from rashisa.lm.prefix_trees import Rows

T = TypeVar("T")
SizedRows = list[tuple[int, list[int]]]
"""Each row's size in tokens and the indices of its items, with the longest row first."""


class Batched(Protocol):
    network: Network
    batch_tokens: int


def _is_out_of_memory(error: RuntimeError) -> bool:
    return isinstance(error, torch.OutOfMemoryError) or "can't allocate memory" in str(error)


def in_batches(
    model: Batched,
    count: int,
    plan: Callable[[list[int]], SizedRows],
    run: Callable[[Rows], list[T]],
    progress: Progress | None = None,
) -> list[T]:
    """Process `count` items in batches that fit in memory. `run` returns one result per item."""
    results: dict[int, T] = {}
    while pending := [index for index in range(count) if index not in results]:
        rows, start = plan(pending), 0
        while start < len(rows):
            stop = start + max(1, model.batch_tokens // rows[start][0])
            batch = [members for _, members in rows[start:stop]]
            indices = [index for members in batch for index in members]
            try:
                with torch.inference_mode():
                    results.update(zip(indices, run(batch), strict=True))
            except RuntimeError as error:
                if not _is_out_of_memory(error) or len(indices) == 1 or model.batch_tokens < 2:
                    raise
                model.batch_tokens = min(model.batch_tokens, len(batch) * rows[start][0]) // 2
                logger.info("Out of memory. Batches now hold %d tokens", model.batch_tokens)
                break
            if progress:
                progress.advance(len(indices))
            start = stop
    return [results[index] for index in range(count)]
