"""The file that stands for a model in the workflow: one exact revision, loaded one way.

Nothing here imports torch, so that a cheap job can read it.
"""

import json
from pathlib import Path
from typing import Any

from rashisa.files.hub import ADAPTER_CONFIG, cached
from rashisa.lm.checkpoint import NOT_TUNABLE, Checkpoint


def _located(pin: dict[str, Any]) -> dict[str, Any]:
    folder = pin["source"] if pin["is_folder"] else cached(pin["source"], pin["revision"])
    return pin | {"source": str(Path(folder).expanduser()), "revision": None} if folder else pin


def read_pin(file: Path) -> dict[str, Any]:
    """A hub model's source becomes its cached folder, so that a node needs no network.

    Only an adapter's pin has a `base`, and `system_message` is there only if it is set.
    """
    pin = _located(json.loads(file.read_bytes()))
    return pin | {"base": _located(pin["base"])} if "base" in pin else pin


def checkpoints_of(pin: dict[str, Any]) -> tuple[Checkpoint, Checkpoint]:
    """The model, and the checkpoint with all the weights. They differ for an adapter."""
    own, whole = (
        Checkpoint(each["source"], each["revision"], pin["trust_remote_code"])
        for each in (pin, pin.get("base", pin))
    )
    return own, whole


def require_tunable(file: Path, dtype: str | None = None) -> None:
    """It reads no weights, so a job without a GPU can ask."""
    pin = read_pin(file)
    checkpoint, _ = checkpoints_of(pin)
    if checkpoint.file(ADAPTER_CONFIG):
        raise checkpoint.refusal(NOT_TUNABLE)
    checkpoint.require_loadable_as(dtype or pin["dtype"])
