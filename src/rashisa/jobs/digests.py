"""Checksums of values, files and folders."""

import hashlib
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from rashisa.jobs.errors import InputError

REMEMBERED = Path(".snakemake/rashisa/digests")
REMEMBER_FROM_BYTES = 4 * 2**20
# Time stamps are coarse, so a file that was just written can change again and keep its time stamp.
SETTLED_SECONDS = 3


def of_value(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def remembered_digest(path: Path, digest_of: Callable[[Path], str], from_bytes: int) -> str:
    """Return a file's digest.

    A large file is read again only if it was written, moved or touched.
    """
    stat = path.stat()
    # Unlike mtime, ctime cannot be set back by rsync or unzip.
    state = [str(path.resolve()), stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]
    note = REMEMBERED / of_value([digest_of.__name__, *state])
    if note.exists() and len(remembered := note.read_text()) == 64:  # a full disk can truncate it
        return remembered
    digest = digest_of(path)
    if stat.st_size >= from_bytes and time.time() - stat.st_ctime > SETTLED_SECONDS:
        REMEMBERED.mkdir(parents=True, exist_ok=True)
        note.write_text(digest)
    return digest


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def of_bytes(path: Path) -> str:
    """A file's SHA-256."""
    return remembered_digest(path, _sha256, REMEMBER_FROM_BYTES)


def yaml_content(path: Path, sort_keys: bool = True) -> Any:
    """Load a YAML file. Keys are sorted by default, so that their order cannot affect a result."""
    try:
        with path.open("rb") as file:
            # JSON makes every key a text first, since numbers and texts cannot be sorted together.
            content = json.loads(json.dumps(yaml.safe_load(file), default=str))
        return json.loads(json.dumps(content, sort_keys=sort_keys))
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None


def visible_files(folder: Path) -> list[Path]:
    """Return every file inside a folder, sorted, except hidden ones such as those of git."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts)
    )


def of_path(path: Path) -> str:
    if path.is_dir():
        return of_value({str(p.relative_to(path)): of_bytes(p) for p in visible_files(path)})
    return of_value(yaml_content(path)) if path.suffix == ".yaml" else of_bytes(path)
