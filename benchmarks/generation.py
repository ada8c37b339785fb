"""Replies per second after a shared prompt, against transformers' batched generate."""

from functools import partial

import numpy as np
import torch
from shapes import build, peer_tokenizer, random_text
from timing import ON_GPU, compare, timed

from rashisa.lm.generation import generate
from rashisa.lm.language_model import LanguageModel

# For each study: the shared tokens of a prompt, its own tokens, the reply's tokens, and the peer's
# batch sizes.
WORK = {"misuse": (1600, 50, 60, [64]), "survey": (60, 75, 25, [512])}
if not ON_GPU:
    WORK = {"survey": (60, 30, 20, [32])}


def ours(model: LanguageModel, new_tokens: int, prompts: list[str]) -> list[float]:
    return [float(not reply.finished) for reply in generate(model, prompts, new_tokens)]


def batched(model: LanguageModel, new_tokens: int, size: int, prompts: list[str]) -> list[float]:
    tokenizer, network, cut_off = peer_tokenizer(model), model.network, []
    for start in range(0, len(prompts), size):
        texts = [tokenizer.bos_token + prompt for prompt in prompts[start : start + size]]
        inputs = tokenizer(texts, padding=True, padding_side="left", return_tensors="pt")
        with torch.inference_mode():
            output = network.generate(
                **inputs.to(network.device), max_new_tokens=new_tokens, do_sample=False
            )
        cut_off += (output[:, -1] != tokenizer.eos_token_id).float().tolist()
    return cut_off


def main() -> None:
    """Rounding makes greedy replies differ, so compare only whether they reach the token limit."""
    model, random = build("llama"), np.random.default_rng(0)
    for name, (shared, own, new_tokens, sizes) in WORK.items():
        start, count = random_text(shared, random), max(sizes) * (4 if ON_GPU else 1)
        prompts = [start + random_text(n, random) for n in random.poisson(own, count)]
        compare(
            "replies",
            {f"rashisa, {name}": timed(partial(ours, model, new_tokens), prompts)},
            {
                f"generate, batch {n}": timed(partial(batched, model, new_tokens, n), prompts[:n])
                for n in sizes
            },
            tolerance=0.2,
        )


if __name__ == "__main__":
    main()
