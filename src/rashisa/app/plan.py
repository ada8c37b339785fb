"""Plan a run as Snakemake would, and look at its jobs without running any."""

import os
from pathlib import Path

from rashisa.app.driver import CHECKING
from rashisa.app.graph import Graph, Node
from rashisa.app.insides import dry_run
from rashisa.app.parts import Parts
from rashisa.app.settings import Model
from rashisa.files.batches import count_rows
from rashisa.jobs.errors import InputError


def plan(arguments: list[str]) -> Parts | None:
    """Plan a run with Snakemake's `arguments`.

    On failure, Snakemake prints why and this is None.
    """
    os.environ[CHECKING] = "1"
    return Parts.latest if dry_run(arguments) else None


def input_rows(graph: Graph, node: Node) -> int | None:
    """Count the rows of the job's first input. Return None if that input is not up to date."""
    path = node.job.input_paths[0]
    if (maker := graph.producer(path)) and (maker.waits_for or graph.is_stale(maker)):
        return None
    if path.endswith(".parquet"):
        return count_rows(Path(path))
    return Path(path).read_bytes().count(b"\n")


def models_among(nodes: list[Node]) -> list[str]:
    """Return the names of the entries of `models` that these jobs download."""
    return [node.wildcards["model"] for node in nodes if node.job.rule == "fetch_model"]


def loaded_bytes(model: Model) -> int | None:
    """Return the size of the model's weights on a GPU, or None without its config.json."""
    from rashisa.lm.footprint import weight_bytes  # slow to import

    try:
        return weight_bytes(
            str(model.source), model.revision, model.dtype, model.trust_remote_code, model.masked
        )
    except InputError:
        return None
