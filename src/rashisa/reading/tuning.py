"""Cognitive fine-tuning: train one condition with one seed, on every fold."""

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
from rashisa.reading import direct, head
from rashisa.reading.surprisal import word_surprisal
from rashisa.reading.targets import Timed, moments, randomised, shuffled, timed_article
from rashisa.reading.warm_head import fit_head

if TYPE_CHECKING:
    from rashisa.reading.settings import Direct, Training

WEIGHT_FILES = ("*.safetensors", "*.bin", "*.index.json", "*.h5", "*.msgpack", "*.onnx", ".*")


@dataclass(frozen=True)
class Run:
    pin: Path
    words: pl.DataFrame
    """The words in reading order, with their times in the form that word_times.py gives."""
    splits: pl.DataFrame
    separator: str
    correction: bool
    condition: str
    language_weight: float
    training: "Training | Direct"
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
            for a in self.words_of(fold, role).partition_by("context")
        ]


def _squared_errors(
    model: LanguageModel, articles: list[Timed], guess: float
) -> Iterator[np.ndarray]:
    """Yield the squared errors of the head and of the constant `guess`, for each timed token."""
    examples = head.examples_of(articles, model.window)
    for example, batch in zip(examples, head.batches_of(model.network, examples), strict=True):
        with torch.no_grad():
            times = head.predict(model.network, batch, with_logits=False)[1].cpu().numpy()
        errors = np.stack([times - example.targets, guess - example.targets], axis=1) ** 2
        yield errors[~np.isnan(example.targets)]


def _tune_directly(
    run: Run, settings: "Direct", model: LanguageModel, fold: int, work: Path
) -> dict[str, Any]:
    taught = [run.words_of(fold, role) for role in ("training", "validation")]
    if run.condition.endswith("shuffled"):
        random = np.random.default_rng([run.seed, fold])
        taught = [direct.with_shuffled_times(words, random) for words in taught]
    training, validation = (direct.examples_of(model, words, run.separator) for words in taught)
    return direct.tune_directly(model, training, validation, settings, run.seed, work)


def _tune_with_a_head(
    run: Run, settings: "Training", model: LanguageModel, fold: int, work: Path
) -> dict[str, Any]:
    is_warm = run.condition.startswith("warm_head")
    head.add_head(model.network, is_linear=is_warm)
    training, validation, test = (
        run.timed(model, fold, role) for role in ("training", "validation", "test")
    )
    taught, random = [training, validation], np.random.default_rng([run.seed, fold])
    if run.condition.endswith("random"):
        taught = [randomised(articles, training, random) for articles in taught]
    elif run.condition.endswith("shuffled"):
        taught = [shuffled(articles, random) for articles in taught]
    examples, held_out = (head.examples_of(articles, model.window) for articles in taught)
    chosen = {"ridge_penalty": fit_head(model.network, examples, held_out)} if is_warm else {}
    curve = train(
        model.network,
        examples,
        head.collate,
        partial(head.summed_loss, run.language_weight),
        work=work,
        validation=held_out,
        seed=run.seed,
        num_train_epochs=settings.epochs,
        per_device_train_batch_size=settings.batch_articles,
        per_device_eval_batch_size=settings.batch_articles,
        learning_rate=settings.learning_rate,
        max_grad_norm=0,
        logging_strategy="epoch",
        # A fold is short, so an interrupted fold simply starts again.
        checkpoints=False,
    )
    errors = (
        np.concatenate(list(_squared_errors(model, test, moments(training)[0])))
        if run.language_weight < 1
        else np.zeros((0, 2))
    )
    squared = {"timed_tokens": len(errors), "squared_errors": errors.sum(0).tolist()}
    return chosen | {"curve": curve} | squared


def _tune(run: Run, fold: int, work: Path) -> tuple[LanguageModel, dict[str, Any]]:
    set_seed(run.seed)
    # At the paper's learning rate, bfloat16 would round every update to zero.
    model = load_pinned(run.pin, "float32")
    model.require_tunable()
    tune: Any = _tune_directly if run.condition.startswith("direct") else _tune_with_a_head
    return model, {"fold": fold} | tune(run, run.training, model, fold, work)


def _save(model: LanguageModel, pin: Path, folder: Path) -> None:
    """Save the model. The tokenizer's files are copied, since its class could save altered ones."""
    network, source = model.network, Path(read_pin(pin)["source"])
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for file in source.iterdir():
        if file.is_file() and not any(map(file.match, WEIGHT_FILES)):
            shutil.copyfile(file, folder / file.name)
    if hasattr(network, head.HEAD):
        save_model(getattr(network, head.HEAD), str(folder / f"{head.HEAD}.safetensors"))
        delattr(network, head.HEAD)
    network.save_pretrained(folder)


def cross_validate(run: Run, work: Path, folder: Path) -> tuple[pl.DataFrame, list[dict[str, Any]]]:
    """Return each word's out-of-fold surprisal, and each fold's notes.

    Save the first fold's model.
    """
    parts, notes = [], []
    for fold in run.splits["fold"].unique().sort():
        scored, note = work / f"{fold}.parquet", work / f"{fold}.json"
        if not scored.exists():
            logger.info("Fold %d", fold)
            model, found = _tune(run, fold, work / "checkpoints")
            note.write_text(json.dumps(found))
            tested = word_surprisal(
                model, run.words_of(fold, "test"), run.separator, run.correction
            )
            tested.write_parquet(work / "partial")
            if fold == 0:
                _save(model, run.pin, work / "model")
            (work / "partial").replace(scored)
        parts.append(pl.read_parquet(scored))
        notes.append(json.loads(note.read_bytes()))
    shutil.copytree(work / "model", folder)
    return pl.concat(parts), notes
