"""Run a transformers model on packed prefix trees, or in the ordinary way on one sequence."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from rashisa.lm.prefix_cache import PrefixCache
from rashisa.lm.prefix_trees import Batch, Path, visible

Network = Any
"""A transformers causal model, which may be wrapped by peft."""

# On a GPU, transformers otherwise fetches unpinned code while loading, and fails when offline.
WITHOUT_HUB_KERNELS: dict[str, Any] = {"use_kernels": False}
# In these architectures, tokens interact only through attention, and positions come only from
# `position_ids`. That is not true of ALiBi, convolution or recurrence, and some such models would
# give wrong numbers on prefix trees without any error.
TREE_MODEL_TYPES = {
    *["llama", "mistral", "qwen2", "qwen3", "gpt2", "gpt_neox", "gpt_oss"],
    *["gemma2", "gemma3_text"],
}
# These rescale rotary angles by the batch's longest position, so a score would depend on the other
# sequences in its batch.
BATCH_DEPENDENT_ROPE = {"dynamic", "longrope"}
OUTPUTS_AT_ONCE = 1024


def takes_trees(config: Any) -> bool:
    rope = getattr(config, "rope_parameters", None) or {}
    return (
        config.model_type in TREE_MODEL_TYPES
        and rope.get("rope_type") not in BATCH_DEPENDENT_ROPE
        and config._attn_implementation in {"sdpa", "eager"}
    )


def _bare(network: Network) -> Network:
    """Unwrap DistributedDataParallel, which does not expose the model's attributes."""
    return getattr(network, "module", network)


def _mask(
    network: Network, allowed: torch.Tensor, queries: torch.Tensor, keys: torch.Tensor
) -> torch.Tensor | dict[str, torch.Tensor]:
    """`allowed` is (rows, query, key). `queries` and `keys` are the tokens' positions."""

    def additive(allowed: torch.Tensor) -> torch.Tensor:
        # Eager attention adds the mask to its scores, so a boolean one would be silently wrong.
        mask = torch.zeros(allowed.shape, dtype=network.dtype, device=allowed.device)
        return mask.masked_fill_(~allowed, torch.finfo(network.dtype).min)[:, None]

    window = getattr(network.config, "sliding_window", None)
    by_layer = getattr(network.config, "layer_types", None)
    if not window or not (by_layer or network.config.model_type == "mistral"):
        return additive(allowed)
    # The sliding window is measured by depth in the tree, and not by index in the row.
    near = additive(allowed & (keys[:, None, :] > queries[:, :, None] - window))
    return {"full_attention": additive(allowed), "sliding_attention": near} if by_layer else near


def logits_at(network: Network, outputs: torch.Tensor, **inputs: Any) -> torch.Tensor:
    """Return logits, of shape (outputs, vocabulary), at these indices of the flattened batch."""

    def keep_needed(_layer: torch.nn.Module, hidden: tuple[torch.Tensor]) -> torch.Tensor:
        return hidden[0].flatten(0, 1)[outputs.to(hidden[0].device)][None]

    # Use a hook instead of calling the output layer, so that the model still applies its own
    # scaling or capping to the logits.
    with _bare(network).get_output_embeddings().register_forward_pre_hook(keep_needed):
        logits: torch.Tensor = network(**inputs).logits[0]
    return logits


def tree_logits(network: Network, batch: Batch, cache: PrefixCache | None = None) -> torch.Tensor:
    """Return the logits at the batch's outputs. Every tree continues the prefix in `cache`."""
    depth = 0 if cache is None else cache.get_seq_length()
    allowed = torch.nn.functional.pad(visible(batch["ends"]), (depth, 0), value=True)
    positions = batch["positions"] + depth
    cached = torch.arange(depth, device=positions.device).expand(len(positions), -1)
    keys = torch.cat([cached, positions], dim=1)
    return logits_at(
        network,
        batch["outputs"],
        input_ids=batch["tokens"],
        position_ids=positions,
        attention_mask=_mask(_bare(network), allowed, positions, keys),
        use_cache=cache is not None,
        **({} if cache is None else {"past_key_values": cache}),
    )


@contextmanager
def attending_by(network: Network, name: str) -> Iterator[None]:
    """Use an attention function of our own, for which transformers builds no mask."""
    usual, network.config._attn_implementation = network.config._attn_implementation, name
    try:
        yield
    finally:
        network.config._attn_implementation = usual


def label_logprobs(
    logits: torch.Tensor, sources: torch.Tensor, labels: torch.Tensor
) -> torch.Tensor:
    """Return each label's float32 log-probability under the row of logits that `sources` names."""
    totals = torch.cat([part.float().logsumexp(-1) for part in logits.split(OUTPUTS_AT_ONCE)])
    sources, labels = sources.to(logits.device), labels.to(logits.device)
    return logits[sources, labels].float() - totals[sources]


def plain_logprobs(network: Network, path: Path) -> torch.Tensor:
    """Score one sequence with no mask and no hook. The fast paths are tested against this.

    fed         S   a   b
    predicts    a   b   c
    scored          b   c      (first_scored = 2)
    """
    tokens = torch.tensor(path.tokens, device=network.device)
    logits = network(input_ids=tokens[None, :-1], use_cache=False).logits[0]
    logprobs = logits[path.first_scored - 1 :].float().log_softmax(-1)
    labels = tokens[path.first_scored :, None].to(logprobs.device)
    picked: torch.Tensor = logprobs.gather(1, labels)[:, 0]
    return picked
