import json
from pathlib import Path
from typing import Any

from rashisa.files.hub import base_of, fetch
from rashisa.jobs import digests
from rashisa.lm.checkpoint import Checkpoint


def _pinned(
    source: str, revision: str | None, folder: list[Path], earlier: dict[str, Any]
) -> dict[str, Any]:
    """Pin a model to an exact revision. A commit pinned earlier is kept if this job runs again."""
    if earlier.get("source") == source and not earlier["is_folder"]:
        revision = earlier["revision"]
    exact = digests.of_path(folder[0]) if folder else fetch(source, revision)
    return {"source": source, "is_folder": bool(folder), "revision": exact}


def main(
    folder: list[Path],
    source: str,
    revision: str | None,
    dtype: str,
    trust_remote_code: bool,
    system_message: str | None,
    unkeyed: dict[str, Any],
    pin: Path,
) -> None:
    """`folder` lists the folders of the model and of its base, for those that are local."""
    pinned = _pinned(source, revision, folder, earlier=unkeyed)
    pinned |= {"dtype": dtype, "trust_remote_code": trust_remote_code}
    if system_message is not None:
        pinned["system_message"] = system_message
    if base := base_of(source, pinned["revision"]):
        pinned["base"] = _pinned(*base, folder[1:], earlier=unkeyed.get("base", {}))
    whole = pinned.get("base", pinned)
    Checkpoint(whole["source"], whole["revision"]).require_loadable_as(dtype)
    pin.write_text(json.dumps(pinned, indent=2))
