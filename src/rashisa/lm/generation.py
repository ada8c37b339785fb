"""Generation. The replies of a batch grow as branches of one tree."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from transformers import GenerationConfig

from rashisa.jobs.progress import Progress
from rashisa.lm import forest
from rashisa.lm.batching import SizedRows, in_batches
from rashisa.lm.forest import Path, Rows
from rashisa.lm.forward import forest_logits, tree_logits
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.memory import Memory
from rashisa.lm.onednn import fast_products
from rashisa.lm.vocabulary import Context

ANY_TOKEN = 0
Pick = Callable[[torch.Tensor], torch.Tensor]
"""From each row's logits to its next token."""


class Reply(NamedTuple):
    text: str
    finished: bool
    """False if it was cut off."""


def _grow(
    model: LanguageModel, paths: list[Path], prefix: Memory | None, new_tokens: int, pick: Pick
) -> list[list[int]]:
    """Each path is a prompt and one placeholder, whose prediction is the reply's first token."""
    network, device = model.network, model.network.device
    memory = Memory() if prefix is None else prefix.continued(grows=True)
    depth = memory.get_seq_length()
    batch = forest.on_device(forest.lay_out(paths, [list(range(len(paths)))]), device)
    tips = batch["outputs"][batch["sources"]]
    logits = forest_logits(network, batch, memory)
    tokens = pick(logits[batch["sources"].to(logits.device)]).to(device)
    positions = batch["positions"][0, tips] + depth
    # (replies, keys)
    sees = torch.nn.functional.pad(forest.visible(batch["ends"])[0, tips], (depth, 0), value=True)
    replies: list[list[int]] = [[] for _ in paths]
    going, stops = list(range(len(paths))), model.stops
    for step in range(1, new_tokens + 1):
        for index, token in zip(going, tokens.tolist(), strict=True):
            replies[index].append(token)
        kept = [at for at, index in enumerate(going) if replies[index][-1] not in stops]
        if not kept or step == new_tokens:
            break
        going, tokens, positions = [going[at] for at in kept], tokens[kept], positions[kept] + 1
        sees = torch.cat([sees[kept], torch.eye(len(kept), dtype=torch.bool, device=device)], dim=1)
        everyone = torch.arange(len(kept))
        logits = tree_logits(network, tokens[None], positions[None], sees[None], everyone, memory)
        tokens = pick(logits).to(device)
    return replies


def _plain(model: LanguageModel, prompt: list[int], new_tokens: int, sample: bool) -> list[int]:
    """One prompt through transformers' own loop."""
    network, stops = model.network, sorted(model.stops)
    # Models ship settings, such as Qwen's repetition penalty, that fill in any left open.
    base = network.get_base_model() if hasattr(network, "get_base_model") else network
    untruncated: dict[str, Any] = {"top_k": 0} if sample else {}
    base.generation_config = GenerationConfig(
        do_sample=sample,
        **untruncated,
        max_new_tokens=new_tokens,
        eos_token_id=stops or None,
        pad_token_id=ANY_TOKEN,
    )
    tokens = torch.tensor([prompt], device=network.device)
    output = network.generate(input_ids=tokens, attention_mask=torch.ones_like(tokens))
    reply: list[int] = output[0, len(prompt) :].tolist()
    return reply


def generate(
    model: LanguageModel, prompts: Sequence[Context], new_tokens: int, seed: int | None = None
) -> list[Reply]:
    """Until the end token, or for `new_tokens` steps. Greedy, or with a `seed` at temperature 1."""
    if seed is not None:
        torch.manual_seed(seed)

    def pick(logits: torch.Tensor) -> torch.Tensor:
        return (
            logits.argmax(-1) if seed is None else logits.float().softmax(-1).multinomial(1)[:, 0]
        )

    vocabulary = model.vocabulary
    encoded = [tokens for (tokens,) in vocabulary.encode([(prompt, [""]) for prompt in prompts])]
    if model.window and max(map(len, encoded), default=0) + new_tokens > model.window:
        raise ValueError(f"A prompt and its reply exceed the model's {model.window} tokens.")
    prefix, paths = model.remember_prefix([Path([*t, ANY_TOKEN], len(t)) for t in encoded])

    def plan(pending: list[int]) -> SizedRows:
        # In sorted order, so that neighbours share what they can.
        size = max(len(paths[index].tokens) for index in pending)
        return [(size + new_tokens, [i]) for i in sorted(pending, key=paths.__getitem__)]

    def run(rows: Rows) -> list[list[int]]:
        if not model.uses_forest:
            return [
                _plain(model, encoded[index], new_tokens, seed is not None) for (index,) in rows
            ]
        with fast_products(model.network.device):
            return _grow(model, [paths[index] for (index,) in rows], prefix, new_tokens, pick)

    replies = in_batches(model, len(paths), plan, run, Progress("replies", len(paths)))
    return [Reply(vocabulary.decode(tokens), tokens[-1] in model.stops) for tokens in replies]
