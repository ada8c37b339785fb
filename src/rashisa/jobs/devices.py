"""Reserve GPUs for a job when there is no scheduler to assign them."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from filelock import Timeout

from rashisa.jobs.cuda import nvidia_smi
from rashisa.jobs.locks import locked
from rashisa.jobs.progress import logger

VISIBLE = "CUDA_VISIBLE_DEVICES"
REQUIRED = "RASHISA_REQUIRE_GPU"
"""This variable is set in a job whose model must fit entirely on its GPUs."""


def visible_gpus() -> list[str]:
    """The GPUs that this process may use, found without importing torch."""
    if VISIBLE in os.environ:
        # CUDA stops at the first invalid entry; -1 is the usual way to hide them all.
        entries = [entry.strip() for entry in os.environ[VISIBLE].split(",")]
        return list(takewhile(lambda entry: entry and not entry.startswith("-"), entries))
    return nvidia_smi("--query-gpu=index", "--format=csv,noheader").split()


@contextmanager
def reserve_gpus(count: int) -> Iterator[list[str]]:
    """Wait for `count` free GPUs, or for all GPUs if there are fewer, and hide the others."""
    gpus = visible_gpus() if count else []
    count = min(count, len(gpus))
    # Two interactive allocations on one node can both call their GPU "0".
    owner = f"{os.getuid()}-{os.environ.get('SLURM_JOB_ID', 'local')}"
    locks = Path(tempfile.gettempdir()) / f"rashisa-gpus-{owner}"
    with ExitStack() as held:
        taken: list[str] = []
        if count:
            logger.info("Reserving %d of the GPUs %s", count, ", ".join(gpus))
            # Only one job reserves at a time. Otherwise two jobs could deadlock, each holding half
            # of the GPUs that it needs.
            with locked(locks / "turn.lock"):
                while len(taken) < count:
                    for gpu in gpus:
                        if gpu not in taken and len(taken) < count:
                            with suppress(Timeout):
                                held.enter_context(locked(locks / f"{gpu}.lock", timeout=0))
                                taken.append(gpu)
                    time.sleep(0.2 * (len(taken) < count))
        os.environ["CUDA_DEVICE_ORDER"] = os.environ.get("CUDA_DEVICE_ORDER", "PCI_BUS_ID")
        os.environ[VISIBLE] = ",".join(taken)
        yield taken
