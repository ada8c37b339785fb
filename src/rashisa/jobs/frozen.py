"""A run's own copy of its job list and its code, so that later edits do not affect waiting jobs.

The copy is removed when the run ends. A job whose copy is gone does not start, and writes nothing.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from filelock import Timeout

from rashisa.jobs import code
from rashisa.jobs.job import Job
from rashisa.jobs.locks import locked

VARIABLE = "RASHISA_PLAN"
PLANS = Path(".snakemake/rashisa/plans")
JOBS, SCRIPTS, LAUNCHER = "jobs.json", "workflow/scripts", "run.sh"
ALIVE, SLURM_NAME = "alive.lock", "slurm-name"
COMMAND = f'sh "${VARIABLE}/{LAUNCHER}" {{log:q}} {{resources.gpu}} {{threads}}'
"""The shell command of each of our rules."""


def _launcher(plan: Path, variables: dict[str, str]) -> str:
    """Return the script that starts a job.

    Python's -P keeps the working folder off the import path, so that the copied code is imported.
    """
    exported = variables | {VARIABLE: str(plan), code.VERSION: code.version()}
    lines = [f"export {name}={shlex.quote(value)}" for name, value in exported.items()]
    lines.append(f'export PYTHONPATH="${VARIABLE}${{PYTHONPATH:+:$PYTHONPATH}}"')
    lines.append(f"cd {shlex.quote(str(Path.cwd()))} || exit")
    return "\n".join([*lines, f'exec {shlex.quote(sys.executable)} -P -m rashisa.jobs.run "$@"\n'])


@contextmanager
def freezing(jobs: list[Job], root: Path, variables: dict[str, str]) -> Iterator[Path]:
    """Write the copy, and remove it when the run ends. `variables` are exported to every job."""
    PLANS.mkdir(parents=True, exist_ok=True)
    plan = Path(tempfile.mkdtemp(dir=PLANS)).resolve()
    try:
        with locked(plan / ALIVE):
            (plan / JOBS).write_text(json.dumps({job.log: asdict(job) for job in jobs}))
            shutil.copytree(root / "workflow", plan / "workflow")
            shutil.copytree(code.PACKAGE, plan / code.PACKAGE.name)
            (plan / LAUNCHER).write_text(_launcher(plan, variables))
            os.environ[VARIABLE] = str(plan)
            yield plan
    finally:
        shutil.rmtree(plan, ignore_errors=True)


def end_abandoned_runs() -> None:
    """Cancel the jobs of each run in this folder whose Snakemake was killed."""
    for plan in PLANS.glob("*/"):
        with suppress(Timeout):
            with locked(plan / ALIVE, timeout=0):
                (plan / JOBS).unlink(missing_ok=True)
                if (plan / SLURM_NAME).exists() and shutil.which("scancel"):
                    subprocess.run(["scancel", f"--name={(plan / SLURM_NAME).read_text()}"])
            shutil.rmtree(plan, ignore_errors=True)


def folder() -> Path:
    return Path(os.environ[VARIABLE])


def command(log: str, gpus: int, threads: int) -> str:
    """Return COMMAND with its values filled in, to run on a compute node."""
    return shlex.join(["exec", "sh", str(folder() / LAUNCHER), log, str(gpus), str(threads)])


def has_ended() -> bool:
    try:
        (folder() / JOBS).stat()
    except OSError as error:  # A network file system can also raise other, temporary errors.
        return isinstance(error, FileNotFoundError)
    return False


def job(log: str) -> Job:
    return Job(**json.loads((folder() / JOBS).read_bytes())[log])
