"""DPO pairs per second with LoRA of rank 64, against TRL.

Both rates include computing the reference scores.
"""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from adapters import WAYS, by_trl, learned, schedule
from pairs import random_items
from shapes import build
from timing import ON_GPU, compare, now, timed_steps
from trl import DPOConfig, DPOTrainer

from rashisa.lm.scoring import item_paths
from rashisa.lm.tuning import add_lora, tune_on_preferences, with_reference

BETA = 0.1
BATCH, STEPS = (32, 24) if ON_GPU else (8, 8)
ITEMS = random_items(BATCH * STEPS)


class OnTokenIds(DPOTrainer):
    def _prepare_dataset(self, dataset: Any, *_: Any) -> Any:
        return dataset


def ours(compiles: bool) -> tuple[np.ndarray, float]:
    base = build("qwen2")
    started = now()
    pairs = with_reference(base, [(context, *forms) for context, forms in ITEMS])
    seconds_a_pair = (now() - started) / len(pairs)
    model = replace(add_lora(base, 64, 64, seed=0, attention_only=True), compiles=compiles)

    def train() -> np.ndarray:
        with tempfile.TemporaryDirectory() as work:
            tune_on_preferences(model, pairs, BETA, work=Path(work), **schedule(BATCH))
        return learned(model)

    numbers, rate = timed_steps(train, STEPS, BATCH)()
    return numbers, 1 / (1 / rate + seconds_a_pair)


def trl(options: dict[str, Any]) -> np.ndarray:
    model, rows = add_lora(build("qwen2"), 64, 64, seed=0, attention_only=True), []
    for context, *wholes in model.vocabulary.encode([(c, ["", *forms]) for c, forms in ITEMS]):
        (chosen, rejected), _ = item_paths(None, context, wholes)
        prompt = chosen.tokens[: chosen.first_scored]
        rows.append(
            {"prompt_ids": prompt, "chosen_ids": chosen.scored, "rejected_ids": rejected.scored}
        )
    return by_trl(OnTokenIds, DPOConfig, model, rows, schedule(BATCH) | options | {"beta": BETA})


def main() -> None:
    peers = {"TRL": {}, "TRL without checkpointing": {"gradient_checkpointing": False}}
    compare(
        "pairs",
        {name: partial(ours, compiles) for name, compiles in WAYS.items()},
        {name: timed_steps(partial(trl, changes), STEPS, BATCH) for name, changes in peers.items()},
    )


if __name__ == "__main__":
    main()
