"""Run a transformers model on packed trees, or on one sequence as it was built to."""

from typing import Any

import torch

from rashisa.lm.forest import Batch, Path, visible

Network = Any
"""A transformers causal model, bare or inside peft."""

# Every layer of these mixes tokens by attention alone, and takes positions from `position_ids`.
# ALiBi, convolution and recurrence do not, and some of those go wrong without an error.
TREE_MODEL_TYPES = {
    *["llama", "mistral", "qwen2", "qwen3", "gpt2", "gpt_neox", "gpt_oss"],
    *["gemma2", "gemma3_text"],
}
# These rescale rotary angles by the batch's longest position, so neighbours would move a score.
BATCH_DEPENDENT_ROPE = {"dynamic", "longrope"}
OUTPUTS_AT_ONCE = 1024


def takes_trees(config: Any) -> bool:
    rope = getattr(config, "rope_parameters", None) or {}
    return (
        config.model_type in TREE_MODEL_TYPES
        and rope.get("rope_type") not in BATCH_DEPENDENT_ROPE
        and config._attn_implementation in {"sdpa", "eager"}
    )


def _tree_mask(network: Network, batch: Batch) -> torch.Tensor | dict[str, torch.Tensor]:
    def additive(allowed: torch.Tensor) -> torch.Tensor:
        # Eager attention adds the mask to its scores, so a boolean one would be silently wrong.
        mask = torch.zeros(allowed.shape, dtype=network.dtype, device=allowed.device)
        return mask.masked_fill_(~allowed, torch.finfo(network.dtype).min)[:, None]

    config, ancestors = network.config, visible(batch["ends"])
    window = getattr(config, "sliding_window", None)
    by_layer = getattr(config, "layer_types", None)
    if not window or not (by_layer or config.model_type == "mistral"):
        return additive(ancestors)
    # The window counts steps up the tree, not places in the row.
    depth = batch["positions"]
    near = additive(ancestors & (depth[:, None, :] > depth[:, :, None] - window))
    return {"full_attention": additive(ancestors), "sliding_attention": near} if by_layer else near


def batch_logprobs(network: Network, batch: Batch, trees: bool = True) -> torch.Tensor:
    """The float32 log-probability of each label. Without `trees`, each row must be one path."""

    def keep_needed(_layer: torch.nn.Module, inputs: tuple[torch.Tensor]) -> torch.Tensor:
        return inputs[0].flatten(0, 1)[batch["outputs"].to(inputs[0].device)][None]

    layout = {}
    if trees:
        layout = {"attention_mask": _tree_mask(network, batch), "position_ids": batch["positions"]}
    # A hook, not a call of our own, so that whatever the model does to its logits still happens.
    with network.get_output_embeddings().register_forward_pre_hook(keep_needed):
        logits = network(input_ids=batch["tokens"], use_cache=False, **layout).logits[0]
    totals = torch.cat([part.float().logsumexp(-1) for part in logits.split(OUTPUTS_AT_ONCE)])
    sources, labels = batch["sources"].to(logits.device), batch["labels"].to(logits.device)
    logprobs: torch.Tensor = logits[sources, labels].float() - totals[sources]
    return logprobs


def plain_logprobs(network: Network, path: Path) -> torch.Tensor:
    """One sequence, no mask, no hook: the oracle for everything above.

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
