"""Place a model on its devices. If part of it does not fit on the GPUs, warn or refuse."""

import os
import warnings
from typing import Any

import torch

from rashisa.jobs.devices import REQUIRED
from rashisa.lm.checkpoint import Checkpoint
from rashisa.lm.footprint import gpus_needed, loaded_bytes
from rashisa.lm.precision import Dtype, usual_dtype

GIB = 2**30
OFF_THE_GPUS = {"cpu", "disk"}


def _own_gpus() -> list[int]:
    """Return this process's GPUs. Under torchrun, each process has a whole model on one GPU."""
    rank = os.environ.get("LOCAL_RANK")
    return [int(rank)] if rank else list(range(torch.cuda.device_count()))


def _require_room(checkpoint: Checkpoint, dtype: Dtype, has_spilled: bool) -> None:
    gpus = _own_gpus()
    each = min(torch.cuda.get_device_properties(gpu).total_memory for gpu in gpus)
    size = loaded_bytes(checkpoint, dtype, usual_dtype(on_gpu=True), masked=False)
    needed = max(gpus_needed(size, each), len(gpus) + 1 if has_spilled else 1)
    if needed <= len(gpus):
        return
    advice = (
        "Tuning puts a whole copy on each GPU, so use larger GPUs or a smaller dtype."
        if "LOCAL_RANK" in os.environ
        else f"Give the job {needed} GPUs (the model's `gpus`), or use larger ones."
    )
    raise checkpoint.refusal(
        f"its weights take {size / GIB:.1f} GiB, so it needs {needed} GPUs of {each / GIB:.0f} GiB "
        f"and has {len(gpus)}. With cluster.require_gpu, no part runs on the CPU. {advice}"
    )


def device_map(checkpoint: Checkpoint, dtype: Dtype) -> str:
    """Return the device map. If GPUs are required and too few, raise before reading any weights."""
    if not torch.cuda.is_available():
        return "cpu"
    if os.environ.get(REQUIRED):
        _require_room(checkpoint, dtype, has_spilled=False)
    return f"cuda:{_own_gpus()[0]}" if "LOCAL_RANK" in os.environ else "auto"


def check_placement(checkpoint: Checkpoint, dtype: Dtype, network: Any) -> None:
    """Check that no weights were offloaded, as can happen when another program holds GPU memory."""
    places = getattr(network, "hf_device_map", None) or {"": network.device.type}
    if not torch.cuda.is_available() or OFF_THE_GPUS.isdisjoint(map(str, places.values())):
        return
    if os.environ.get(REQUIRED):
        _require_room(checkpoint, dtype, has_spilled=True)
    warnings.warn(f"{checkpoint.source} does not fit the GPUs, and will be slow.", stacklevel=3)
