"""DPO pairs a second with LoRA of rank 64, beside TRL. Both times include the reference scores."""

import argparse
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from datasets import Dataset
from pairs import Item, read_items
from timing import DATA, compare
from trl import DPOConfig, DPOTrainer

from rashisa.lm.language_model import LanguageModel
from rashisa.lm.model import load
from rashisa.lm.scoring import item_paths, score_choices
from rashisa.lm.tuning import add_lora, tune_on_preferences, with_reference

BETA = 0.1
# Plain SGD, because Adam would blow rounding up into a difference between the two results.
SCHEDULE = {"per_device_train_batch_size": 8, "num_train_epochs": 1, "learning_rate": 0.01}
SCHEDULE |= {"optim": "sgd", "seed": 0, "train_sampling_strategy": "sequential"}


class OnTokenIds(DPOTrainer):
    def _prepare_dataset(self, dataset: Any, *_: Any) -> Any:
        return dataset


def tuned_log_odds(model: LanguageModel, items: list[Item]) -> np.ndarray:
    model.network.eval()
    return np.diff(score_choices(model, items[:2]))[:, 0]


def ours(name: str, items: list[Item]) -> np.ndarray:
    base = load(name)
    pairs = with_reference(base, [(context, a, b) for context, (a, b) in items])
    model = add_lora(base, 64, 64, seed=0, attention_only=True)
    with tempfile.TemporaryDirectory() as work:
        tune_on_preferences(model, pairs, BETA, work=Path(work), **SCHEDULE)
    return tuned_log_odds(model, items)


def trl(name: str, options: dict[str, bool], items: list[Item]) -> np.ndarray:
    model, rows = add_lora(load(name), 64, 64, seed=0, attention_only=True), []
    for context, *wholes in model.vocabulary.encode([(c, ["", *forms]) for c, forms in items]):
        ((chosen, at), (rejected, _)), _ = item_paths(None, context, wholes)
        rows.append(
            {"prompt_ids": chosen[:at], "chosen_ids": chosen[at:], "rejected_ids": rejected[at:]}
        )
    on_gpu = torch.cuda.is_available()
    with tempfile.TemporaryDirectory() as work:
        quiet = {"report_to": "none", "save_strategy": "no", "disable_tqdm": True}
        config = DPOConfig(
            work, beta=BETA, bf16=on_gpu, use_cpu=not on_gpu, **quiet | options | SCHEDULE
        )
        data, tokenizer = Dataset.from_list(rows), model.vocabulary.tokenizer
        OnTokenIds(
            model.network, args=config, train_dataset=data, processing_class=tokenizer
        ).train()
    return tuned_log_odds(model, items)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M")
    parser.add_argument("--items", type=int, default=64)
    options = parser.parse_args()
    peers = {"TRL": {}, "TRL without checkpointing": {"gradient_checkpointing": False}}
    compare(
        "pairs",
        read_items(DATA / "jwtd/pairs.jsonl")[: options.items],
        ours={"rashisa": partial(ours, options.model)},
        peers={name: partial(trl, options.model, changes) for name, changes in peers.items()},
    )


if __name__ == "__main__":
    main()
