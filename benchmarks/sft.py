"""SFT examples per second with LoRA of rank 8, against TRL, on examples like the survey's."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from adapters import WAYS, by_trl, learned, schedule
from shapes import build, random_text
from timing import ON_GPU, compare, timed_steps
from trl import SFTConfig, SFTTrainer

from rashisa.lm.tuning import add_lora, tune_on_answers

BATCH = 5
STEPS, MOST_QUESTIONS = (24, 20) if ON_GPU else (6, 2)
INSTRUCTION, PROFILE, QUESTION, ANSWER = 60, 45, 28, 23  # tokens; 640 an example on a GPU


def examples() -> list[tuple[str, str]]:
    random = np.random.default_rng(0)
    shared = random_text(INSTRUCTION, random)
    return [
        (shared + random_text(PROFILE + n * QUESTION, random), random_text(n * ANSWER, random))
        for n in random.integers(1, MOST_QUESTIONS, BATCH * STEPS, endpoint=True)
    ]


def ours(compiles: bool) -> np.ndarray:
    model = replace(add_lora(build("qwen2"), 8, 16, seed=0), compiles=compiles)
    with tempfile.TemporaryDirectory() as work:
        tune_on_answers(model, examples(), work=Path(work), whole=False, **schedule(BATCH))
    return learned(model)


def trl(options: dict[str, Any]) -> np.ndarray:
    model = add_lora(build("qwen2"), 8, 16, seed=0)
    encoded = model.vocabulary.encode([(prompt, ["", answer]) for prompt, answer in examples()])
    rows = [{"input_ids": ids, "labels": [-100] * len(c) + ids[len(c) :]} for c, ids in encoded]
    return by_trl(SFTTrainer, SFTConfig, model, rows, schedule(BATCH) | options)


def main() -> None:
    plain = {"gradient_checkpointing": False}
    peers: dict[str, dict[str, Any]] = {"TRL": {}, "TRL without checkpointing": plain}
    if ON_GPU:  # These come last, since Liger patches transformers permanently.
        liger = plain | {"use_liger_kernel": True}
        one_by_one = {"per_device_train_batch_size": 1, "gradient_accumulation_steps": BATCH}
        peers["TRL, Liger, no checkpointing, one row"] = liger | {"padding_free": True}
        peers["TRL, Liger, no checkpointing, one by one"] = liger | one_by_one
    compare(
        "examples",
        {name: timed_steps(partial(ours, way), STEPS, BATCH) for name, way in WAYS.items()},
        {name: timed_steps(partial(trl, changes), STEPS, BATCH) for name, changes in peers.items()},
    )


if __name__ == "__main__":
    main()
