"""What the two tuning benchmarks share: the training schedule, and reading the trained adapter."""

import tempfile
from typing import Any

import numpy as np
import torch
from datasets import Dataset
from shapes import peer_tokenizer
from timing import ON_GPU

from rashisa.lm.language_model import LanguageModel

WAYS = {"rashisa": False} | ({"rashisa, compiled": True} if ON_GPU else {})


def schedule(batch: int) -> dict[str, Any]:
    """Use plain SGD, because Adam would amplify rounding errors until the results differ."""
    return {
        "per_device_train_batch_size": batch,
        "num_train_epochs": 1,
        "learning_rate": 1e-4,
        "optim": "sgd",
        "max_grad_norm": 0,
        "seed": 0,
        "train_sampling_strategy": "sequential",
    }


def learned(model: LanguageModel) -> np.ndarray:
    """Return LoRA's B matrices. They start at zero, so they hold only what was learned."""
    weights = [w for name, w in model.network.named_parameters() if "lora_B.default" in name]
    return torch.cat([weight.detach().flatten() for weight in weights]).float().cpu().numpy()


def by_trl(
    trainer: Any, config: Any, model: LanguageModel, rows: list[Any], options: dict[str, Any]
) -> np.ndarray:
    quiet = {"report_to": "none", "save_strategy": "no", "logging_strategy": "no"}
    with tempfile.TemporaryDirectory() as work:
        arguments = config(
            work, bf16=ON_GPU, use_cpu=not ON_GPU, max_length=None, disable_tqdm=True,
            **quiet | options,
        )  # fmt: skip
        trainer(
            model.network,
            args=arguments,
            train_dataset=Dataset.from_list(rows),
            processing_class=peer_tokenizer(model),
        ).train()
    return learned(model)
