"""Run one job's script, so that its outputs appear only when complete, with a matching record."""

import inspect
import json
import os
import resource
import runpy
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import validate_call

from rashisa.jobs import code, digests, frozen
from rashisa.jobs.collector import importing
from rashisa.jobs.errors import InputError
from rashisa.jobs.job import FINISHED, RECORD_FORMAT, Job, Key, output_digest, read_record
from rashisa.jobs.locks import locked
from rashisa.jobs.outputs import beside, copy_out, publish, remove
from rashisa.jobs.permissions import follow_umask
from rashisa.jobs.progress import logger

USERS = "users"
"""A work folder's subfolder, with a note for each job record that uses the work folder.

`rashisa clean` reads the notes to decide which work folders to keep.
"""
MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
LOCKS = Path(".snakemake/rashisa/locks")
# The libraries whose version can change a result, from import name to distribution name.
LIBRARIES = {"sklearn": "scikit-learn", "unidic_lite": "unidic-lite"} | {
    name: name
    for name in [
        *["rashisa", "torch", "transformers", "tokenizers", "peft", "bitsandbytes"],
        *["polars", "numpy", "scipy", "statsmodels", "fugashi", "wordfreq"],
    ]
}

Device = Callable[[], AbstractContextManager[str]]
"""A context manager that reserves the job's device while it computes, and yields its name."""


def _write_record(path: Path, record: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    beside(path).write_text(json.dumps(record, indent=2, sort_keys=True))
    beside(path).replace(path)


def _changed_model(job: Job) -> str | None:
    """Return the folder of a local model that has changed since it was pinned, if there is one."""
    for record in map(read_record, job.pinned_folders):
        folders = zip(record["files"]["folder"], record["inputs"]["folder"], strict=True)
        for folder, (_, digest) in folders:
            if digests.of_path(Path(folder)) != digest:
                return str(folder)
    return None


def call_script(job: Job, scripts: Path, files: dict[str, Any], work: Path | None = None) -> None:
    """Call the script's `main` with the rule's params, and these inputs and outputs."""
    with importing():
        main = runpy.run_path(str(scripts / job.script))["main"]
    offered, asked = {"work": work, "labels": job.labels}, inspect.signature(main).parameters
    given = files | job.settings
    validate_call(main)(**{name: v for name, v in offered.items() if name in asked} | given)


def _compute(
    job: Job, key: Key, scripts: Path, outputs: dict[str, Path], work: Path | None, device: Device
) -> dict[str, Any]:
    """Run the script, and return the job's record."""
    for path in outputs.values():
        remove(path)
        path.parent.mkdir(parents=True, exist_ok=True)
    if folder := _changed_model(job):
        raise InputError(f"{folder} changed after this run began. Run the same command again.")
    with device() as device_name:
        logger.info("Running %s on %s", job.script, device_name)
        started = time.monotonic()
        call_script(job, scripts, job.inputs | outputs, work)
    if job.key(scripts) != key or _changed_model(job):
        for path in filter(None, [work, *outputs.values()]):
            remove(path)
        raise InputError(f"An input changed while {job.rule} ran. Run the same command again.")
    for path in outputs.values():
        follow_umask(path)
    return asdict(key) | {
        "format": RECORD_FORMAT,
        "rule": job.rule,
        "key": key.name,
        "version": os.environ.get(code.VERSION),
        "files": job.inputs,
        "outputs": {name: output_digest(path) for name, path in outputs.items()},
        "device": device_name,
        "seconds": round(time.monotonic() - started, 1),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // MAXRSS_PER_MB,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {d: version(d) for name, d in LIBRARIES.items() if name in sys.modules},
    }


def _note_the_user(folder: Path, record: str) -> None:
    """Note in a work folder that this record uses it.

    The note holds a relative path, which stays valid if the project moves with its cache.
    """
    path = os.path.relpath(Path(record).resolve(), folder.resolve())
    (folder / USERS).mkdir(exist_ok=True)
    if not (note := folder / USERS / digests.of_value(path)[:16]).exists():
        beside(note).write_text(path)
        beside(note).replace(note)


def _compute_or_reuse(
    job: Job, key: Key, scripts: Path, outputs: dict[str, Path], device: Device
) -> dict[str, Any]:
    """Run a costly job in its work folder, which survives a kill and the deletion of outputs."""
    folder, kept = job.work_folder(key), job.kept_outputs(key)
    with locked(folder / "lock"):
        _note_the_user(folder, job.record)
        if record := job.finished_work(key):
            logger.info("Reusing the finished work in %s", folder)
        else:
            (folder / FINISHED).unlink(missing_ok=True)
            (work := folder / "work").mkdir(exist_ok=True)
            record = _compute(job, key, scripts, kept, work, device)
            _write_record(folder / FINISHED, record)
            remove(work)
        for name, path in outputs.items():
            copy_out(kept[name], path)
    return record


def execute(job: Job, scripts: Path, device: Device) -> None:
    """Run a job. Until it succeeds, the old outputs and their out-of-date record stay in place."""
    # A job can outlive a killed Snakemake, and may still be ending when the next run starts it.
    with locked(LOCKS / digests.of_value(job.record)):
        if job.costly and job.is_still_current(scripts):  # Its work folder may be gone.
            logger.info("Reusing the finished work in %s", ", ".join(job.outputs.values()))
            return
        key, partial = job.key(scripts), {name: beside(path) for name, path in job.outputs.items()}
        try:
            if job.costly:
                record = _compute_or_reuse(job, key, scripts, partial, device)
            else:
                record = _compute(job, key, scripts, partial, None, device)
            if frozen.has_ended():
                raise InputError("The run that started this job has ended, and another has begun.")
            publish(job, partial)
        finally:
            for leftover in partial.values():
                remove(leftover)
        _write_record(Path(job.record), record | {"wrote": list(job.outputs.values())})
    logger.info("Wrote %s", ", ".join(job.outputs.values()))
