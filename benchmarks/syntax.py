"""Time RNNG and CAG training against the batched step-by-step versions that the tests use."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate.utils import send_to_device
from timing import DATA, FLOAT32, ON_GPU, WARM_UP_STEPS, compare, timed_steps

from rashisa.lm.onednn import fast_products
from rashisa.style.actions import limits_of
from rashisa.style.corpus import build_corpus, distinct_trees
from rashisa.style.networks import Network, Sizes
from rashisa.style.stacks import Stacks, collate, stacks_of

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from stepwise import stepwise_loss

SHAPES = {"rnng": (2, 64), "cag": (3, 32)}  # layers, and sentences a batch
STEPS = WARM_UP_STEPS + (12 if ON_GPU else 4)


def parallel_loss(network: Network, sentences: list[Stacks]) -> torch.Tensor:
    device = network.start.device
    with fast_products(device):
        return network(send_to_device(collate(network.sizes.attention, sentences), device)).sum()


def train(sizes: Sizes, loss_of: Callable[..., torch.Tensor], sentences: list[Any]) -> np.ndarray:
    """Train and return the losses.

    There is no dropout, so that both versions give the same ones.
    """
    torch.manual_seed(0)
    network, losses = Network(sizes).to("cuda" if ON_GPU else "cpu"), []
    optimiser, size = (
        torch.optim.Adam(network.parameters(), 1e-3, fused=True),
        len(sentences) // STEPS,
    )
    for start in range(0, len(sentences), size):
        loss = loss_of(network, sentences[start : start + size])
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.detach())
    return torch.stack(losses).cpu().numpy()


def main() -> None:
    torch.set_num_threads(1)
    corpus, _, vocabulary = build_corpus(distinct_trees([DATA / "keyaki"]), 0.05, 8000, seed=0)
    trees = [corpus[at] for at in np.random.default_rng(0).permutation(len(corpus))]
    for name in sys.argv[1:] or SHAPES:
        layers, size = SHAPES[name]
        sizes = Sizes(name, 8000, len(vocabulary.labels), 256, layers, 4, 0, limits_of(trees))
        some = trees[: size * STEPS]
        # Training builds each sentence's stacks once, for all epochs.
        ours = partial(train, sizes, parallel_loss, list(map(stacks_of, some)))
        peer = partial(train, sizes, stepwise_loss, some)
        compare(
            "sentences",
            {name: timed_steps(ours, STEPS, size)},
            {f"{name}, step by step": timed_steps(peer, STEPS, size)},
            FLOAT32,
        )


if __name__ == "__main__":
    main()
