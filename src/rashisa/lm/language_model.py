"""A loaded model, and the log-probabilities of token sequences under it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch

from rashisa.jobs.progress import Progress
from rashisa.lm import forest
from rashisa.lm.batching import SizedRows, in_batches
from rashisa.lm.forest import Path, Rows
from rashisa.lm.forward import Network, batch_logprobs, forest_logits, plain_logprobs
from rashisa.lm.memory import Memory
from rashisa.lm.onednn import fast_products
from rashisa.lm.vocabulary import Vocabulary

SHORTEST_REMEMBERED = 32
"""A shorter prefix costs less to repeat in each row than to run by itself."""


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
    turn_ends: tuple[int, ...] = ()
    """Tokens that end a reply besides the vocabulary's end token, such as Gemma's."""

    @property
    def stops(self) -> set[int]:
        return {token for token in (self.vocabulary.end, *self.turn_ends) if token is not None}

    def plan_rows(self, paths: Sequence[Path], chosen: Sequence[int], before: int = 0) -> SizedRows:
        """`before` is the length of a remembered prefix."""
        if self.uses_forest:
            hidden_size = self.network.config.hidden_size
            return forest.plan_rows(paths, chosen, hidden_size, self.batch_tokens, before)
        return sorted(((len(paths[i].tokens) - 1, [i]) for i in chosen), reverse=True)

    def remember_prefix(self, paths: list[Path]) -> tuple[Memory | None, list[Path]]:
        """Compute once a long beginning that all paths share. Gives it, and the paths after it."""
        if len(paths) < 2 or not self.uses_forest:
            return None, paths
        first, last = min(paths).tokens, max(paths).tokens
        # The token that predicts a scored one must stay in the rows.
        length = min(forest.shared_length(first, last), *(p.first_scored - 1 for p in paths))
        if length < SHORTEST_REMEMBERED:
            return None, paths
        memory, device = Memory(), self.network.device
        chain = forest.lay_out([Path(first[: length + 1], length)], [[0]])
        with torch.inference_mode(), fast_products(device):
            forest_logits(self.network, forest.on_device(chain, device), memory)
        rest = [Path(path.tokens[length:], path.first_scored - length) for path in paths]
        return memory.continued(grows=False), rest

    def _run(self, paths: Sequence[Path], memory: Memory | None, rows: Rows) -> list[list[float]]:
        if not self.uses_forest:
            return [plain_logprobs(self.network, paths[index]).tolist() for (index,) in rows]
        batch = forest.on_device(forest.lay_out(paths, rows), self.network.device)
        with fast_products(self.network.device):
            values = batch_logprobs(self.network, batch, memory=memory).cpu()
        lengths = [len(paths[i].tokens) - paths[i].first_scored for row in rows for i in row]
        return [part.tolist() for part in values.split(lengths)]

    def logprobs(self, paths: Sequence[Path], quiet: bool = False) -> list[list[float]]:
        """For each path, the natural log-probability of each of its scored tokens."""
        memory, work = self.remember_prefix([p for p in paths if p.first_scored < len(p.tokens)])
        plan = partial(
            self.plan_rows, work, before=memory.get_seq_length() if memory is not None else 0
        )
        progress = None if quiet else Progress("sequences", len(work))
        done = iter(in_batches(self, len(work), plan, partial(self._run, work, memory), progress))
        return [next(done) if path.first_scored < len(path.tokens) else [] for path in paths]
