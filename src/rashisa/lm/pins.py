"""A pin is the file that represents a model in the workflow: its revision and how to load it.

Nothing here imports torch, so that a cheap job can read a pin.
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
    """Read a pin. A hub model's source becomes its cached folder, so that a node needs no network.

    Only an adapter's pin has a `base`, and `system_message` is there only if it is set.
    """
    pin = _located(json.loads(file.read_bytes()))
    return pin | {"base": _located(pin["base"])} if "base" in pin else pin


def checkpoints_of(pin: dict[str, Any]) -> tuple[Checkpoint, Checkpoint]:
    """Return the model's checkpoint and the one with its full weights.

    They differ for an adapter.
    """
    own, whole = (
        Checkpoint(each["source"], each["revision"], pin["trust_remote_code"])
        for each in (pin, pin.get("base", pin))
    )
    return own, whole


def require_tunable(file: Path, dtype: str | None = None) -> None:
    """Raise if the model cannot be tuned. This reads no weights, so it needs no GPU."""
    pin = read_pin(file)
    checkpoint, _ = checkpoints_of(pin)
    if checkpoint.file(ADAPTER_CONFIG):
        raise checkpoint.refusal(NOT_TUNABLE)
    checkpoint.require_loadable_as(dtype or pin["dtype"])
