"""The file that stands for a model in the workflow: one exact revision, loaded one way."""

import json
from pathlib import Path
from typing import Any

from rashisa.files.hub import cached
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.model import Dtype, load


def read_pin(file: Path) -> dict[str, Any]:
    """A hub model's source becomes its cached folder, so that a node needs no network."""
    pin: dict[str, Any] = json.loads(file.read_bytes())
    folder = pin["source"] if pin["is_folder"] else cached(pin["source"], pin["revision"])
    return pin | {"source": str(Path(folder).expanduser()), "revision": None} if folder else pin


def load_pinned(file: Path, dtype: Dtype | None = None) -> LanguageModel:
    """A model that the workflow built itself has no such file: its folder stands for it."""
    if file.is_dir():
        return load(file, "float32")
    pin = read_pin(file)
    origin = {name: pin[name] for name in ("revision", "trust_remote_code")}
    return load(pin["source"], dtype or pin["dtype"], **origin)
