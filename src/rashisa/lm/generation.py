"""Generation. Prompts are read as prefix trees, and the replies grow as their branches."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from transformers import GenerationConfig, StoppingCriteriaList

from rashisa.jobs.progress import Progress
from rashisa.lm import prefix_trees
from rashisa.lm.batching import SizedRows, in_batches
from rashisa.lm.branches import NAME, Branches
from rashisa.lm.drawing import draw
from rashisa.lm.forward import attending_by, tree_logits
from rashisa.lm.fused import fused
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.onednn import fast_products
from rashisa.lm.prefix_cache import PrefixCache
from rashisa.lm.prefix_trees import Path, Rows
from rashisa.lm.vocabulary import Context

ANY_TOKEN = 0
STORED_PER_BATCH_TOKEN = 6
"""A stored token takes far less memory than one that is being computed."""
DROPS_FINISHED_BELOW = 0.75
"""Finished replies leave a batch only below this share, since that copies the others' cache."""
Pick = Callable[[torch.Tensor, int], torch.Tensor]
"""From each row's logits, and the step counted from 1, to each row's next token."""
HasEnded = Callable[[list[int]], bool]
"""Whether a reply with these tokens needs no more."""


class Reply(NamedTuple):
    text: str
    finished: bool
    """False if it was cut off."""


def _grow(
    model: LanguageModel,
    paths: list[Path],
    prefix: PrefixCache | None,
    new_tokens: int,
    pick: Pick,
    has_ended: HasEnded,
) -> list[list[int]]:
    """Each path is a prompt and one placeholder, whose prediction is the reply's first token."""
    network, device = model.network, model.network.device
    cache = PrefixCache({} if prefix is None else prefix.prefix, keeps_new=True)
    planned = model.plan_rows(paths, range(len(paths)), cache.get_seq_length())
    rows = [members for _, members in planned]
    prompts = prefix_trees.on_device(prefix_trees.lay_out(paths, rows), device)
    logits = tree_logits(network, prompts, cache)
    logits = logits[prompts["sources"].to(logits.device)]
    branches = Branches(prompts, cache, new_tokens - 1)
    replies: list[list[int]] = [[] for _ in paths]
    growing = [replies[index] for row in rows for index in row]
    unfinished = list(range(len(growing)))
    for step in range(1, new_tokens + 1):
        tokens = pick(logits, step).to(device)
        drawn = tokens.tolist()
        for at in unfinished:
            growing[at].append(drawn[at])
        unfinished = [at for at in unfinished if not has_ended(growing[at])]
        if not unfinished or step == new_tokens:
            break
        if len(unfinished) <= DROPS_FINISHED_BELOW * len(growing):
            branches.keep(kept := torch.tensor(unfinished, device=device))
            growing, tokens = [growing[at] for at in unfinished], tokens[kept]
            unfinished = list(range(len(growing)))
        with attending_by(network, NAME):
            inputs = {"input_ids": tokens[:, None], "position_ids": branches.advance()}
            logits = network(**inputs, use_cache=False, branches=branches).logits[:, 0]
    return replies


def _plain(
    model: LanguageModel,
    prompt: list[int],
    lengths: tuple[int, int],
    sample: bool,
    has_ended: HasEnded,
) -> list[int]:
    """One prompt through transformers' own loop. `lengths` has the fewest and most new tokens."""
    network, stops = model.network, sorted(model.stops)
    # Replace the model's own generation settings, such as Qwen's repetition penalty.
    base = network.get_base_model() if model.has_adapter else network
    untruncated: dict[str, Any] = {"top_k": 0} if sample else {}
    base.generation_config = GenerationConfig(
        do_sample=sample,
        **untruncated,
        min_new_tokens=lengths[0] or None,
        max_new_tokens=lengths[1],
        eos_token_id=stops or None,
        pad_token_id=ANY_TOKEN,
    )
    tokens = torch.tensor([prompt], device=network.device)

    def is_whole(so_far: torch.Tensor, *_: Any, **__: Any) -> torch.Tensor:
        return torch.tensor([has_ended(so_far[0, len(prompt) :].tolist())], device=so_far.device)

    output = network.generate(
        input_ids=tokens,
        attention_mask=torch.ones_like(tokens),
        stopping_criteria=StoppingCriteriaList([is_whole]),
    )
    reply: list[int] = output[0, len(prompt) :].tolist()
    return reply


def generate(
    model: LanguageModel,
    prompts: Sequence[Context],
    new_tokens: int,
    seed: int | None = None,
    until: Callable[[str], bool] | None = None,
    fewest_tokens: int = 0,
) -> list[Reply]:
    """Generate up to `new_tokens` tokens, greedily or, with a `seed`, at temperature 1.

    A reply also ends as soon as `until` is true of its text. No end token is drawn
    among its first `fewest_tokens` tokens.
    """
    if seed is not None:
        torch.manual_seed(seed)

    def pick(logits: torch.Tensor, step: int) -> torch.Tensor:
        if step <= fewest_tokens:
            logits[:, sorted(model.stops)] = -torch.inf
        return logits.argmax(-1) if seed is None else draw(logits)

    vocabulary, stops = model.vocabulary, model.stops

    def has_ended(tokens: list[int]) -> bool:
        return tokens[-1] in stops or bool(until and until(vocabulary.decode(tokens)))

    encoded = [tokens for (tokens,) in vocabulary.encode([(prompt, [""]) for prompt in prompts])]
    if model.window and max(map(len, encoded), default=0) + new_tokens > model.window:
        raise ValueError(f"A prompt and its reply exceed the model's {model.window} tokens.")
    prefix, paths = model.cache_prefix([Path([*t, ANY_TOKEN], len(t)) for t in encoded])

    def plan(pending: list[int]) -> SizedRows:
        # The prompts are sorted, so that those in one batch share their beginnings.
        longest = max(len(paths[index].tokens) for index in pending) + new_tokens
        size = math.ceil(longest / STORED_PER_BATCH_TOKEN)
        return [(size, [i]) for i in sorted(pending, key=paths.__getitem__)]

    def run(rows: Rows) -> list[list[int]]:
        if not model.uses_forest:
            return [
                _plain(
                    model, encoded[index], (fewest_tokens, new_tokens), seed is not None, has_ended
                )
                for (index,) in rows
            ]
        with fast_products(model.network.device), fused(model.network, compiled=False):
            return _grow(
                model, [paths[index] for (index,) in rows], prefix, new_tokens, pick, has_ended
            )

    replies = in_batches(model, len(paths), plan, run, Progress("replies", len(paths)))
    return [Reply(vocabulary.decode(tokens), has_ended(tokens)) for tokens in replies]
