"""Load a model from its pin, the file that names its exact revision."""

from pathlib import Path

from rashisa.lm.language_model import LanguageModel
from rashisa.lm.model import Dtype, load, load_checkpoint
from rashisa.lm.pins import checkpoints_of, read_pin


def load_pinned(file: Path, dtype: Dtype | None = None) -> LanguageModel:
    """A model that the workflow built itself has no pin, so `file` is then its folder."""
    if file.is_dir():
        return load(file, "float32")
    pin = read_pin(file)
    return load_checkpoint(*checkpoints_of(pin), dtype or pin["dtype"], pin.get("system_message"))
