"""Pseudo-log-likelihood under a masked language model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForMaskedLM

from rashisa.jobs.progress import Progress
from rashisa.lm.batching import SizedRows, in_batches
from rashisa.lm.checkpoint import Checkpoint
from rashisa.lm.encoders import load_encoder
from rashisa.lm.forward import Network, label_logprobs, logits_at
from rashisa.lm.onednn import fast_products
from rashisa.lm.pins import read_pin
from rashisa.lm.prefix_trees import Rows

BATCH_TOKENS = {"cpu": 2048, "cuda": 32768}


@dataclass
class MaskedModel:
    network: Network
    tokenizer: Any
    batch_tokens: int


def load_masked(
    source: str, revision: str | None = None, trust_remote_code: bool = False
) -> MaskedModel:
    """Load in float32, because these models are small and a score sums many tokens."""
    checkpoint = Checkpoint(source, revision, trust_remote_code)
    network, tokenizer = load_encoder(AutoModelForMaskedLM, checkpoint, ["mask_token", "pad_token"])
    return MaskedModel(network, tokenizer, BATCH_TOKENS[network.device.type])


def pseudo_logliks(model: MaskedModel, texts: Sequence[str]) -> list[float]:
    """For each text, the sum over its tokens of each one's log-probability when it is masked."""
    tokenizer, device = model.tokenizer, model.network.device
    encoded = tokenizer(list(texts), return_special_tokens_mask=True)
    sequences = encoded["input_ids"]
    if max(map(len, sequences)) > tokenizer.model_max_length:
        raise ValueError(f"A text is longer than the model's {tokenizer.model_max_length} tokens.")
    blanks = [
        (text, place)
        for text, is_added in enumerate(encoded["special_tokens_mask"])
        for place, added in enumerate(is_added)
        if not added
    ]

    def plan(pending: list[int]) -> SizedRows:
        return sorted(((len(sequences[blanks[i][0]]), [i]) for i in pending), reverse=True)

    def run(rows: Rows) -> list[float]:
        chosen, places = zip(*(blanks[index] for (index,) in rows), strict=True)
        padded = tokenizer.pad(
            {"input_ids": [sequences[text] for text in chosen]},
            padding_side="right",
            return_tensors="pt",
        ).to(device)
        each, tokens = torch.arange(len(rows)), padded["input_ids"]
        outputs = each * tokens.shape[1] + torch.tensor(places)
        labels = tokens.view(-1)[outputs]
        tokens.view(-1)[outputs] = tokenizer.mask_token_id
        with fast_products(device):
            logits = logits_at(model.network, outputs, **padded)
        return label_logprobs(logits, each, labels).tolist()

    totals = [0.0] * len(texts)
    values = in_batches(model, len(blanks), plan, run, Progress("masked tokens", len(blanks)))
    for (text, _), value in zip(blanks, values, strict=True):
        totals[text] += value
    return totals


def load_pinned_masked(file: Path) -> MaskedModel:
    pin = read_pin(file)
    return load_masked(pin["source"], pin["revision"], pin["trust_remote_code"])
