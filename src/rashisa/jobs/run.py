"""The command of every rule: `python -m rashisa.jobs.run LOG GPUS THREADS`."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

from rashisa.jobs import cuda, devices, failures, frozen, outputs
from rashisa.jobs.errors import InputError
from rashisa.jobs.execute import execute
from rashisa.jobs.job import Job
from rashisa.jobs.progress import logger

SCHEDULED = "RASHISA_SCHEDULED"
"""Set in jobs whose GPUs Slurm has already chosen."""
GPUS_REQUIRED, LATENCY = "RASHISA_GPUS_REQUIRED", "RASHISA_LATENCY_SECONDS"
"""These variables pass `cluster.require_gpu` and Snakemake's `--latency-wait` to a job."""
SECONDS_BETWEEN_LOOKS = 2
THREAD_POOLS = ["OMP", "MKL", "OPENBLAS", "RAYON"]
BITSANDBYTES_KERNEL = "kernels-community/quantization-bitsandbytes"
QUIET = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "DO_NOT_TRACK": "1",
    "VLLM_NO_USAGE_STATS": "1",
    "TQDM_MININTERVAL": "10",
}


@contextmanager
def _device(gpus: int, required: bool) -> Iterator[str]:
    if required and not gpus:
        raise InputError(
            "This job asked for no GPU, and cluster.require_gpu is true. If that is because its "
            "work was finished, the work has since been removed: run the same command again."
        )
    with nullcontext() if SCHEDULED in os.environ else devices.reserve_gpus(gpus):
        names = cuda.usable_gpus() if gpus else []
        if required:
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
    """Limit the thread pools. Call this before any numerical library is imported.

    There are never more threads than cores, since extra threads would only busy-wait.
    """
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    for name in [*(f"{pool}_NUM_THREADS" for pool in THREAD_POOLS), "POLARS_MAX_THREADS"]:
        os.environ[name] = str(min(threads, cores))
    # By default, OpenMP's idle threads busy-wait for a long time. That made two jobs that shared
    # two cores 30 times slower.
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")


def _await_inputs(job: Job) -> None:
    """A shared file system can be slow to show what another node has written."""
    deadline = time.monotonic() + float(os.environ[LATENCY])
    while not all(Path(path).exists() for path in job.input_paths) and time.monotonic() < deadline:
        time.sleep(SECONDS_BETWEEN_LOOKS)


def _stop_with_the_run() -> None:
    """End this job when its run ends.

    Otherwise the job of a killed Snakemake would keep its GPU, and the next run would wait for it.
    """
    while not frozen.has_ended():
        time.sleep(SECONDS_BETWEEN_LOOKS)
    os.kill(os.getpid(), signal.SIGTERM)


def main(log: str, gpus: str, threads: str) -> int:
    job = frozen.job(log)
    _limit_threads(int(threads))
    # oneDNN caches a kernel for each batch shape. Few shapes repeat, and the other kernels only
    # keep memory from being freed.
    for name in ["ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"]:
        os.environ.setdefault(name, "128")
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")  # fewer page faults for large tensors
    # On some CPUs, importing bitsandbytes downloads and runs a kernel from the hub. No job uses
    # that kernel, and an offline node would wait for the download. Naming a local path with no
    # kernel in it ends the search at once.
    os.environ.setdefault("LOCAL_KERNELS", f"{BITSANDBYTES_KERNEL}={os.devnull}")
    # Slurm ends a job with SIGTERM. Turning it into an exception lets the job stop any processes
    # that it started.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    threading.Thread(target=_stop_with_the_run, daemon=True).start()
    Path(log).parent.mkdir(parents=True, exist_ok=True)
    if job.costly:  # These log their own progress, which a bar for each checkpoint would hide.
        os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    with os.fdopen(os.dup(2), "w") as terminal, Path(log).open("w") as file:
        # Redirect the file descriptors, to capture native code and child processes too.
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
        logging.basicConfig(format="%(asctime)s %(message)s")
        logger.setLevel(logging.INFO)
        logging.getLogger(outputs.NOTICES).addHandler(logging.StreamHandler(terminal))
        try:
            device = partial(_device, int(gpus), job.costly and GPUS_REQUIRED in os.environ)
            with failures.noting(log):
                _await_inputs(job)
                execute(job, frozen.folder() / frozen.SCRIPTS, device)
        except Exception as error:
            logger.error("%s", error, exc_info=not isinstance(error, InputError))
            print(f"{job.rule} failed: {error}", file=terminal)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
