"""Which files of a folder or a zip hold trees."""

from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import TypeVar

from rashisa.jobs.digests import visible_files

P = TypeVar("P", bound=PurePath)


def with_trees(files: Sequence[P]) -> list[P]:
    """Kainoki's files have no suffix, and neither have README and LICENSE."""
    with_suffix = [file for file in files if file.suffix.lower() == ".psd"]
    return with_suffix or [file for file in files if not file.suffix and not file.name.isupper()]


def treebank_files(folder: Path) -> list[Path]:
    """Loose files where there are any, since a zip beside them is likely the same trees."""
    files = visible_files(folder)
    return with_trees(files) or [file for file in files if file.suffix.lower() == ".zip"]
