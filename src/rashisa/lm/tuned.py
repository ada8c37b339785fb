"""Save and load what tuning changed."""

from dataclasses import replace
from pathlib import Path

from peft import PeftModel
from safetensors.torch import load_model, save_model

from rashisa.lm.language_model import LanguageModel

ALL_WEIGHTS = "model.safetensors"


def save_tuned(model: LanguageModel, folder: Path) -> None:
    """Save what was trained: the adapter, or else every weight."""
    if isinstance(model.network, PeftModel):
        model.network.save_pretrained(str(folder), save_embedding_layers=False)
    else:
        folder.mkdir()
        save_model(model.network, str(folder / ALL_WEIGHTS))


def load_tuned(base: LanguageModel, folder: Path) -> LanguageModel:
    """An adapter stays unmerged, since merging into a 4-bit base loses what was learned."""
    if (folder / ALL_WEIGHTS).exists():
        load_model(base.network, folder / ALL_WEIGHTS)
        return base
    return replace(base, network=PeftModel.from_pretrained(base.network, folder).eval())
