"""`rashisa clean`: remove the work folders that no result of any project uses."""

import shutil
from collections import Counter
from pathlib import Path

from filelock import Timeout

from rashisa.jobs.execute import USERS
from rashisa.jobs.job import FINISHED, read_record
from rashisa.jobs.locks import locked

REMOVED, BUSY, OTHERS = "removed", "a job is working in them", "another folder may use them"
UNKNOWN = "rashisa 0.1.0 did not note who uses them. Remove them by hand once nobody does"


def _clean_folder(folder: Path, unfinished: bool) -> str | None:
    """Clean one work folder, and return what happened to it.

    A project removes only its own notes that it uses the folder. The last project to do so removes
    the folder.
    """
    whole = folder.glob(f"{USERS}/[!.]*")  # A hidden note is one that was not fully written.
    notes = {note: (folder / note.read_text()).resolve() for note in whole}
    if not notes:
        return UNKNOWN
    if not (unfinished or (folder / FINISHED).exists()):
        return None
    ours = [
        note for note, record in notes.items() if record.is_relative_to(Path("results").resolve())
    ]
    unneeded = [note for note in ours if read_record(notes[note]).get("key") != folder.name]
    if len(unneeded) == len(notes):
        shutil.rmtree(folder)
        return REMOVED
    for note in unneeded:
        note.unlink()
    return OTHERS if len(unneeded) == len(ours) else None


def clean(cache_dir: Path, unfinished: bool) -> list[str]:
    """Clean every work folder, and return the lines to print."""
    outcomes: Counter[str | None] = Counter()
    for folder in cache_dir.glob("work/*/*/"):
        try:
            with locked(folder / "lock", timeout=0):
                outcomes[_clean_folder(folder.resolve(), unfinished)] += 1
        except Timeout:
            outcomes[BUSY] += 1
        except PermissionError:
            outcomes[OTHERS] += 1
    kept = [
        f"Kept {outcomes[why]}, since {why}." for why in [BUSY, OTHERS, UNKNOWN] if outcomes[why]
    ]
    return [f"Removed {outcomes[REMOVED]} work folders.", *kept]
