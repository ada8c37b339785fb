"""The file that stands for a model in the workflow: one exact revision, loaded one way."""

import json
from pathlib import Path

from rashisa.files.hub import cached
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.model import load


def load_pinned(file: Path) -> LanguageModel:
    """From the cache where it can, so that a compute node needs no network.

    A model that the workflow built itself has no such file: its folder stands for it.
    """
    if file.is_dir():
        return load(file, "float32")
    pin = json.loads(file.read_bytes())
    folder = pin["source"] if pin["is_folder"] else cached(pin["source"], pin["revision"])
    return load(
        folder or pin["source"],
        pin["dtype"],
        revision=None if folder else pin["revision"],
        trust_remote_code=pin["trust_remote_code"],
    )
