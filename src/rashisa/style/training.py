"""Train one of the study's networks."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from transformers import set_seed

from rashisa.jobs.progress import logger
from rashisa.lm.training import train
from rashisa.style.lstm import Lstm, collate
from rashisa.style.networks import save_network

if TYPE_CHECKING:
    from rashisa.style.settings import Network


def train_network(
    training: list[list[int]],
    validation: list[list[int]],
    pieces: int,
    settings: "Network",
    seed: int,
    work: Path,
    folder: Path,
) -> None:
    """Save in `folder` the network of the epoch with the best validation loss."""
    set_seed(seed)
    sizes: dict[str, Any] = {"pieces": pieces}
    sizes |= {"width": settings.width, "layers": settings.layers, "dropout": settings.dropout}
    network = Lstm(**sizes)
    logger.info("%d parameters", sum(weight.numel() for weight in network.parameters()))
    train(
        network,
        training,
        collate,
        lambda model, batch: model(**batch),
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
    save_network(network, sizes, folder)
