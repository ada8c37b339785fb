"""Plan a run as Snakemake would, and look at its jobs without running any."""

import os
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

from snakemake.cli import args_to_api, parse_args

from rashisa.app.driver import CHECKING, Driver
from rashisa.app.graph import Graph, Node
from rashisa.app.settings import Model
from rashisa.files.batches import count_rows
from rashisa.jobs.errors import InputError


def plan(arguments: list[str]) -> Driver | None:
    """`arguments` are Snakemake's. None if planning fails, and then Snakemake has said why."""
    os.environ[CHECKING] = "1"
    parser, options = parse_args([*arguments, "--dry-run", "--quiet", "all"])
    with redirect_stdout(StringIO()):
        return Driver.latest if args_to_api(options, parser) else None


def input_rows(graph: Graph, node: Node) -> int | None:
    """Of the job's first input. None until that input is built."""
    path = node.job.input_paths[0]
    if (maker := graph.producer(path)) and (maker.waits_for or graph.is_stale(maker)):
        return None
    if path.endswith(".parquet"):
        return count_rows(Path(path))
    return Path(path).read_bytes().count(b"\n")


def models_among(nodes: list[Node]) -> list[str]:
    """The entries of `models` that these jobs fetch."""
    return [node.wildcards["model"] for node in nodes if node.job.rule == "fetch_model"]


def loaded_bytes(model: Model) -> int | None:
    """The size of its weights on a GPU. None if its config.json cannot be had."""
    from rashisa.lm.footprint import weight_bytes  # slow to import

    try:
        return weight_bytes(
            str(model.source), model.revision, model.dtype, model.trust_remote_code, model.masked
        )
    except InputError:
        return None
