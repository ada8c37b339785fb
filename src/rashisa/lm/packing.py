"""Training batches of token sequences, and their log-probabilities with a gradient."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from accelerate.utils import send_to_device

from rashisa.lm import chains, prefix_trees
from rashisa.lm.fallback import first_that_agrees
from rashisa.lm.forward import Network, attending_by, label_logprobs, logits_at, tree_logits
from rashisa.lm.fused import can_fuse, fused
from rashisa.lm.language_model import LanguageModel

EXAMPLES_WORTH_COMPILING = 20_000


@dataclass(frozen=True)
class Packer:
    model: LanguageModel
    in_one_row: bool = False
    """Whether to pack all paths into one row, for variable-length attention without padding."""

    def pack(self, paths: list[prefix_trees.Path]) -> tuple[dict[str, Any], list[int]]:
        """Return the batch, and the order of the paths in its labels."""
        if self.in_one_row:
            rows = [sorted(range(len(paths)), key=paths.__getitem__)]
        else:
            rows = [members for _, members in self.model.plan_rows(paths, range(len(paths)))]
        batch = prefix_trees.lay_out(paths, rows)
        extra = {"chains": chains.chains_of(batch["positions"][0])} if self.in_one_row else {}
        return {**batch, **extra}, [index for row in rows for index in row]

    def logits(self, network: Network, batch: Any) -> torch.Tensor:
        """Return the logits at the batch's outputs. `network` is the model as Trainer wraps it."""
        inputs = {"input_ids": batch["tokens"], "use_cache": False}
        if self.in_one_row:
            inputs |= {"position_ids": batch["positions"], "chains": batch["chains"]}
        elif self.model.uses_forest:
            return tree_logits(network, batch)
        # Adapters keep float32 weights, and without autocast would also compute in float32.
        with torch.autocast("cuda", self.model.network.dtype, enabled=self.in_one_row):
            return logits_at(network, batch["outputs"], **inputs)


def _probe(packer: Packer) -> torch.Tensor:
    """Return the gradient of the first trainable weights on a few random trees.

    It has passed back through every layer, so it shows an error in any of them.
    """
    network, random = packer.model.network, np.random.default_rng(0)
    stem, *twigs = random.integers(network.config.vocab_size, size=(5, 24)).tolist()
    paths = [
        prefix_trees.Path(stem[: 7 * n + 1] + twig[n:], 7 * n + 1) for n, twig in enumerate(twigs)
    ]
    batch = send_to_device(packer.pack(paths)[0], network.device)
    loss = label_logprobs(packer.logits(network, batch), batch["sources"], batch["labels"]).sum()
    trained = [weight for weight in network.parameters() if weight.requires_grad][:8]
    return torch.cat([part.float().flatten() for part in torch.autograd.grad(loss, trained)])


@contextmanager
def _fast(model: LanguageModel, in_one_row: bool, compiled: bool) -> Iterator[Packer]:
    attention = attending_by(model.network, chains.NAME) if in_one_row else nullcontext()
    with attention, fused(model.network, compiled):
        yield Packer(model, in_one_row)


def packing(
    model: LanguageModel, examples: float, dropout: bool = True
) -> AbstractContextManager[Packer]:
    """Choose the fastest way to train on this many examples on this device."""
    model.require_tunable()
    network, ways = model.network, []
    if model.uses_forest and can_fuse(network) and not network.config.attention_dropout:
        # Set training's mode now, so that the probe's compiled code is reused.
        network.train(dropout)
        in_one_row = network.dtype != torch.float32
        compiles = model.compiles_for(examples >= EXAMPLES_WORTH_COMPILING)
        ways = [_fast(model, in_one_row, compiled) for compiled in [True] * compiles + [False]]
    return first_that_agrees(ways, Packer(model), _probe)
