"""Getting models from the Hugging Face hub into its cache."""

import json
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from huggingface_hub import (
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    model_info,
    snapshot_download,
)
from huggingface_hub.errors import (
    EntryNotFoundError,
    GatedRepoError,
    HFValidationError,
    LocalEntryNotFoundError,
)

from rashisa.jobs.errors import InputError

PROBE_SECONDS = 10
SMALL_FILES = ["*.json", "*.jsonl", "*.txt", "*.model", "*.tiktoken", "*.jinja", "*.py"]
WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]  # the first that exists
ADAPTER_WEIGHTS = ["adapter_model.safetensors", "adapter_model.bin"]
CONFIG, ADAPTER_CONFIG = "config.json", "adapter_config.json"


def _snapshot(name: str, revision: str | None, files: list[str], offline: bool) -> Path:
    # Subfolders hold the same weights for other programs.
    return Path(
        snapshot_download(
            name,
            revision=revision,
            allow_patterns=files,
            ignore_patterns=["*/*"],
            local_files_only=offline,
        )
    )


def _with_weights(name: str, revision: str | None, offline: bool) -> Path | None:
    for weights in WEIGHTS + ADAPTER_WEIGHTS:
        folder = _snapshot(name, revision, [CONFIG, weights], offline)
        if any(folder.glob(weights)):
            return folder
    return None


def base_of(source: str, revision: str | None) -> tuple[str, str | None] | None:
    """Return the name and revision of an adapter's base model, or None if `source` is no adapter.

    `source` is a folder or a hub repository. No weights are downloaded.
    """
    folder = Path(source).expanduser()
    if not folder.is_dir():
        folder = cached(source, revision) or folder
    if folder.is_dir():
        file = folder / ADAPTER_CONFIG
        if not file.exists() or any(any(folder.glob(weights)) for weights in WEIGHTS):
            return None
    else:
        try:
            file = Path(hf_hub_download(source, ADAPTER_CONFIG, revision=revision))
        except (EntryNotFoundError, OSError, HFValidationError):
            return None  # The next attempt to get the model reports the cause.
    with suppress(ValueError, KeyError):
        adapter = json.loads(file.read_bytes())
        if name := adapter["base_model_name_or_path"]:
            return name, adapter.get("revision")
    raise InputError(f"The {ADAPTER_CONFIG} of {source} gives no base_model_name_or_path.")


def cached(name: str, revision: str | None) -> Path | None:
    """The model's folder in the hub's cache, if all its weights are there."""
    try:
        return _with_weights(name, revision, offline=True)
    except (LocalEntryNotFoundError, HFValidationError):
        return None


def _refusal(name: str, revision: str | None) -> str | None:
    def probe(file: str) -> None:
        get_hf_file_metadata(hf_hub_url(name, file, revision=revision), timeout=PROBE_SECONDS)

    try:
        try:
            probe(CONFIG)
        except EntryNotFoundError:
            probe(ADAPTER_CONFIG)
    except GatedRepoError:
        return (
            f"The model {name} is gated. Accept its terms at https://huggingface.co/{name}, "
            "then run `hf auth login`."
        )
    except Exception as error:  # the client passes on errors of every network layer
        return (
            f"The model {name} is not a folder, and the hub does not give it "
            f"({type(error).__name__}). Check the name, or download it elsewhere and set "
            "its source to the folder."
        )
    return None


def _is_here(name: str, revision: str | None) -> bool:
    return Path(name).expanduser().is_dir() or cached(name, revision) is not None


def _own_obstacle(name: str, revision: str | None) -> str | None:
    return None if _is_here(name, revision) else _refusal(name, revision)


def obstacle(name: str, revision: str | None) -> str | None:
    """Return why a model or an adapter's base is not available now, or None if it is available."""
    if refusal := _own_obstacle(name, revision):
        return refusal
    base = base_of(name, revision)
    return _own_obstacle(*base) if base else None


def _own_size(name: str, revision: str | None) -> int | str:
    if _is_here(name, revision):
        return 0
    try:
        files = model_info(name, revision=revision, files_metadata=True).siblings or []
    except Exception as error:
        return f"The hub does not give the size of {name} ({type(error).__name__})."
    sizes = (
        sum(f.size or 0 for f in files if "/" not in f.rfilename and fnmatch(f.rfilename, weights))
        for weights in WEIGHTS + ADAPTER_WEIGHTS
    )
    return next(filter(None, sizes), 0)


def size(name: str, revision: str | None) -> int | str:
    """The bytes of the weights that are not cached yet, or why that is not known.

    An adapter's size includes that of its base.
    """
    own = _own_size(name, revision)
    if isinstance(own, str) or not (base := base_of(name, revision)):
        return own
    below = _own_size(*base)
    return below if isinstance(below, str) else own + below


def fetch(name: str, revision: str | None) -> str:
    """Download what loading needs, with the weights in one format. Returns the commit."""
    if refusal := _refusal(name, revision):
        if folder := cached(name, revision):
            return folder.name
        raise InputError(refusal)
    # Download the small files first, so that cached weights imply a complete model.
    commit = _snapshot(name, revision, SMALL_FILES, offline=False).name
    # A whole model can have an adapter beside it.
    _snapshot(name, commit, ADAPTER_WEIGHTS, offline=False)
    if _with_weights(name, commit, offline=False) is None:
        raise InputError(f"The model {name} has no weights in safetensors or PyTorch format.")
    return commit
