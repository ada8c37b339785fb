"""A loaded model, and the log-probabilities of token sequences under it."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import islice

import torch

from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import Progress
from rashisa.lm import prefix_trees
from rashisa.lm.batching import SizedRows, in_batches
from rashisa.lm.checkpoint import NOT_TUNABLE
from rashisa.lm.fallback import first_that_agrees
from rashisa.lm.forward import Network, label_logprobs, plain_logprobs, tree_logits
from rashisa.lm.fused import can_fuse, fused
from rashisa.lm.onednn import fast_products
from rashisa.lm.prefix_cache import PrefixCache
from rashisa.lm.prefix_trees import Path, Rows
from rashisa.lm.vocabulary import Vocabulary

SHORTEST_CACHED_PREFIX = 32
"""A shorter prefix is cheaper to repeat in each row than to compute separately and cache."""
WIDTH_MULTIPLE = {"cpu": 1, "cuda": 16}
"""On a GPU, attention kernels copy the mask in every layer unless its width is such a multiple."""
WORTH_COMPILING = 6e16
"""In tokens times parameters. This much work takes over a minute on an H200."""


@dataclass
class LanguageModel:
    network: Network
    vocabulary: Vocabulary
    window: int | None
    """The most tokens that the model can read at once."""
    batch_tokens: int
    """The most tokens in a batch, padding included. It halves whenever memory runs out."""
    uses_forest: bool
    """Whether sequences are packed as prefix trees. If False, they are run one at a time."""
    turn_ends: tuple[int, ...] = ()
    """Tokens that end a reply besides the vocabulary's end token, such as Gemma's."""
    compiles: bool | None = None
    """Whether blocks go through torch.compile on a GPU. With None, only long jobs are compiled."""
    is_tunable: bool = True
    """False for an adapter loaded as a model, since tuning would replace that adapter."""

    def require_tunable(self) -> None:
        if not self.is_tunable:
            raise InputError(f"The model cannot be used: {NOT_TUNABLE}")

    @property
    def has_adapter(self) -> bool:
        return hasattr(self.network, "get_base_model")

    @property
    def stops(self) -> set[int]:
        return {token for token in (self.vocabulary.end, *self.turn_ends) if token is not None}

    def plan_rows(self, paths: Sequence[Path], chosen: Sequence[int], before: int = 0) -> SizedRows:
        """Group the chosen paths into rows. `before` is the length of their cached prefix."""
        if self.uses_forest:
            hidden_size = self.network.config.hidden_size
            return prefix_trees.plan_rows(paths, chosen, hidden_size, self.batch_tokens, before)
        return sorted(((len(paths[i].tokens) - 1, [i]) for i in chosen), reverse=True)

    def cache_prefix(self, paths: list[Path]) -> tuple[PrefixCache | None, list[Path]]:
        """Compute the key-value cache of a long prefix that all paths share.

        Return the cache, or None if there is no such prefix, and the rest of each path.
        """
        if len(paths) < 2 or not self.uses_forest:
            return None, paths
        first, last = min(paths).tokens, max(paths).tokens
        # The token before the first scored token predicts it, and so must not be in the cache.
        length = min(prefix_trees.shared_length(first, last), *(p.first_scored - 1 for p in paths))
        if length < SHORTEST_CACHED_PREFIX:
            return None, paths
        cache, device = PrefixCache({}, keeps_new=True), self.network.device
        chain = prefix_trees.lay_out([Path(first[: length + 1], length)], [[0]])
        with torch.inference_mode(), fast_products(device):
            tree_logits(self.network, prefix_trees.on_device(chain, device), cache)
        rest = [Path(path.tokens[length:], path.first_scored - length) for path in paths]
        return PrefixCache(cache.new), rest

    def compiles_for(self, is_long: bool) -> bool:
        return is_long if self.compiles is None else self.compiles

    def _run(
        self, paths: Sequence[Path], cache: PrefixCache | None, rows: Rows
    ) -> list[torch.Tensor]:
        """Score one batch.

        The results stay on the device, so that a GPU can keep working while the next batch is
        built.
        """
        if not self.uses_forest:
            return [plain_logprobs(self.network, paths[index]) for (index,) in rows]
        device = self.network.device
        batch = prefix_trees.on_device(
            prefix_trees.lay_out(paths, rows, WIDTH_MULTIPLE[device.type]), device
        )
        with fast_products(device):
            logits = tree_logits(self.network, batch, cache)
        values = label_logprobs(logits, batch["sources"], batch["labels"])
        lengths = [len(paths[i].scored) for row in rows for i in row]
        return list(values.split(lengths))

    def _kernels(
        self, paths: list[Path], cache: PrefixCache | None
    ) -> AbstractContextManager[None]:
        """Choose between fused norms and compiled blocks.

        Fused norms were verified when the model was loaded. Compiled blocks are verified here.
        """
        if not (self.uses_forest and can_fuse(self.network)):
            return nullcontext()
        size = sum(len(path.tokens) for path in paths) * self.network.num_parameters()
        if cache is not None or not paths or not self.compiles_for(size > WORTH_COMPILING):
            return fused(self.network, compiled=False)

        def probe(_: None) -> torch.Tensor:
            some = [Path(path.tokens[:256], 1) for path in paths[:4]]
            with torch.inference_mode():
                values = torch.cat(self._run(some, None, [[at] for at in range(len(some))]))
            return values - values.mean()

        return first_that_agrees([fused(self.network, compiled=True)], None, probe)

    def logprobs(self, paths: Sequence[Path], quiet: bool = False) -> list[list[float]]:
        """For each path, the natural log-probability of each of its scored tokens."""
        cache, work = self.cache_prefix([p for p in paths if p.scored])
        plan = partial(
            self.plan_rows, work, before=cache.get_seq_length() if cache is not None else 0
        )
        progress = None if quiet else Progress("sequences", len(work))
        with self._kernels(work, cache):
            parts = in_batches(self, len(work), plan, partial(self._run, work, cache), progress)
        values = iter(torch.cat(parts).tolist() if parts else [])
        return [list(islice(values, len(path.scored))) for path in paths]
