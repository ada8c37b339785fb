"""Train on several GPUs, with one process each, as torchrun does."""

import logging
import os
from collections.abc import Callable
from typing import Any

import torch
from torch.distributed.launcher.api import LaunchConfig, elastic_launch

from rashisa.jobs.progress import logger


def process_count(batch_size: int) -> int:
    """Return the most GPUs that divide the batch evenly, so that the batch size never changes."""
    gpus = max(1, torch.cuda.device_count())
    return max(count for count in range(1, gpus + 1) if batch_size % count == 0)


def _worker(level: int, function: Callable[..., None], *arguments: Any) -> None:
    if os.environ["RANK"] == "0":
        logging.basicConfig(format="%(asctime)s %(message)s")
        logger.setLevel(level)
    function(*arguments)
    torch.distributed.destroy_process_group()


def run_in_processes(count: int, function: Callable[..., None], *arguments: Any) -> None:
    """Call a module-level function in each of `count` processes, or in this one if `count` is 1."""
    if count == 1:
        function(*arguments)
        return
    config = LaunchConfig(
        min_nodes=1,
        max_nodes=1,
        nproc_per_node=count,
        rdzv_backend="c10d",
        rdzv_endpoint="127.0.0.1:0",
        local_addr="127.0.0.1",
        max_restarts=0,
    )
    elastic_launch(config, _worker)(logger.getEffectiveLevel(), function, *arguments)
