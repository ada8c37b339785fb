"""Cognitive fine-tuning: one condition and seed, through every fold."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
import torch
from safetensors.torch import save_model
from transformers import set_seed

from rashisa.jobs.progress import logger
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.pinned import load_pinned
from rashisa.lm.pins import read_pin
from rashisa.lm.training import train
from rashisa.reading import head
from rashisa.reading.surprisal import word_surprisal
from rashisa.reading.targets import Timed, moments, randomised, timed_article

if TYPE_CHECKING:
    from rashisa.reading.settings import Training

WEIGHT_FILES = ("*.safetensors", "*.bin", "*.index.json", "*.h5", "*.msgpack", "*.onnx", ".*")


@dataclass(frozen=True)
class Run:
    pin: Path
    words: pl.DataFrame
    """In reading order, with `times`: a list of one mean, or of each reader's time."""
    splits: pl.DataFrame
    separator: str
    language_weight: float
    random_times: bool
    training: "Training"
    seed: int

    def words_of(self, fold: int, role: str) -> pl.DataFrame:
        articles = self.splits.filter(fold=fold, role=role)
        return self.words.join(articles, "article", "semi", maintain_order="left")

    def timed(self, model: LanguageModel, fold: int, role: str) -> list[Timed]:
        return [
            timed_article(
                model.vocabulary,
                a["surface"].to_list(),
                np.array(a["times"].to_list(), float).T.tolist(),
                self.separator,
            )
            for a in self.words_of(fold, role).partition_by("article")
        ]


def _squared_errors(
    model: LanguageModel, articles: list[Timed], guess: float
) -> Iterator[np.ndarray]:
    """For each token with a real time: the head's, and that of always guessing."""
    for example in head.examples_of(articles, model.window):
        batch = {
            name: tensor.to(model.network.device)
            for name, tensor in head.collate([example]).items()
        }
        with torch.no_grad():
            times = head.predict(model.network, batch, with_logits=False)[1].cpu().numpy()
        errors = np.stack([times - example.targets, guess - example.targets], axis=1) ** 2
        yield errors[~np.isnan(example.targets)]


def _tune(run: Run, fold: int, work: Path) -> tuple[LanguageModel, dict[str, Any]]:
    set_seed(run.seed)
    # At the paper's learning rate, bfloat16 would round every update away.
    model = load_pinned(run.pin, "float32")
    model.require_tunable()
    head.add_head(model.network)
    training, validation, test = (
        run.timed(model, fold, role) for role in ("training", "validation", "test")
    )
    taught = [training, validation]
    if run.random_times:
        random = np.random.default_rng([run.seed, fold])
        taught = [randomised(articles, training, random) for articles in taught]
    examples, held_out = (head.examples_of(articles, model.window) for articles in taught)
    curve = train(
        model.network,
        examples,
        head.collate,
        partial(head.summed_loss, run.language_weight),
        work=work,
        validation=held_out,
        seed=run.seed,
        num_train_epochs=run.training.epochs,
        per_device_train_batch_size=run.training.batch_articles,
        per_device_eval_batch_size=run.training.batch_articles,
        learning_rate=run.training.learning_rate,
        max_grad_norm=0,
        logging_strategy="epoch",
        # A fold is short, so a killed one starts again.
        checkpoints=False,
    )
    errors = (
        np.concatenate(list(_squared_errors(model, test, moments(training)[0])))
        if run.language_weight < 1
        else np.zeros((0, 2))
    )
    return model, {
        "fold": fold,
        "curve": curve,
        "timed_tokens": len(errors),
        "squared_errors": errors.sum(0).tolist(),
    }


def _save(model: LanguageModel, pin: Path, folder: Path) -> None:
    """The tokenizer's files are copied, since saving would write what its class made of them."""
    network, source = model.network, Path(read_pin(pin)["source"])
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for file in source.iterdir():
        if file.is_file() and not any(map(file.match, WEIGHT_FILES)):
            shutil.copyfile(file, folder / file.name)
    save_model(getattr(network, head.HEAD), str(folder / f"{head.HEAD}.safetensors"))
    delattr(network, head.HEAD)
    network.save_pretrained(folder)


def cross_validate(run: Run, work: Path, folder: Path) -> tuple[pl.DataFrame, list[dict[str, Any]]]:
    """Each word's surprisal under the model that did not see it. Saves the first fold's model."""
    parts, notes = [], []
    for fold in run.splits["fold"].unique().sort():
        scored, note = work / f"{fold}.parquet", work / f"{fold}.json"
        if not scored.exists():
            logger.info("Fold %d", fold)
            model, found = _tune(run, fold, work / "checkpoints")
            note.write_text(json.dumps(found))
            word_surprisal(model, run.words_of(fold, "test"), run.separator).write_parquet(
                work / "partial"
            )
            if fold == 0:
                _save(model, run.pin, work / "model")
            (work / "partial").replace(scored)
        parts.append(pl.read_parquet(scored))
        notes.append(json.loads(note.read_bytes()))
    shutil.copytree(work / "model", folder)
    return pl.concat(parts), notes
