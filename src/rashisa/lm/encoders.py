"""Load a model that reads a text in both directions, such as BERT."""

import json
from typing import Any

import torch
from tokenizers import Tokenizer

from rashisa.files.hub import ADAPTER_CONFIG
from rashisa.lm.checkpoint import Checkpoint
from rashisa.lm.pieces import composing
from rashisa.lm.soundness import load_weights, looks_ahead, require_fitting_vocabulary
from rashisa.lm.tokenizer_files import load_tokenizer, lone_sentencepiece

PROBE = "NHKのｺﾝﾋﾞﾆで𠮷田に会う"
"""A test text with capitals, half-width kana and a character that few vocabularies know."""


def _tokenizer(checkpoint: Checkpoint) -> Any:
    tokenizer = load_tokenizer(checkpoint, split_special_tokens=True)
    if tokenizer.is_fast:
        spec = json.loads(tokenizer.backend_tokenizer.to_str())
        if (normalizer := composing(spec["normalizer"])) != spec["normalizer"]:
            empty = {"type": "BPE", "vocab": {}, "merges": []}
            holder = Tokenizer.from_str(json.dumps({"normalizer": normalizer, "model": empty}))
            tokenizer.backend_tokenizer.normalizer = holder.normalizer
    own = lone_sentencepiece(checkpoint, tokenizer)
    if own and own.encode([PROBE]) != [tokenizer.encode(PROBE, add_special_tokens=False)]:
        raise checkpoint.refusal(
            f"{type(tokenizer).__name__} does not give the tokens that its sentencepiece file does."
        )
    return tokenizer


def load_encoder(
    kind: Any, checkpoint: Checkpoint, needs: list[str], new_head: bool = False, **options: Any
) -> tuple[Any, Any]:
    """The network, in float32 on its device, and its tokenizer.

    `needs` names the special tokens that the caller uses, such as `mask_token`.
    """
    if checkpoint.file(ADAPTER_CONFIG):
        raise checkpoint.refusal("an adapter on a masked model must be merged into it first.")
    tokenizer = _tokenizer(checkpoint)
    if lacking := [name for name in needs if getattr(tokenizer, name) is None]:
        raise checkpoint.refusal(f"it is not a masked model, since it has no {lacking[0]}.")
    network = load_weights(
        kind, checkpoint, other_heads=True, new_head=new_head, dtype=torch.float32, **options
    ).to("cuda" if torch.cuda.is_available() else "cpu")
    unused = set(tokenizer.all_special_tokens) - {getattr(tokenizer, name) for name in needs}
    size = 1 + max(id_ for piece, id_ in tokenizer.get_vocab().items() if piece not in unused)
    require_fitting_vocabulary(checkpoint, network, size)
    if not looks_ahead(checkpoint, network):
        raise checkpoint.refusal("it is not a masked model, since it reads only from the left.")
    return network, tokenizer
