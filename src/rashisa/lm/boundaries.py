"""The word-boundary correction, which makes a word's probability include the end of the word.

A tokenizer puts each space at the start of the next word, so the tokens of "mat" also begin
"matter". Pimentel and Meister (2024) and Oh and Schuler (2024) move the probability of a following
space to the word before it:

    tokens       I       ▁saw            ▁mat             s
    corrected    + P(▁)  − P(▁) + P(▁)   − P(▁)           + P(▁)
"""

import torch

from rashisa.jobs.errors import InputError
from rashisa.lm.forward import OUTPUTS_AT_ONCE, logits_at
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.prefix_trees import Path

SPACES = ("Ġ", "▁", " ")
"""A space as it is written in byte-level vocabularies, in sentencepiece and in the others."""


def word_starts(model: LanguageModel) -> set[int]:
    pieces = model.vocabulary.tokenizer.get_vocab().items()
    if not (found := {token for piece, token in pieces if piece.startswith(SPACES)}):
        raise InputError("No token of this model begins with a space, so no boundary can be moved.")
    return found


def corrections(model: LanguageModel, paths: list[Path], starts: set[int]) -> list[float]:
    """Return the correction to each token's log-probability, in nats.

    `paths` are the windows of the text with one more token after it. As in minicons, the end token
    does not count as a boundary, and nothing is subtracted from the first word.
    """
    device, spaces = model.network.device, []
    for path in paths:
        fed = torch.tensor([path.tokens[:-1]], device=device)
        places = torch.arange(path.first_scored - 1, len(path.tokens) - 1)
        with torch.inference_mode():
            logits = logits_at(model.network, places, input_ids=fed, use_cache=False)
            for part in logits.split(OUTPUTS_AT_ONCE):
                spaces += part.float().log_softmax(-1)[:, sorted(starts)].logsumexp(-1).tolist()
    _, *following, _ = (token for path in paths for token in path.scored)
    ends_word = [*(token in starts for token in following), True]
    moved = [space * ends for space, ends in zip(spaces[1:], ends_word, strict=True)]
    return [own - earlier for own, earlier in zip(moved, [0.0, *moved], strict=False)]
