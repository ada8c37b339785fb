"""Move a job's outputs into place, without losing anything that a person has changed there."""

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
    """Return the temporary path to which a file is written before it is renamed."""
    return Path(path).with_name(f".partial-{Path(path).name}")


def _link_or_copy(source: str, target: str) -> None:
    """Hard-link weights if possible, since they are large and nobody edits them.

    Copy other files.
    """
    if source.endswith(".safetensors"):
        with suppress(OSError):
            return Path(target).hardlink_to(source)
    shutil.copyfile(source, target)


def copy_out(kept: Path, target: Path) -> None:
    """Copy an output out of a work folder."""
    remove(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    if kept.is_dir():
        shutil.copytree(kept, target, copy_function=_link_or_copy)
    else:
        shutil.copyfile(kept, target)


def _notice(path: Path, kept: Path) -> None:
    logging.getLogger(NOTICES).warning("%s was changed in place. It is kept as %s.", path, kept)


def _keep_if_edited(path: Path, record_file: str) -> None:
    if path.parent.name not in DELIVERED or not path.is_file():
        return
    record = read_record(record_file)
    # A record of format 1 has checksums only for sheets, so its tables are always kept.
    written = record.get("outputs", record.get("sheets", {})).values()
    if (digest := output_digest(path)) not in written and (record or is_sheet(path)):
        folder = path.parent if is_sheet(path) else path.parents[1] / OUTDATED
        folder.mkdir(exist_ok=True)
        is_edited = bool(written) or is_sheet(path)
        name = f"{path.stem}.{'edited' if is_edited else 'earlier'}-{digest[:8]}{path.suffix}"
        shutil.copyfile(path, folder / name)
        if is_edited:
            _notice(path, folder / name)


def _clear_model_folder(folder: Path, new: Path, record_file: str) -> None:
    """Remove a saved model's old folder.

    If someone added files such as a model card, rename it instead.
    """
    old_files, new_files = (
        {file.relative_to(each) for file in digests.visible_files(each)} for each in (folder, new)
    )
    written = read_record(record_file).get("outputs", {}).values()
    if old_files - new_files and (digest := output_digest(folder)) not in written:
        remove(kept := folder.with_name(f"{folder.name}.edited-{digest[:8]}"))
        _notice(folder, folder.replace(kept))
    remove(folder)


def publish(job: Job, partial: dict[str, Path]) -> None:
    """Replace the old outputs with the new ones.

    Edits are looked for only now, because someone may save a sheet while the workflow runs.
    """
    # Otherwise an old .tex file would remain beside a new table.
    for companion, record in job.companions.items():
        _keep_if_edited(Path(companion), record)
        Path(companion).unlink(missing_ok=True)
    for name, path in job.outputs.items():
        _keep_if_edited(Path(path), job.record)
        if partial[name].is_dir():
            _clear_model_folder(Path(path), partial[name], job.record)
        partial[name].replace(path)
