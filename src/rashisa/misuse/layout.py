"""Which files of a folder hold pairs of sentences."""

from pathlib import Path

from rashisa.files.suffixes import TABLES
from rashisa.jobs.digests import visible_files

ARCHIVES = (".tar", ".tar.gz", ".tgz")


def pair_files(folder: Path) -> list[Path]:
    """An archive where there is one, since loose files beside it are likely its contents."""
    files = visible_files(folder)
    archives = [file for file in files if file.name.lower().endswith(ARCHIVES)]
    return archives or [file for file in files if file.name.lower().endswith((".jsonl", *TABLES))]
