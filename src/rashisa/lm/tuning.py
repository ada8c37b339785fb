"""Tune a language model on prompts and answers, packed as a forest."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from transformers import set_seed

from rashisa.lm import forest
from rashisa.lm.forward import batch_logprobs
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.training import train
from rashisa.lm.vocabulary import Context

Example = tuple[Context, str]


def add_lora(model: LanguageModel, rank: int, alpha: float, seed: int) -> LanguageModel:
    """Freeze the model, and give each linear layer but the output layer an adapter."""
    set_seed(seed)
    config = LoraConfig(r=rank, lora_alpha=alpha, target_modules="all-linear")  # type: ignore[arg-type]
    return replace(model, network=get_peft_model(model.network, config))


def answer_batch(model: LanguageModel, examples: list[Example]) -> forest.Batch:
    """The labels are each answer's tokens and one end token."""
    end = model.vocabulary.end
    if end is None:
        raise ValueError("This model's tokenizer has no end token, so it cannot end an answer.")
    encoded = model.vocabulary.encode([(prompt, ["", answer]) for prompt, answer in examples])
    paths = [
        forest.Path([*whole, end], forest.shared_length(prompt, whole)) for prompt, whole in encoded
    ]
    if model.window and max(len(path.tokens) for path in paths) - 1 > model.window:
        raise ValueError(f"An example is longer than the model's {model.window} tokens.")
    rows = model.plan_rows(paths, range(len(paths)))
    return forest.lay_out(paths, [members for _, members in rows])


def tune_on_answers(model: LanguageModel, examples: Any, *, work: Path, **arguments: Any) -> None:
    """Supervised tuning, in place, on a sequence of (prompt, answer)."""

    def summed_loss(network: Any, batch: forest.Batch) -> torch.Tensor:
        return -batch_logprobs(network, batch, trees=model.uses_forest).sum()

    def collate(some: list[Example]) -> forest.Batch:
        return answer_batch(model, some)

    train(model.network, examples, collate, summed_loss, work=work, **arguments)
