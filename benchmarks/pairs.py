"""Pairs scored per second, against lm-eval and minicons at their best batch sizes."""

import json
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from minicons.scorer import IncrementalLMScorer
from shapes import build, peer_tokenizer, random_text
from timing import DATA, ON_GPU, compare, timed

from rashisa.lm.language_model import LanguageModel
from rashisa.lm.prefix_trees import shared_length
from rashisa.lm.scoring import score_choices

Item = tuple[str, list[str]]


def random_items(count: int) -> list[Item]:
    """Return contexts of 19 tokens on average, each with two forms of one to three tokens."""
    random = np.random.default_rng(0)
    return [
        (
            random_text(1 + round(random.gamma(3, 6)), random),
            [random_text(size, random) for size in random.integers(1, 4, 2)],
        )
        for _ in range(count)
    ]


def real_items(model: LanguageModel) -> list[Item]:
    """Return JWTD's corrections, except where one token spans the context and a form.

    The peers score those wrongly.
    """
    items = []
    lines = (DATA / "jwtd/pairs.jsonl").read_text("utf-8").split("\n")
    for row in map(json.loads, filter(None, lines)):
        texts = [row["pre_text"], row["post_text"]]
        start = shared_length(*texts)
        tail = shared_length(*(text[start:][::-1] for text in texts))
        # One more character, so that a deletion leaves neither form empty.
        context, forms = texts[0][:start], [text[start : len(text) - tail + 1] for text in texts]
        ((alone, *wholes),) = model.vocabulary.encode([(context, ["", *forms])])
        if start and all(forms) and all(whole[: len(alone)] == alone for whole in wholes):
            items.append((context, forms))
    return items


def _log_odds(scores: Any) -> np.ndarray:
    return np.diff(np.reshape(scores, (-1, 2)))[:, 0]


def ours(model: LanguageModel, items: list[Item]) -> np.ndarray:
    return _log_odds(score_choices(model, items))


def _requests(tokenizer: Any, items: list[Item]) -> list[tuple[str, str]]:
    return [(tokenizer.bos_token + context, form) for context, forms in items for form in forms]


def lm_eval(model: LanguageModel, batch_size: int) -> Any:
    harness = HFLM(model.network, tokenizer=peer_tokenizer(model), batch_size=batch_size)

    def run(items: list[Item]) -> np.ndarray:
        pairs = _requests(harness.tokenizer, items)
        requests = [Instance("loglikelihood", {}, pair, 0) for pair in pairs]
        return _log_odds([s for s, _ in harness.loglikelihood(requests, disable_tqdm=True)])

    return run


def minicons(model: LanguageModel, batch_size: int) -> Any:
    device, tokenizer = str(model.network.device), peer_tokenizer(model)
    scorer = IncrementalLMScorer(model.network, device, tokenizer=tokenizer)

    def run(items: list[Item]) -> np.ndarray:
        pairs, scores = _requests(tokenizer, items), []
        for start in range(0, len(pairs), batch_size):
            sides = map(list, zip(*pairs[start : start + batch_size], strict=True))
            scores += scorer.conditional_score(*sides, "", reduction=lambda x: x.sum().item())
        return _log_odds(scores)

    return run


def main() -> None:
    model = build("llama")
    items = random_items(10_000) if ON_GPU else real_items(model)
    some, warm_up = (items[:2000], 64) if ON_GPU else (items, 2)
    ways = {"rashisa": False} | ({"rashisa, compiled": True} if ON_GPU else {})
    peers = [(lm_eval, size) for size in ([128, 256, 512] if ON_GPU else [8, 16])]
    peers += [(minicons, size) for size in ([256] if ON_GPU else [2])]
    print(f"{len(items)} pairs")
    compare(
        "pairs",
        {
            name: timed(
                partial(ours, replace(model, compiles=compiles)),
                items,
                len(items) if compiles else warm_up,
            )
            for name, compiles in ways.items()
        },
        {f"{peer.__name__}, batch {n}": timed(peer(model, n), some, warm_up) for peer, n in peers},
    )


if __name__ == "__main__":
    main()
