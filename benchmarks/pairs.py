"""Pairs scored a second, beside lm-eval at its best batch size, on real corrections from JWTD."""

import argparse
import json
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from timing import DATA, compare
from transformers import TokenizersBackend

from rashisa.lm import language_model
from rashisa.lm.forest import shared_length
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.model import load
from rashisa.lm.scoring import score_choices

Item = tuple[str, list[str]]


def read_items(file: Path) -> list[Item]:
    """The text before each correction, and its two forms up to where they agree again."""
    items = []
    for row in map(json.loads, filter(None, file.read_text("utf-8").split("\n"))):
        texts = [row["pre_text"], row["post_text"]]
        start = shared_length(*texts)
        tail = shared_length(*(text[start:][::-1] for text in texts))
        # One more character, so that a deletion leaves neither form empty.
        forms = [text[start : len(text) - tail + 1] for text in texts]
        if start and all(forms):  # lm-eval treats an empty context in its own way
            items.append((texts[0][:start], forms))
    return items


def lm_eval_log_odds(model: LanguageModel, batch_size: int, items: list[Item]) -> np.ndarray:
    # The file as published. SmolLM2's tokenizer class drops its rule for digits.
    tokenizer = TokenizersBackend.from_pretrained(model.network.name_or_path)
    start = tokenizer.convert_ids_to_tokens(model.vocabulary.start)
    harness = HFLM(model.network, tokenizer=tokenizer, batch_size=batch_size)
    pairs = [(start + context, form) for context, forms in items for form in forms]
    requests = [Instance("loglikelihood", {}, pair, 0) for pair in pairs]
    scores = [score for score, _ in harness.loglikelihood(requests, disable_tqdm=True)]
    return np.diff(np.reshape(scores, (-1, 2)))[:, 0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M")
    parser.add_argument("--pairs", type=Path, default=DATA / "jwtd/pairs.jsonl")
    options = parser.parse_args()
    items, model = read_items(options.pairs), load(options.model)

    def ours(some: list[Item]) -> np.ndarray:
        return np.diff(score_choices(model, some))[:, 0]

    def without_onednn(some: list[Item]) -> np.ndarray:
        with patch.object(language_model, "fast_products", lambda _: nullcontext()):
            return ours(some)

    encoded = model.vocabulary.encode([(context, ["", *forms]) for context, forms in items])
    comparable = [all(whole[: len(alone)] == alone for whole in rest) for alone, *rest in encoded]
    print(f"{len(items)} pairs; in {sum(comparable)} no token spans the join")
    compare(
        "pairs",
        items,
        ours={"rashisa": ours, "rashisa without oneDNN": without_onednn},
        peers={
            f"lm-eval, batch {size}": partial(lm_eval_log_odds, model, size)
            for size in (1, 4, 8, 16, 32)
        },
        comparable=np.array(comparable),
    )


if __name__ == "__main__":
    main()
