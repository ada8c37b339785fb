"""A loaded model, and the log-probabilities of token sequences under it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar, cast

import torch

from rashisa.jobs.progress import Progress, logger
from rashisa.lm import forest
from rashisa.lm.forest import Batch, Path, Rows
from rashisa.lm.forward import Network, batch_logprobs, plain_logprobs
from rashisa.lm.onednn import fast_products
from rashisa.lm.vocabulary import Vocabulary

T = TypeVar("T")
SizedRows = list[tuple[int, list[int]]]
"""Each row's size in tokens and its members, longest first."""


def _is_out_of_memory(error: RuntimeError) -> bool:
    return isinstance(error, torch.OutOfMemoryError) or "can't allocate memory" in str(error)


@dataclass
class LanguageModel:
    network: Network
    vocabulary: Vocabulary
    window: int | None
    """The most tokens that the model can read at once."""
    batch_tokens: int
    """The most tokens in a batch, padding included. It halves whenever memory runs out."""
    uses_forest: bool
    """Set it to False for the plain path: one sequence at a time."""

    def in_batches(
        self,
        count: int,
        plan: Callable[[list[int]], SizedRows],
        run: Callable[[Rows], list[T]],
        progress: Progress | None = None,
    ) -> list[T]:
        """Run `count` things in batches that fit. `run` gives one result a member, in order."""
        results: dict[int, T] = {}
        while pending := [index for index in range(count) if index not in results]:
            rows, start = plan(pending), 0
            while start < len(rows):
                stop = start + max(1, self.batch_tokens // rows[start][0])
                batch = [members for _, members in rows[start:stop]]
                indices = [index for members in batch for index in members]
                try:
                    with torch.inference_mode():
                        results.update(zip(indices, run(batch), strict=True))
                except RuntimeError as error:
                    if not _is_out_of_memory(error) or len(indices) == 1 or self.batch_tokens < 2:
                        raise
                    self.batch_tokens = min(self.batch_tokens, len(batch) * rows[start][0]) // 2
                    logger.info("Out of memory. Batches now hold %d tokens", self.batch_tokens)
                    break
                if progress:
                    progress.advance(len(indices))
                start = stop
        return [results[index] for index in range(count)]

    def plan_rows(self, paths: Sequence[Path], chosen: Sequence[int]) -> SizedRows:
        if self.uses_forest:
            hidden_size = self.network.config.hidden_size
            return forest.plan_rows(paths, chosen, hidden_size, self.batch_tokens)
        return sorted(((len(paths[i].tokens) - 1, [i]) for i in chosen), reverse=True)

    def _run_trees(self, paths: Sequence[Path], rows: Rows) -> list[list[float]]:
        device = self.network.device
        tensors = cast(dict[str, torch.Tensor], forest.lay_out(paths, rows))
        batch = cast(Batch, {name: tensor.to(device) for name, tensor in tensors.items()})
        with fast_products(device):
            values = batch_logprobs(self.network, batch).cpu()
        lengths = [len(paths[i].tokens) - paths[i].first_scored for row in rows for i in row]
        return [part.tolist() for part in values.split(lengths)]

    def _run_plain(self, paths: Sequence[Path], rows: Rows) -> list[list[float]]:
        return [plain_logprobs(self.network, paths[index]).tolist() for (index,) in rows]

    def logprobs(self, paths: Sequence[Path], quiet: bool = False) -> list[list[float]]:
        """For each path, the natural log-probability of each of its scored tokens."""
        work = [path for path in paths if path.first_scored < len(path.tokens)]
        run = self._run_trees if self.uses_forest else self._run_plain
        progress = None if quiet else Progress("sequences", len(work))
        done = iter(
            self.in_batches(len(work), partial(self.plan_rows, work), partial(run, work), progress)
        )
        return [next(done) if path.first_scored < len(path.tokens) else [] for path in paths]
