"""Supervised tuning and DPO, on batches packed as prefix trees."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
from peft import LoraConfig, get_peft_model
from peft.utils.constants import TRANSFORMERS_MODELS_TO_LORA_TARGET_MODULES_MAPPING
from transformers import set_seed

from rashisa.lm import prefix_trees
from rashisa.lm.forward import label_logprobs
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.layers import linear_layers, read_directly
from rashisa.lm.packing import Packer, packing
from rashisa.lm.scoring import item_paths
from rashisa.lm.training import train
from rashisa.lm.vocabulary import Context

Example = tuple[Context, str, *tuple[Any, ...]]
"""A prompt, its answer, and any further values that a `Soften` function needs."""
Soften = Callable[[Example, list[int]], list[dict[int, float]]]
"""Maps an example and its answer's tokens to soft labels: a target distribution for each token."""
ATTENTION = ["q_proj", "k_proj", "v_proj", "o_proj"]


class Preference(NamedTuple):
    chosen: prefix_trees.Path
    rejected: prefix_trees.Path
    reference: float
    """The untuned model's log-odds of the chosen one."""


def _attention_layers(network: Any) -> list[str] | None:
    """Return the layers that get an attention-only adapter, or None to let peft choose.

    For a model without attention, return all its linear layers.
    """
    linear = linear_layers(network)
    if {name.rpartition(".")[2] for name in linear}.issuperset(ATTENTION):
        return ATTENTION
    if network.config.model_type in TRANSFORMERS_MODELS_TO_LORA_TARGET_MODULES_MAPPING:
        return None
    owners = {name: network.get_submodule(name.rpartition(".")[0]) for name in linear}
    return [name for name in linear if "Attention" in type(owners[name]).__name__] or list(linear)


def add_lora(
    model: LanguageModel, rank: int, alpha: float, seed: int, attention_only: bool = False
) -> LanguageModel:
    """Freeze the model, and add LoRA to its attention or to all linear layers but the output."""
    model.require_tunable()
    set_seed(seed)
    network = model.network
    layers: Any = "all-linear"
    if attention_only:
        layers = _attention_layers(network)
    elif read_directly(network):
        layers = list(linear_layers(network))
    config = LoraConfig(r=rank, lora_alpha=alpha, target_modules=layers)  # type: ignore[arg-type]
    return replace(model, network=get_peft_model(network, config))


def answer_batch(
    packer: Packer, examples: list[Example], whole: bool = True, soften: Soften | None = None
) -> dict[str, Any]:
    """Make a batch whose labels are the answers' tokens, followed by an end token if `whole`."""
    vocabulary, window = packer.model.vocabulary, packer.model.window
    if whole and vocabulary.end is None:
        raise ValueError("This model's tokenizer has no end token, so it cannot end an answer.")
    ending = [vocabulary.end] if whole and vocabulary.end is not None else []
    encoded = vocabulary.encode([(prompt, ["", answer]) for prompt, answer, *_ in examples])
    paths = [item_paths(window, prompt, [full + ending])[0][0] for prompt, full in encoded]
    batch, order = packer.pack(paths)
    if soften:
        targets = (t for i in order for t in soften(examples[i], paths[i].scored))
        entries = [(at, *entry) for at, target in enumerate(targets) for entry in target.items()]
        batch["soft"] = [torch.tensor(column) for column in zip(*entries, strict=True)]
    return batch


def answer_loss(packer: Packer, network: Any, batch: dict[str, Any]) -> torch.Tensor:
    """Cross-entropy, summed over the labels."""
    places, tokens, weights = batch.get("soft", (slice(None), batch["labels"], 1))
    logprobs = label_logprobs(packer.logits(network, batch), batch["sources"][places], tokens)
    loss: torch.Tensor = -(logprobs.to(tokens.device) * weights).sum()
    return loss


def _examples_read(examples: Any, arguments: dict[str, Any]) -> float:
    return float(len(examples) * arguments.get("num_train_epochs", 1))


def tune_on_answers(
    model: LanguageModel,
    examples: Any,
    *,
    work: Path,
    whole: bool = True,
    soften: Soften | None = None,
    **arguments: Any,
) -> None:
    """Supervised tuning, in place, on a sequence of (prompt, answer)."""
    with packing(model, _examples_read(examples, arguments)) as packer:
        collate = partial(answer_batch, packer, whole=whole, soften=soften)
        loss = partial(answer_loss, packer)
        train(model.network, examples, collate, loss, work=work, **arguments)


def with_reference(
    untuned: LanguageModel, items: Sequence[tuple[Context, str, str]]
) -> list[Preference]:
    """Score each (context, chosen, rejected) once, so that training needs no second model."""
    encoded = untuned.vocabulary.encode([(context, ["", *forms]) for context, *forms in items])
    pairs = [item_paths(untuned.window, context, wholes)[0] for context, *wholes in encoded]
    scores = iter(map(sum, untuned.logprobs([path for pair in pairs for path in pair])))
    return [Preference(chosen, rejected, next(scores) - next(scores)) for chosen, rejected in pairs]


def preference_batch(packer: Packer, pairs: list[Preference]) -> dict[str, Any]:
    """Make a DPO batch, in which chosen and rejected paths alternate.

    `labels` has one entry for each pair, so that Trainer counts pairs.
    """
    paths = [path for pair in pairs for path in pair[:2]]
    batch, order = packer.pack(paths)
    return {
        "trees": batch,
        "owners": torch.tensor([index for index in order for _ in paths[index].scored]),
        "reference": torch.tensor([pair.reference for pair in pairs]),
        "labels": torch.zeros(len(pairs)),
    }


def preference_loss(
    packer: Packer, beta: float, network: Any, batch: dict[str, Any]
) -> torch.Tensor:
    """DPO's loss, summed over the pairs."""
    # The reference scores were computed without dropout, but Trainer turns it on at every step.
    # Much dropout is not in Dropout layers, so only eval mode turns it all off.
    network.eval()
    reference, trees = batch["reference"], batch["trees"]
    logprobs = label_logprobs(packer.logits(network, trees), trees["sources"], trees["labels"])
    scores = reference.new_zeros(2 * len(reference))
    scores = scores.index_add(0, batch["owners"], logprobs.to(reference.device))
    return -torch.nn.functional.logsigmoid(beta * (scores[0::2] - scores[1::2] - reference)).sum()


def tune_on_preferences(
    model: LanguageModel, pairs: list[Preference], beta: float, *, work: Path, **arguments: Any
) -> None:
    """DPO, in place."""
    with packing(model, _examples_read(pairs, arguments), dropout=False) as packer:
        collate, loss = partial(preference_batch, packer), partial(preference_loss, packer, beta)
        train(model.network, pairs, collate, loss, work=work, **arguments)
