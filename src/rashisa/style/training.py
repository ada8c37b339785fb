"""Train one of the study's networks."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import torch
from transformers import set_seed

from rashisa.jobs.progress import logger
from rashisa.lm.onednn import fast_products
from rashisa.lm.training import train
from rashisa.style.actions import limits_of, only_pieces
from rashisa.style.networks import Network, Sizes, as_read_by
from rashisa.style.stacks import Stacks, collate, stacks_of

if TYPE_CHECKING:
    from rashisa.style.settings import NetworkSettings


def _held_out_loss(network: Network, sentences: list[Stacks], size: int) -> torch.Tensor:
    network, total = network.cpu(), torch.zeros(2)
    with torch.no_grad(), fast_products(total.device):
        for start in range(0, len(sentences), size):
            total += network(collate(network.sizes.attention, sentences[start : start + size]))
    return total


def train_network(
    architecture: str,
    corpus: tuple[list[list[int]], list[list[int]]],
    vocabulary: tuple[int, int],
    settings: "NetworkSettings",
    seed: int,
    work: Path,
) -> tuple[Network, dict[str, float]]:
    """The network of the best epoch, and its figures.

    `corpus` is the training and the validation trees, and `vocabulary` counts pieces and labels.
    """
    set_seed(seed)
    read = [[as_read_by(architecture, actions) for actions in part] for part in corpus]
    shape = settings.model_dump(include={"width", "layers", "heads", "dropout"})
    network = Network(
        Sizes(architecture, *vocabulary, limits=limits_of(read[0] + read[1]), **shape)
    )
    training, validation = ([stacks_of(actions) for actions in part] for part in read)
    train(
        network,
        training,
        partial(collate, network.sizes.attention),
        lambda model, batch: model(batch).sum(),
        work=work,
        validation=validation,
        seed=seed,
        num_train_epochs=settings.epochs,
        per_device_train_batch_size=settings.batch_sentences,
        per_device_eval_batch_size=settings.batch_sentences,
        learning_rate=settings.learning_rate,
        lr_scheduler_type="constant",
        max_grad_norm=settings.max_gradient_norm,
    )
    count = sum(len(only_pieces(actions)) for actions in corpus[1])
    pieces, actions = (
        _held_out_loss(network, validation, settings.batch_sentences) / count
    ).tolist()
    figures = {"parameters": sum(weight.numel() for weight in network.parameters())}
    logger.info("%s parameters", figures["parameters"])
    return network, {**figures, "piece_loss": pieces, "joint_loss": pieces + actions}
