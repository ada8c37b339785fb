"""Batched greedy generation."""

from collections.abc import Sequence

import torch
from transformers import GenerationConfig

from rashisa.jobs.progress import Progress
from rashisa.lm.forest import Rows
from rashisa.lm.language_model import LanguageModel, SizedRows
from rashisa.lm.vocabulary import Context


def generate(model: LanguageModel, prompts: Sequence[Context], new_tokens: int) -> list[str]:
    """The likeliest token at each step, until the end token or for `new_tokens` steps."""
    vocabulary, network = model.vocabulary, model.network
    encoded = [tokens for (tokens,) in vocabulary.encode([(prompt, [""]) for prompt in prompts])]
    if model.window and max(map(len, encoded), default=0) + new_tokens > model.window:
        raise ValueError(f"A prompt and its reply exceed the model's {model.window} tokens.")
    padding = vocabulary.start if vocabulary.end is None else vocabulary.end
    # Models ship settings that would fill in any left open here. Qwen's repetition penalty
    # would bend a written-out distribution, whose digits repeat.
    base = network.get_base_model() if hasattr(network, "get_base_model") else network
    base.generation_config = GenerationConfig(
        do_sample=False,
        max_new_tokens=new_tokens,
        eos_token_id=vocabulary.end,
        pad_token_id=padding,
    )

    def plan(pending: list[int]) -> SizedRows:
        return sorted(((len(encoded[i]) + new_tokens, [i]) for i in pending), reverse=True)

    def run(rows: Rows) -> list[str]:
        batch = [encoded[index] for (index,) in rows]
        width = max(map(len, batch))
        tokens = torch.tensor([[padding] * (width - len(row)) + row for row in batch])
        is_text = torch.tensor([[0] * (width - len(row)) + [1] * len(row) for row in batch])
        output = network.generate(
            input_ids=tokens.to(network.device), attention_mask=is_text.to(network.device)
        )
        return [vocabulary.decode(reply) for reply in output[:, width:].tolist()]

    return model.in_batches(len(encoded), plan, run, Progress("replies", len(encoded)))
