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


def _summed_loss(network: Any, batch: dict[str, torch.Tensor]) -> torch.Tensor:
    logits = morpheme_logits(network, batch)
    return torch.nn.functional.cross_entropy(logits, batch["labels"], reduction="sum")


def train_detector(
    pin: Path, labelled: pl.DataFrame, settings: "BertTraining", seed: int, work: Path
) -> Detector:
    """A morpheme is a cue if a labelled span overlaps it."""
    set_seed(seed)
    model = read_pin(pin)
    detector = load_detector(
        model["source"], model["revision"], model["trust_remote_code"], new_head=True
    )
    examples = []
    for text, cues in labelled.select("text", "cues").iter_rows():
        morphemes = analyse(text)
        labels = [
            int(any(c["start"] < m.end and m.start < c["end"] for c in cues)) for m in morphemes
        ]
        examples += [(w, [labels[at] for at in w.judged]) for w in detector.windows(morphemes)]

    def collate(some: list[tuple[Window, list[int]]]) -> dict[str, torch.Tensor]:
        flat = torch.tensor([label for _, labels in some for label in labels])
        return detector.collate([window for window, _ in some]) | {"labels": flat}

    train(
        detector.network,
        examples,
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
