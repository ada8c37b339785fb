"""Save and load what tuning changed."""

from dataclasses import replace
from pathlib import Path

from safetensors.torch import load_model, save_model

from rashisa.lm.adapters import with_adapter
from rashisa.lm.checkpoint import Checkpoint
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.soundness import refusing_other_sizes, require_all_matched

ALL_WEIGHTS = "model.safetensors"


def save_tuned(model: LanguageModel, folder: Path) -> None:
    """Save what was trained: the adapter, or else every weight."""
    if model.has_adapter:
        model.network.save_pretrained(str(folder), save_embedding_layers=False)
    else:
        folder.mkdir(parents=True, exist_ok=True)
        save_model(model.network, str(folder / ALL_WEIGHTS))


def load_tuned(model: LanguageModel, folder: Path) -> LanguageModel:
    """Load tuned weights in place of any earlier ones, so that one base model can be reused."""
    model.require_tunable()
    tuned = Checkpoint(str(folder))
    if not (folder / ALL_WEIGHTS).exists():
        base = model.network.unload() if model.has_adapter else model.network
        return replace(model, network=with_adapter(base, tuned))
    with tuned.reading("weights"), refusing_other_sizes(tuned):
        missing, left_over = load_model(model.network, folder / ALL_WEIGHTS, strict=False)
    require_all_matched(tuned, missing, left_over)
    return model
