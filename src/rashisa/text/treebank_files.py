"""Which files of a folder hold trees."""

from pathlib import Path

from rashisa.jobs.digests import visible_files


def treebank_files(folder: Path) -> list[Path]:
    """Kainoki's files have no suffix, and neither have README and LICENSE."""
    files = visible_files(folder)
    with_suffix = [file for file in files if file.suffix.lower() == ".psd"]
    return with_suffix or [file for file in files if not file.suffix and not file.name.isupper()]
