"""Compare the size of a run's downloads with the free disk space."""

import shutil
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from huggingface_hub import constants

from rashisa.app.findings import GIGABYTE, Findings
from rashisa.app.graph import Graph, Node
from rashisa.files import download, hub

HOW_TO_MOVE = (
    "The models go into your home folder, where a quota can be far below the free space. To keep "
    "them elsewhere, first run `export HF_HUB_CACHE=FOLDER` with a folder that every node sees."
)


def hub_cache() -> Path:
    return Path(constants.HF_HUB_CACHE)


def _size(node: Node) -> int | str:
    """Return the number of bytes to download, or a message that says why it is unknown."""
    settings = node.job.settings
    if node.job.rule == "download":
        return download.size(settings["link"][0], settings["by_hand"])
    return hub.size(settings["source"], settings["revision"])


def to_fetch(graph: Graph, nodes: Iterable[Node]) -> Findings:
    places = {"download": graph.settings.cache_dir, "fetch_model": hub_cache()}
    fetches = [n for n in nodes if n.job.rule in places and not n.job.input_paths]
    fetches = list(filter(graph.is_stale, fetches))
    reachable = [node for node in fetches if node.outputs.isdisjoint(graph.missing)]
    with ThreadPoolExecutor(8) as pool:
        sizes = dict(zip(reachable, pool.map(_size, reachable), strict=True))
    lines, problems = [], [size for size in sizes.values() if isinstance(size, str)]
    by_device: Counter[int] = Counter()
    for rule, place in places.items():
        needed = sum(n for node, n in sizes.items() if node.job.rule == rule and isinstance(n, int))
        if not needed:
            continue
        folder = next(path for path in [place, *place.absolute().parents] if path.exists())
        free = shutil.disk_usage(folder).free
        lines.append(f"{place}: {needed / GIGABYTE:.1f} GB to fetch, {free / GIGABYTE:.1f} GB free")
        by_device[folder.stat().st_dev] += needed
        if by_device[folder.stat().st_dev] > free:
            problems.append(f"Not enough disk space for {place}.")
        if rule == "fetch_model" and place.resolve().is_relative_to(Path.home().resolve()):
            lines.append(HOW_TO_MOVE)
    if len(reachable) < len(fetches):
        lines.append(f"Not counted: {len(fetches) - len(reachable)} models that cannot be reached.")
    return Findings(lines, problems)
