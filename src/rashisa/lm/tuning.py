"""Supervised tuning and DPO, on batches packed as a forest."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import torch
from peft import LoraConfig, get_peft_model
from transformers import set_seed

from rashisa.lm import forest
from rashisa.lm.forward import batch_logprobs
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.scoring import item_paths
from rashisa.lm.training import train
from rashisa.lm.vocabulary import Context

Example = tuple[Context, str]
ATTENTION = ["q_proj", "k_proj", "v_proj", "o_proj"]


class Preference(NamedTuple):
    chosen: forest.Path
    rejected: forest.Path
    reference: float
    """The untuned model's log-odds of the chosen one."""


def add_lora(
    model: LanguageModel, rank: int, alpha: float, seed: int, attention_only: bool = False
) -> LanguageModel:
    """Freeze the model, and give adapters to its attention or to all but its output layer."""
    set_seed(seed)
    layers: Any = "all-linear"
    if attention_only:
        names = {name.rpartition(".")[2] for name, _ in model.network.named_modules()}
        layers = ATTENTION if names.issuperset(ATTENTION) else None  # None is peft's own choice
    config = LoraConfig(r=rank, lora_alpha=alpha, target_modules=layers)  # type: ignore[arg-type]
    return replace(model, network=get_peft_model(model.network, config))


def _pack(model: LanguageModel, paths: list[forest.Path]) -> tuple[forest.Batch, list[int]]:
    """The batch, and for each of its labels the index of its path."""
    rows = [members for _, members in model.plan_rows(paths, range(len(paths)))]
    owners = [i for row in rows for i in row for _ in paths[i].tokens[paths[i].first_scored :]]
    return forest.lay_out(paths, rows), owners


def answer_batch(model: LanguageModel, examples: list[Example], whole: bool = True) -> forest.Batch:
    """The labels are each answer's tokens. A whole answer ends in one end token; a span in none."""
    end = model.vocabulary.end
    if whole and end is None:
        raise ValueError("This model's tokenizer has no end token, so it cannot end an answer.")
    ending = [end] if whole and end is not None else []
    encoded = model.vocabulary.encode([(prompt, ["", answer]) for prompt, answer in examples])
    paths = [item_paths(model.window, prompt, [full + ending])[0][0] for prompt, full in encoded]
    return _pack(model, paths)[0]


def tune_on_answers(
    model: LanguageModel, examples: Any, *, work: Path, whole: bool = True, **arguments: Any
) -> None:
    """Supervised tuning, in place, on a sequence of (prompt, answer)."""

    def summed_loss(network: Any, batch: forest.Batch) -> torch.Tensor:
        return -batch_logprobs(network, batch, trees=model.uses_forest).sum()

    def collate(some: list[Example]) -> forest.Batch:
        return answer_batch(model, some, whole)

    train(model.network, examples, collate, summed_loss, work=work, **arguments)


def with_reference(
    untuned: LanguageModel, items: Sequence[tuple[Context, str, str]]
) -> list[Preference]:
    """Score each (context, chosen, rejected) once, so that training needs no second model."""
    encoded = untuned.vocabulary.encode([(context, ["", *forms]) for context, *forms in items])
    pairs = [item_paths(untuned.window, context, wholes)[0] for context, *wholes in encoded]
    scores = iter(map(sum, untuned.logprobs([path for pair in pairs for path in pair])))
    return [Preference(chosen, rejected, next(scores) - next(scores)) for chosen, rejected in pairs]


def preference_batch(model: LanguageModel, pairs: list[Preference]) -> dict[str, Any]:
    """Paths alternate: chosen, rejected. `labels` has one entry a pair, for Trainer to count."""
    batch, owners = _pack(model, [path for pair in pairs for path in pair[:2]])
    return {
        "forest": batch,
        "owners": torch.tensor(owners),
        "reference": torch.tensor([pair.reference for pair in pairs]),
        "labels": torch.zeros(len(pairs)),
    }


def preference_loss(network: Any, batch: dict[str, Any], beta: float, trees: bool) -> torch.Tensor:
    """DPO's loss, summed over the pairs."""
    reference = batch["reference"]
    logprobs = batch_logprobs(network, batch["forest"], trees).to(reference.device)
    scores = reference.new_zeros(2 * len(reference)).index_add(0, batch["owners"], logprobs)
    return -torch.nn.functional.logsigmoid(beta * (scores[0::2] - scores[1::2] - reference)).sum()


def tune_on_preferences(
    model: LanguageModel, pairs: list[Preference], beta: float, *, work: Path, **arguments: Any
) -> None:
    """DPO, in place."""
    for layer in model.network.modules():
        if isinstance(layer, torch.nn.Dropout):
            layer.p = 0  # the reference scores were taken without it

    def summed_loss(network: Any, batch: dict[str, Any]) -> torch.Tensor:
        return preference_loss(network, batch, beta, model.uses_forest)

    def collate(some: list[Preference]) -> dict[str, Any]:
        return preference_batch(model, some)

    train(model.network, pairs, collate, summed_loss, work=work, **arguments)
