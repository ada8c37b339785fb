"""One job, its cache key, and the record that says with which key its outputs were made."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rashisa.jobs import code, digests

RECORD_FORMAT = 2
NOT_BUILT, CHANGED_CODE = "not built", "changed code"
OLDER_RECORD = "made by rashisa 0.1.0, so it is computed once more"
UNKEYED = "unkeyed"
"""The one param that is not in the key. It is for values that cannot change a result."""
MODULE = "module"
"""The param that names a script's dynamically imported modules, so that the key covers them."""
FINISHED = "finished.json"
"""The name of the record in a work folder."""
REMEMBER_ROWS_FROM_BYTES = 2**16
LARGEST_READ_AS_ROWS = 100 * 2**20
"""Planning reads a Parquet file below this size into memory. Only downloads are larger."""

Labels = dict[Path, dict[str, str]]
"""For each input that another job made, that job's wildcards. A script receives it as `labels`."""


def read_record(path: str | Path) -> dict[str, Any]:
    """Return a job's record, or an empty dict if there is none."""
    record: dict[str, Any] = json.loads(Path(path).read_bytes()) if Path(path).exists() else {}
    return record


def record_files(study_folder: Path) -> list[Path]:
    """Return a study's job records.

    This skips hidden files, which were not fully written, and folders that are named after a
    downloaded JSON file.
    """
    return [file for file in study_folder.glob("provenance/**/[!.]*.json") if file.is_file()]


def _of_rows(path: Path) -> str:
    import polars as pl  # This is imported late, because a job must first limit its threads.

    try:
        table = pl.read_parquet(path, glob=False)
    except (pl.exceptions.PolarsError, OSError):
        return digests.of_bytes(path)  # The file is damaged, so this will match no record.
    digest = hashlib.sha256(json.dumps(table.columns).encode())
    for rows in table.iter_slices():
        digest.update(rows.write_ndjson().encode())
    return digest.hexdigest()


def output_digest(path: Path) -> str:
    """Return an output's digest.

    A Parquet file is hashed by its rows, because its bytes include the version of polars.
    """
    if path.suffix == ".parquet" and path.stat().st_size < LARGEST_READ_AS_ROWS:
        return digests.remembered_digest(path, _of_rows, REMEMBER_ROWS_FROM_BYTES)
    return digests.of_path(path)


def altered(outputs: dict[str, Path], record: dict[str, Any]) -> list[str]:
    """Return the names of the outputs that are missing, or that differ from their record."""
    return [
        name
        for name, path in outputs.items()
        if not path.exists() or output_digest(path) != record["outputs"].get(name)
    ]


def is_sheet(path: Path) -> bool:
    """Return whether the file is a sheet for people to fill in."""
    return path.parent.name == "tasks"


@dataclass(frozen=True)
class Key:
    """Everything that determines a job's results. A model's revision is in one of the inputs."""

    settings: dict[str, Any]
    inputs: dict[str, Any]
    code: str

    @property
    def name(self) -> str:
        return f"{digests.of_value([self.settings, self.inputs])[:24]}-{self.code[:16]}"


@dataclass(frozen=True)
class Job:
    rule: str
    script: str
    """The script's path, relative to the folder of scripts."""
    settings: dict[str, Any]
    inputs: dict[str, str | list[str]]
    outputs: dict[str, str]
    log: str
    record: str
    work_root: str | None
    """Where a costly job has its work folders. None for a cheap job."""
    labels: dict[str, dict[str, str]]
    companions: dict[str, str]
    """Maps each file made from its outputs, such as a table's LaTeX, to that file's record."""
    pinned_folders: list[str]
    """The records of the local model folders that the job depends on.

    A user can change such a folder at any time, so it is checked before and after the job.
    """
    is_forced: bool = False

    @property
    def costly(self) -> bool:
        return self.work_root is not None

    @property
    def input_paths(self) -> list[str]:
        return paths_in(self.inputs)

    def _digest(self, path: str) -> str:
        return (output_digest if path in self.labels else digests.of_path)(Path(path))

    def key(self, scripts: Path) -> Key:
        """Compute the job's current cache key. Every input must exist."""
        # Scripts tell the members of a list apart by their labels or names, so those count too.
        inputs = {
            name: self._digest(value)
            if isinstance(value, str)
            else [[self.labels.get(path) or Path(path).name, self._digest(path)] for path in value]
            for name, value in self.inputs.items()
        }
        settings = {name: value for name, value in self.settings.items() if name != UNKEYED}
        named = self.settings.get(MODULE, [])
        loaded = (named,) if isinstance(named, str) else tuple(named)
        return Key(settings, inputs, code.digest(scripts, self.script, self.costly, loaded))

    def work_folder(self, key: Key) -> Path:
        assert self.work_root is not None
        return Path(self.work_root, key.name)

    def kept_outputs(self, key: Key) -> dict[str, Path]:
        folder = self.work_folder(key) / "outputs"
        return {name: folder / (name + Path(path).suffix) for name, path in self.outputs.items()}

    def finished_work(self, key: Key) -> dict[str, Any] | None:
        """Return the work folder's record, if the folder still holds the unchanged outputs."""
        record = read_record(self.work_folder(key) / FINISHED)
        return record if record and not altered(self.kept_outputs(key), record) else None

    def is_still_current(self, scripts: Path) -> bool:
        """Return whether the job is still up to date after the jobs before it have run."""
        return not self.is_forced and self.change(scripts) is None

    def change(self, scripts: Path) -> str | None:
        """Return why the outputs are out of date, or None. The inputs must be up to date."""
        record, outputs = read_record(self.record), {n: Path(p) for n, p in self.outputs.items()}
        if not record or not all(path.exists() for path in outputs.values()):
            return NOT_BUILT
        if record["format"] < RECORD_FORMAT:
            return OLDER_RECORD
        key = self.key(scripts)
        for part, old, new in [
            ("setting", record["settings"], key.settings),
            ("input", record["inputs"], key.inputs),
        ]:
            if changed := sorted(name for name in old | new if old.get(name) != new.get(name)):
                return f"changed {part}: {', '.join(changed)}"
        if record["code"] != key.code:
            return CHANGED_CODE
        if changed := altered({n: p for n, p in outputs.items() if not is_sheet(p)}, record):
            return f"changed output: {', '.join(changed)}"
        return None


def paths_in(inputs: dict[str, str | list[str]]) -> list[str]:
    lists = ([value] if isinstance(value, str) else value for value in inputs.values())
    return [path for paths in lists for path in paths]
