"""`rashisa clean`: remove the work folders that no result rests on, here or in another folder."""

import shutil
from collections import Counter
from pathlib import Path

from filelock import Timeout

from rashisa.jobs.execute import USERS
from rashisa.jobs.job import FINISHED, read_record
from rashisa.jobs.locks import locked

REMOVED, BUSY, OTHERS = "removed", "a job is working in them", "another folder may use them"
UNKNOWN = "rashisa 0.1.0 did not note who uses them. Remove them by hand once nobody does"


def _fate(folder: Path, unfinished: bool) -> str | None:
    """Each project gives up its own claims on a folder, and the last one to do so removes it."""
    whole = folder.glob(f"{USERS}/[!.]*")  # A hidden note was cut off, as by a full disk.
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
    """Gives the lines to show."""
    fates: Counter[str | None] = Counter()
    for folder in cache_dir.glob("work/*/*/"):
        try:
            with locked(folder / "lock", timeout=0):
                fates[_fate(folder.resolve(), unfinished)] += 1
        except Timeout:
            fates[BUSY] += 1
        except PermissionError:
            fates[OTHERS] += 1
    kept = [f"Kept {fates[why]}, since {why}." for why in [BUSY, OTHERS, UNKNOWN] if fates[why]]
    return [f"Removed {fates[REMOVED]} work folders.", *kept]
