"""`rashisa clean`: remove old work folders."""

import json
import shutil
from pathlib import Path

from filelock import Timeout

from rashisa.jobs.job import FINISHED
from rashisa.jobs.locks import locked


def clean(cache_dir: Path, unfinished: bool) -> int:
    """Remove the work folders that no result here rests on. Returns how many."""
    records = (
        json.loads(file.read_bytes()) for file in Path().glob("results/*/*/provenance/**/*.json")
    )
    in_use = {(record["rule"], record["key"]) for record in records}
    removed = 0
    for folder in cache_dir.glob("work/*/*/"):
        if (folder.parent.name, folder.name) in in_use:
            continue
        if unfinished or (folder / FINISHED).exists():
            try:
                with locked(folder / "lock", timeout=0):
                    shutil.rmtree(folder)
                    removed += 1
            except Timeout:
                print(f"Kept {folder}: a job is working in it.")
    return removed
