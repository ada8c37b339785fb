"""What a compute node sees: `python -m rashisa.jobs.probe WITH_GPU LOCK ...` prints it as JSON."""

import json
import socket
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from filelock import Timeout

from rashisa.jobs import cuda
from rashisa.jobs.errors import InputError
from rashisa.jobs.locks import locked

MARK = "rashisa probe: "
Sharing = Literal["shared", "absent", "read-only", "no flock", "local locks"]


@dataclass
class Probe:
    node: str
    folders: list[Sharing]
    """The state of each folder in which the login node holds a lock."""
    driver: str | None = None
    """The newest version of CUDA that the driver supports."""
    gpus: list[tuple[str, int]] = field(default_factory=list)
    """Each GPU's name, and its memory in bytes."""
    fault: str | None = None
    """Why torch cannot compute on the GPUs, if it cannot."""


def _sharing(lock: Path) -> Sharing:
    if not lock.exists():
        return "absent"
    try:
        with locked(lock, timeout=0):
            return "local locks"
    except Timeout:
        return "shared"
    except InputError:
        return "no flock"
    except OSError:
        return "read-only"


def _add_gpus(probe: Probe) -> None:
    import torch

    probe.driver = cuda.driver_cuda()
    if names := cuda.usable_gpus():
        # Ask torch, since a job's share of a partitioned GPU is smaller than nvidia-smi says.
        probe.gpus = [(names[0], torch.cuda.get_device_properties(0).total_memory)]
        try:
            torch.ones(8, 8, device="cuda").mm(torch.ones(8, 8, device="cuda")).sum().item()
        except RuntimeError as error:
            probe.fault = f"torch {torch.__version__} fails on it: {str(error).splitlines()[0]}"
    else:
        listed = cuda.nvidia_smi("--query-gpu=name,memory.total", "--format=csv,noheader,nounits")
        rows = (line.rsplit(", ", 1) for line in listed.splitlines())
        probe.gpus = [(name, int(mib) * 2**20) for name, mib in rows if mib.isdigit()]
        probe.fault = cuda.why_no_gpu()


def main(with_gpu: str, *locks: str) -> None:
    probe = Probe(socket.gethostname(), [_sharing(Path(lock)) for lock in locks])
    if int(with_gpu):
        _add_gpus(probe)
    print(MARK + json.dumps(asdict(probe)))


if __name__ == "__main__":
    main(*sys.argv[1:])
