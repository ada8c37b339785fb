import json
from pathlib import Path

import polars as pl

from rashisa.lm.pinned import load_pinned
from rashisa.lm.tuned import save_tuned
from rashisa.lm.tuning import add_lora, tune_on_answers
from rashisa.survey.examples import Examples
from rashisa.survey.settings import Training


def main(
    base: Path,
    answers: Path,
    template: Path,
    training: Training,
    seed: int,
    work: Path,
    tuned: Path,
) -> None:
    model = load_pinned(base)
    if training.lora:
        model = add_lora(model, training.lora.rank, training.lora.alpha, seed)
    count = training.steps * training.batch_examples * training.accumulated_batches
    table, prompt = pl.read_parquet(answers), json.loads(template.read_bytes())
    tune_on_answers(
        model,
        Examples(table, prompt, model.vocabulary.prompt, count, training.most_questions, seed),
        work=work,
        seed=seed,
        max_steps=training.steps,
        per_device_train_batch_size=training.batch_examples,
        gradient_accumulation_steps=training.accumulated_batches,
        learning_rate=training.learning_rate,
        warmup_steps=0.02,
    )
    save_tuned(model, tuned)
