"""The answer-probability loss.

At each token where the options differ, the label is the distribution over those options.

option    はい         どちらとも言えない    どちらでもない
token 1   はい 0.5     どちら 0.5
token 2                とも 0.6             でも 0.4       (if the answer is one of these two)
"""

from collections import defaultdict
from functools import cache
from typing import Any

from rashisa.lm.prefix_trees import shared_length
from rashisa.lm.tuning import Soften
from rashisa.lm.vocabulary import Vocabulary
from rashisa.survey.prompts import write_answer


def soft_labels(vocabulary: Vocabulary) -> Soften:
    @cache
    def tokens_of(number: int, option: str) -> list[int]:
        ((before, whole),) = vocabulary.encode([("a\n", ["", write_answer(number, option)])])
        return whole[shared_length(before, whole) :]

    def soften(example: Any, labels: list[int]) -> list[dict[int, float]]:
        targets: list[dict[int, float]] = []
        for number, (options, shares, chosen) in enumerate(example[2], 1):
            candidates = [
                (tokens_of(number, o), s) for o, s in zip(options, shares, strict=True) if s
            ]
            for at, token in enumerate(tokens_of(number, chosen)):
                if labels[len(targets)] != token:
                    raise ValueError("This tokenizer joins an answer to the line before it.")
                weights: dict[int, float] = defaultdict(float)
                for tokens, share in candidates:
                    weights[tokens[at]] += float(share / sum(s for _, s in candidates))
                targets.append(weights)
                candidates = [
                    (tokens, share) for tokens, share in candidates if tokens[at] == token
                ]
        return targets + [{token: 1.0} for token in labels[len(targets) :]]

    return soften
