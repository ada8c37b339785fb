"""Train the BERT detector."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl
import torch
from transformers import set_seed

from rashisa.lm.pins import read_pin
from rashisa.lm.training import train
from rashisa.negation.bert import Detector, Window, load_detector, morpheme_logits
from rashisa.text.morphology import analyse

if TYPE_CHECKING:
    from rashisa.negation.settings import BertTraining

COST_OF_A_PART = {"cpu": 64, "cuda": 8192}
"""The fixed cost of one forward and backward pass, as a number of tokens."""

Example = tuple[Window, list[int]]
"""A window, and the label of each morpheme that it classifies."""


def split_by_length(lengths: list[int], cost_of_a_part: float) -> list[list[int]]:
    """Split a batch into the parts that need the least work, and return each part's indices.

    A part costs its tokens, padding included, and a fixed amount. The best parts are runs of the
    sorted lengths, so dynamic programming finds them.
    """
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    best: list[tuple[float, list[list[int]]]] = [(0, [])]
    for stop, longest in enumerate((lengths[at] for at in order), 1):
        cost, start = min((best[at][0] + (stop - at) * longest, at) for at in range(stop))
        best.append((cost + cost_of_a_part, [*best[start][1], sorted(order[start:stop])]))
    return best[-1][1]


def _summed_loss(network: Any, batch: dict[str, Any]) -> torch.Tensor:
    """Each part is differentiated before the next one runs, so that its activations are freed.

    The trainer differentiates what is returned, after dividing it by the batch's number of labels.
    That covers the last part. The earlier parts are divided by the same number here.
    """

    def loss_of(part: dict[str, torch.Tensor]) -> torch.Tensor:
        logits = morpheme_logits(network, part)
        return torch.nn.functional.cross_entropy(logits, part["labels"], reduction="sum")

    (*earlier, last), total = batch["parts"], torch.zeros((), device=network.device)
    for loss in map(loss_of, earlier):
        (loss / len(batch["labels"])).backward()
        total += loss.detach()
    return total + loss_of(last)


def examples_of(detector: Detector, labelled: pl.DataFrame) -> list[Example]:
    """A morpheme is a cue if a labelled span overlaps it."""
    examples = []
    for text, cues in labelled.select("text", "cues").iter_rows():
        morphemes = analyse(text)
        labels = [
            int(any(c["start"] < m.end and m.start < c["end"] for c in cues)) for m in morphemes
        ]
        examples += [(w, [labels[at] for at in w.judged]) for w in detector.windows(morphemes)]
    return examples


def train_detector(
    pin: Path, labelled: pl.DataFrame, settings: "BertTraining", seed: int, work: Path
) -> Detector:
    """Each batch runs as parts of similar length, which gives its gradient with less padding."""
    set_seed(seed)
    model = read_pin(pin)
    detector = load_detector(
        model["source"], model["revision"], model["trust_remote_code"], new_head=True
    )

    def padded(some: list[Example]) -> dict[str, torch.Tensor]:
        flat = torch.tensor([label for _, labels in some for label in labels])
        return detector.collate([window for window, _ in some]) | {"labels": flat}

    def collate(batch: list[Example]) -> dict[str, Any]:
        lengths = [len(window.tokens) for window, _ in batch]
        split = split_by_length(lengths, COST_OF_A_PART[detector.network.device.type])
        parts = [padded([batch[at] for at in indices]) for indices in split]
        return {"parts": parts, "labels": torch.cat([part["labels"] for part in parts])}

    train(
        detector.network,
        examples_of(detector, labelled),
        collate,
        _summed_loss,
        work=work,
        seed=seed,
        num_train_epochs=settings.epochs,
        per_device_train_batch_size=settings.batch_sentences,
        learning_rate=settings.learning_rate,
        warmup_steps=0.1,
    )
    return detector
