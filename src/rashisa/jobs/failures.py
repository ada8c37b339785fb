"""Write the cause of a job's failure to a note, which the submitting process reads."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rashisa.jobs import digests, frozen

KILLED = "it was killed, most likely for using too much memory"
OUT_OF_MEMORY = "it ran out of memory"
STOPPED = "it was stopped, by scancel or a time limit"
SIZE = 2048


def _note(log: str) -> Path:
    return frozen.folder() / f"{digests.of_value(log)}.failure"


def _padded(cause: str) -> bytes:
    return cause.encode(errors="replace")[:SIZE].ljust(SIZE)


@contextmanager
def noting(log: str) -> Iterator[None]:
    """Note any failure.

    The note is created before the job runs, because it could not be created after a kill or on a
    full disk.
    """
    with _note(log).open("wb", buffering=0) as note:
        note.write(_padded(KILLED))
        try:
            yield
        except BaseException as error:
            text = (str(error) or repr(error)) if isinstance(error, Exception) else STOPPED
            if isinstance(error, MemoryError) or "can't allocate memory" in text:
                text = OUT_OF_MEMORY
            note.seek(0)
            note.write(_padded(text))
            raise
    forget(log)


def cause(log: str) -> str | None:
    """Return why a job failed, or None if it succeeded or never started."""
    return _note(log).read_text("utf-8", "ignore").strip() if _note(log).exists() else None


def forget(log: str) -> None:
    _note(log).unlink(missing_ok=True)
