"""The command of every rule: `python -m rashisa.jobs.run LOG GPUS THREADS`."""

import json
import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

from rashisa.jobs import cuda, devices, failures, frozen
from rashisa.jobs.errors import InputError
from rashisa.jobs.execute import execute
from rashisa.jobs.progress import logger

SCHEDULED = "RASHISA_SCHEDULED"
"""Set in jobs whose GPUs Slurm has already chosen."""
THREAD_POOLS = ["OMP", "MKL", "OPENBLAS", "RAYON"]
QUIET = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "DO_NOT_TRACK": "1",
    "VLLM_NO_USAGE_STATS": "1",
    "TQDM_MININTERVAL": "10",
}


@contextmanager
def _device(gpus: int, required: bool) -> Iterator[str]:
    with nullcontext() if SCHEDULED in os.environ else devices.reserve_gpus(gpus):
        names = cuda.usable_gpus() if gpus else []
        if gpus and required:
            os.environ[devices.REQUIRED] = "1"
            if not names:
                raise InputError(
                    "torch finds no usable GPU here, and cluster.require_gpu is true. "
                    + cuda.why_no_gpu()
                )
        elif gpus and not names:
            logger.info("No GPU is used: %s", cuda.why_no_gpu())
        yield ", ".join(names) or "CPU"


def _limit_threads(threads: int) -> None:
    """Before any numerical library is imported. More threads than cores only spin."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    for name in [*(f"{pool}_NUM_THREADS" for pool in THREAD_POOLS), "POLARS_MAX_THREADS"]:
        os.environ[name] = str(min(threads, cores))
    # OpenMP's idle threads spin for long by default. Two jobs that shared two cores that way
    # each took 30 times as long.
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")


def main(log: str, gpus: str, threads: str) -> int:
    job = frozen.job(log)
    cluster = json.loads((frozen.folder() / frozen.CONFIG).read_bytes())["cluster"]
    _limit_threads(int(threads))
    # oneDNN keeps a kernel for each shape of batch. Few repeat, and the rest pin the heap.
    for name in ["ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"]:
        os.environ.setdefault(name, "128")
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")  # fewer page faults for large tensors
    # Slurm ends a job with SIGTERM. As an exception, it lets the job stop what it started.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if job.costly:  # these report their own progress, and a bar for each checkpoint would bury it
        os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    with os.fdopen(os.dup(2), "w") as terminal, Path(log).open("w") as file:
        # By descriptor, to catch what native code and child processes print too.
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
        logging.basicConfig(format="%(asctime)s %(message)s")
        logger.setLevel(logging.INFO)
        try:
            device = partial(_device, int(gpus), cluster["require_gpu"])
            with failures.noting(log):
                execute(job, frozen.folder() / frozen.SCRIPTS, device)
        except Exception as error:
            logger.error("%s", error, exc_info=not isinstance(error, InputError))
            print(f"{job.rule} failed: {error}", file=terminal)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
