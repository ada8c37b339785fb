"""Give what a job wrote the permissions that the user's umask asks for."""

import os
import stat
from pathlib import Path


def follow_umask(path: Path) -> None:
    """Apply the umask. safetensors writes owner-only files, which a lab could not share."""
    os.umask(mask := os.umask(0))
    for each in [path, *path.rglob("*")]:
        passes_on_its_group = each.stat().st_mode & stat.S_ISGID
        each.chmod((0o777 if each.is_dir() else 0o666) & ~mask | passes_on_its_group)
