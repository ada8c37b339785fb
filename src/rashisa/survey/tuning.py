"""Tune the model for one run, which is one representation, noise level and seed."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from rashisa.lm.pinned import load_pinned
from rashisa.lm.tuned import save_tuned
from rashisa.lm.tuning import add_lora, tune_on_answers
from rashisa.survey.examples import Examples
from rashisa.survey.soft_labels import soft_labels
from rashisa.survey.units import load_unit

if TYPE_CHECKING:
    from rashisa.survey.settings import NoiseLevel, Training

WARM_UP = 0.02


@dataclass(frozen=True)
class Run:
    base: Path
    answers: Path
    template: Path
    module: str
    noise: "NoiseLevel"
    training: "Training"
    seed: int


def tune(run: Run, processes: int, work: Path, kept: Path) -> None:
    """Each of the `processes` calls this. The checkpoints to evaluate are saved in `kept`."""
    training, unit = run.training, load_unit(run.module)
    # Without LoRA we need float32, because bfloat16 would round most weight updates to zero.
    model = load_pinned(run.base, None if training.lora else "float32")
    if training.lora:
        model = add_lora(model, training.lora.rank, training.lora.alpha, run.seed)
    examples = Examples(
        answers=pl.read_parquet(run.answers),
        unit=unit,
        noise=run.noise,
        template=json.loads(run.template.read_bytes()),
        as_prompt=model.vocabulary.prompt,
        count=training.steps * training.batch_examples * training.accumulated_batches,
        most_questions=training.most_questions,
        seed=run.seed,
    )
    parts = training.checkpoints
    steps = {math.ceil(training.steps * (n + 1) / parts) for n in range(parts)}
    tune_on_answers(
        model,
        examples,
        work=work,
        soften=soft_labels(model.vocabulary) if unit.soft_labels else None,
        after_step=lambda step: save_tuned(model, kept / str(step)) if step in steps else None,
        seed=run.seed,
        max_steps=training.steps,
        per_device_train_batch_size=training.batch_examples,
        gradient_accumulation_steps=training.accumulated_batches // processes,
        train_sampling_strategy="sequential",
        learning_rate=training.learning_rate,
        warmup_steps=WARM_UP,
    )
