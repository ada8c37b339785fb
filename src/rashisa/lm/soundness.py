"""Refuse a model that would load without an error but give wrong numbers.

transformers fills in missing weights at random, drops unexpected weights, and runs any encoder as
if it were causal. It reports these only in its log.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import torch

from rashisa.lm.checkpoint import Checkpoint
from rashisa.lm.forward import WITHOUT_HUB_KERNELS
from rashisa.lm.precision import is_exact

OLD_BUFFERS = re.compile(
    r"(attn|attention)\.(bias|masked_bias|causal_mask|embed_positions)$|(inv_freq|position_ids)$"
)
"""Masks and position tables that earlier versions saved. They are computed, not learned."""
SPARE_ROWS, SPARE_SHARE = 1024, 0.1
"""Embeddings may be padded beyond the vocabulary by this many rows, plus this share of it."""
EXACT_LEAK, ROUNDED_LEAK = 1e-4, 0.1
"""The most that rounding can change logits, relative to the effect of changing the token.

The first limit is for float32, and the second for lower precision.
"""


def require_all_matched(
    checkpoint: Checkpoint,
    missing: Collection[str],
    left_over: Collection[str],
    mismatched: Collection[str] = (),
) -> None:
    problems = [
        f"{len(names)} {kind}, such as {min(names)}"
        for kind, names in [
            ("missing", missing),
            ("left over", left_over),
            ("of another shape", mismatched),
        ]
        if names
    ]
    if problems:
        raise checkpoint.refusal(f"its weights do not fit its config ({'; '.join(problems)}).")


@contextmanager
def refusing_other_sizes(checkpoint: Checkpoint) -> Iterator[None]:
    """Turn a size mismatch in torch's `load_state_dict`, a plain RuntimeError, into a refusal."""
    try:
        yield
    except RuntimeError as error:
        if "size mismatch" not in str(error):
            raise
        raise checkpoint.refusal("its weights were made for a base of another shape.") from error


def _is_in_body(network: Any, key: str) -> bool:
    """Return whether a weight belongs to the stack of layers, and not to a head on top of it."""
    part = key.removeprefix(f"{network.base_model_prefix}.").partition(".")[0]
    return part in dict(network.base_model.named_children())


def load_weights(
    kind: Any,
    checkpoint: Checkpoint,
    *,
    other_heads: bool = False,
    new_head: bool = False,
    **options: Any,
) -> Any:
    """Call `kind.from_pretrained`, and refuse a checkpoint with missing or unexpected weights.

    With `other_heads`, the checkpoint may hold parts for other tasks, such as BERT's pooler.
    With `new_head`, the network's own head may be newly initialised.
    """
    with checkpoint.reading("weights"):
        network, report = kind.from_pretrained(
            checkpoint.source,
            output_loading_info=True,
            ignore_mismatched_sizes=True,  # so that they are reported here, by name
            **WITHOUT_HUB_KERNELS,
            **checkpoint.options,
            **options,
        )
    missing, mismatched = (
        [key for key in keys if not new_head or _is_in_body(network, key)]
        for keys in (report["missing_keys"], [key for key, *_ in report["mismatched_keys"]])
    )
    left_over = [
        key
        for key in report["unexpected_keys"]
        if not OLD_BUFFERS.search(key) and (not other_heads or _is_in_body(network, key))
    ]
    require_all_matched(checkpoint, missing, left_over, mismatched)
    return network.eval()


def require_fitting_vocabulary(checkpoint: Checkpoint, network: Any, size: int) -> None:
    """Refuse embeddings that do not fit the vocabulary. `size` is the highest token id plus one."""
    rows = len(network.get_input_embeddings().weight)
    if not size <= rows <= size * (1 + SPARE_SHARE) + SPARE_ROWS:
        raise checkpoint.refusal(
            f"its vocabulary has {size:,} tokens and its weights have {rows:,}, "
            "so they do not belong together."
        )


def looks_ahead(checkpoint: Checkpoint, network: Any) -> bool:
    """Whether the output at a token depends on the tokens after it.

    one       a b c d e f g h
    other     a b c i j k l m
    compared  a b c
    """
    shared, rows = 3, len(network.get_input_embeddings().weight)
    tokens = torch.randint(min(rows, 1000), (2, 8), generator=torch.Generator().manual_seed(0))
    tokens[1, :shared] = tokens[0, :shared]
    tokens = tokens.to(network.device)
    with torch.no_grad():
        inputs: dict[str, Any] = {"input_ids": tokens, "attention_mask": torch.ones_like(tokens)}
        if getattr(network.config, "use_cache", False):
            inputs["use_cache"] = False
        one, other = network(**inputs).logits.float()
    if one.isnan().any():
        raise checkpoint.refusal("it gives NaN. If it was loaded as float16, try bfloat16.")
    gaps = (one - other).nan_to_num().abs().mean(-1)
    limit = EXACT_LEAK if is_exact(network) else ROUNDED_LEAK
    return bool(gaps[:shared].mean() > limit * gaps[shared:].mean())
