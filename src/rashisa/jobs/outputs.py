"""Put a job's outputs in their places, and lose nothing that a person changed there."""

import logging
import shutil
from contextlib import suppress
from pathlib import Path

from rashisa.jobs import digests
from rashisa.jobs.job import Job, is_sheet, output_digest, read_record

DELIVERED = ["tables", "figures", "tasks", "lists"]
"""The folders of a study that hold its results."""
OUTDATED = "outdated"
NOTICES = "rashisa.notices"
"""The logger whose lines also reach the terminal."""


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def beside(path: str | Path) -> Path:
    """Where a file is written before it takes its name."""
    return Path(path).with_name(f".partial-{Path(path).name}")


def _share(source: str, target: str) -> None:
    """Weights are large and nobody edits them, so on one file system they are stored once."""
    if source.endswith(".safetensors"):
        with suppress(OSError):
            return Path(target).hardlink_to(source)
    shutil.copyfile(source, target)


def copy_out(kept: Path, target: Path) -> None:
    """From a work folder."""
    remove(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    if kept.is_dir():
        shutil.copytree(kept, target, copy_function=_share)
    else:
        shutil.copyfile(kept, target)


def _notice(path: Path, kept: Path) -> None:
    logging.getLogger(NOTICES).warning("%s was changed in place. It is kept as %s.", path, kept)


def _keep_if_edited(path: Path, record_file: str) -> None:
    if path.parent.name not in DELIVERED or not path.is_file():
        return
    record = read_record(record_file)
    # Records of format 1 hold the checksums of sheets alone, so their tables are all kept.
    written = record.get("outputs", record.get("sheets", {})).values()
    if (digest := output_digest(path)) not in written and (record or is_sheet(path)):
        folder = path.parent if is_sheet(path) else path.parents[1] / OUTDATED
        folder.mkdir(exist_ok=True)
        is_edited = bool(written) or is_sheet(path)
        name = f"{path.stem}.{'edited' if is_edited else 'earlier'}-{digest[:8]}{path.suffix}"
        shutil.copyfile(path, folder / name)
        if is_edited:
            _notice(path, folder / name)


def _make_room(folder: Path, new: Path, record_file: str) -> None:
    """A saved model's folder is kept if someone has added files to it, such as a model card."""
    old_files, new_files = (
        {file.relative_to(each) for file in digests.visible_files(each)} for each in (folder, new)
    )
    written = read_record(record_file).get("outputs", {}).values()
    if old_files - new_files and (digest := output_digest(folder)) not in written:
        remove(kept := folder.with_name(f"{folder.name}.edited-{digest[:8]}"))
        _notice(folder, folder.replace(kept))
    remove(folder)


def publish(job: Job, partial: dict[str, Path]) -> None:
    """At the last moment, since someone may save a sheet while this job or an earlier one runs."""
    for companion, record in job.companions.items():  # Or an old .tex would describe a new table.
        _keep_if_edited(Path(companion), record)
        Path(companion).unlink(missing_ok=True)
    for name, path in job.outputs.items():
        _keep_if_edited(Path(path), job.record)
        if partial[name].is_dir():
            _make_room(Path(path), partial[name], job.record)
        partial[name].replace(path)
