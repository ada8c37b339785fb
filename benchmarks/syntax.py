"""RNNG and CAG training, beside the batched step-by-step versions that the tests use as oracle."""

import argparse
import resource
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from accelerate.utils import send_to_device
from timing import DATA, compare

from rashisa.lm.onednn import fast_products
from rashisa.style.actions import limits_of
from rashisa.style.corpus import build_corpus, distinct_trees
from rashisa.style.networks import Network, Sizes
from rashisa.style.stacks import collate, stacks_of

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from stepwise import stepwise_loss

SHAPES = {"rnng": (2, 64), "cag": (3, 32)}  # layers, and sentences a batch
Trees = list[list[int]]


def parallel_loss(network: Network, trees: Trees) -> torch.Tensor:
    batch = collate(network.sizes.attention, list(map(stacks_of, trees)))
    device = network.start.device
    with fast_products(device):
        return network(send_to_device(batch, device)).sum()


def train(
    sizes: Sizes, loss_of: Callable[[Network, Trees], torch.Tensor], trees: Trees
) -> np.ndarray:
    """Without dropout, so that both give the same losses."""
    torch.manual_seed(0)
    network, losses = Network(sizes).to("cuda" if torch.cuda.is_available() else "cpu"), []
    optimiser, size = (
        torch.optim.Adam(network.parameters(), 1e-3, fused=True),
        SHAPES[sizes.architecture][1],
    )
    for batch in (trees[start : start + size] for start in range(0, len(trees), size)):
        loss = loss_of(network, batch) / sum(map(len, batch))
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{loss_of.__name__}: peak so far {peak:.1f} GB")
    return np.array(losses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=list(SHAPES))
    parser.add_argument("--batches", type=int, default=4)
    options = parser.parse_args()
    torch.set_num_threads(1)
    corpus, vocabulary = build_corpus(distinct_trees([DATA / "keyaki"]), 0.05, 8000, seed=0)
    trees = corpus["actions"].shuffle(0).to_list()
    for name in options.models:
        layers, size = SHAPES[name]
        sizes = Sizes(name, 8000, len(vocabulary.labels), 256, layers, 4, 0, limits_of(trees))
        ours = {name: partial(train, sizes, parallel_loss)}
        peers = {f"{name}, step by step": partial(train, sizes, stepwise_loss)}
        compare("sentences", trees[: size * options.batches], ours, peers)


if __name__ == "__main__":
    main()
