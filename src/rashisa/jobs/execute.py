"""Run one job's script, so that its outputs appear whole and with a true record."""

import inspect
import json
import os
import resource
import runpy
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import validate_call

from rashisa.jobs import code, digests
from rashisa.jobs.errors import InputError
from rashisa.jobs.job import FINISHED, Job, Key
from rashisa.jobs.locks import locked
from rashisa.jobs.progress import logger

RECORD_FORMAT = 1
MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
LOCKS = Path(".snakemake/rashisa/locks")
# Import name to distribution, for the libraries whose version can move a number.
LIBRARIES = {"sklearn": "scikit-learn", "unidic_lite": "unidic-lite"} | {
    name: name
    for name in [
        *["rashisa", "torch", "transformers", "tokenizers", "peft", "bitsandbytes"],
        *["polars", "numpy", "scipy", "statsmodels", "mixedlm", "fugashi"],
    ]
}

Device = Callable[[], AbstractContextManager[str]]
"""Holds the job's device while it computes, and gives its name."""


def _remove(path: Path) -> None:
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


def _write_record(path: Path, record: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    beside(path).write_text(json.dumps(record, indent=2, sort_keys=True))
    beside(path).replace(path)


def _compute(
    job: Job, key: Key, scripts: Path, outputs: dict[str, Path], work: Path | None, device: Device
) -> dict[str, Any]:
    """Call the script's `main` with the rule's inputs, outputs and params. Returns the record."""
    for path in outputs.values():
        _remove(path)
        path.parent.mkdir(parents=True, exist_ok=True)
    with device() as device_name:
        logger.info("Running %s on %s", job.script, device_name)
        started = time.monotonic()
        main = runpy.run_path(str(scripts / job.script))["main"]
        extra = {"work": work} if "work" in inspect.signature(main).parameters else {}
        validate_call(main)(**job.inputs, **outputs, **job.settings, **extra)
    if job.key(scripts) != key:
        if work:
            _remove(work)
        raise InputError(f"An input changed while {job.rule} ran. Run the same command again.")
    return asdict(key) | {
        "format": RECORD_FORMAT,
        "rule": job.rule,
        "key": key.name,
        "version": os.environ.get(code.VERSION),
        "files": job.inputs,
        "device": device_name,
        "seconds": round(time.monotonic() - started, 1),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // MAXRSS_PER_MB,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {d: version(d) for name, d in LIBRARIES.items() if name in sys.modules},
    }


def _compute_or_reuse(
    job: Job, key: Key, scripts: Path, outputs: dict[str, Path], device: Device
) -> dict[str, Any]:
    """A costly job computes in its work folder, which outlives the outputs and a kill."""
    folder = job.work_folder(key)
    kept = {name: folder / "outputs" / (name + path.suffix) for name, path in outputs.items()}
    with locked(folder / "lock"):
        if (folder / FINISHED).exists():
            logger.info("Reusing the finished work in %s", folder)
        else:
            work = folder / "work"
            work.mkdir(exist_ok=True)
            _write_record(folder / FINISHED, _compute(job, key, scripts, kept, work, device))
            _remove(work)
        for name, path in outputs.items():
            _remove(path)
            if kept[name].is_dir():
                shutil.copytree(kept[name], path, copy_function=_share)
            else:
                shutil.copyfile(kept[name], path)
        record: dict[str, Any] = json.loads((folder / FINISHED).read_bytes())
    return record


def execute(job: Job, scripts: Path, device: Device) -> None:
    # A job can outlive a Snakemake that was killed, and still be writing when the next one starts.
    with locked(LOCKS / digests.of_value(job.record)):
        _execute(job, scripts, device)


def _execute(job: Job, scripts: Path, device: Device) -> None:
    # With no record the outputs are not current, whatever happens from here on.
    Path(job.record).unlink(missing_ok=True)
    key = job.key(scripts)
    partial = {name: beside(path) for name, path in job.outputs.items()}
    try:
        if job.costly:
            record = _compute_or_reuse(job, key, scripts, partial, device)
        else:
            record = _compute(job, key, scripts, partial, None, device)
        for name, path in job.outputs.items():
            _remove(Path(path))
            partial[name].replace(path)
    finally:
        for leftover in partial.values():
            _remove(leftover)
    if job.sheets:
        record["sheets"] = {sheet.name: digests.of_bytes(sheet) for sheet in job.sheets}
    _write_record(Path(job.record), record)
    logger.info("Wrote %s", ", ".join(job.outputs.values()))
