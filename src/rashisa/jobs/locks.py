"""File locks that are released when the process that holds them ends."""

import errno
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock

from rashisa.jobs.errors import InputError

# Lustre without its flock option, NFS without its lock service, and some FUSE file systems.
UNSUPPORTED = {errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP}


@contextmanager
def locked(path: Path, timeout: float = -1) -> Iterator[None]:
    """Hold a lock with `flock`. We never fall back to a marker file, as it would survive a kill."""
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(path, timeout=timeout, fallback_to_soft=False))
        except OSError as error:
            if error.errno not in UNSUPPORTED:
                raise
            raise InputError(
                f"The file system of {path.parent.absolute()} does not support flock "
                f"({error.strerror}), which keeps two jobs out of one folder. Use another file "
                "system, or ask the site to mount this one with flock."
            ) from None
        yield


def require_locks(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=folder, prefix=".") as trial, locked(Path(trial.name)):
        pass
