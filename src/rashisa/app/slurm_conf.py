"""Preserve the environment variables that tell Slurm's commands where their cluster is.

Snakemake's two Slurm plugins remove all SLURM_* variables, so that a new job does not inherit the
resources of the job that submits it. That also removes the variables in LOCATORS.
"""

import os
import uuid
from pathlib import Path

LOCATORS = ["SLURM_CONF", "SLURM_CONF_SERVER"]
SAVED, COMMANDS = "RASHISA_", Path(".snakemake/rashisa/bin")
SRUN = "\n".join(
    [
        "#!/bin/sh",
        *(f'[ -z "${SAVED}{name}" ] || export {name}="${SAVED}{name}"' for name in LOCATORS),
        f'PATH="${SAVED}PATH"',
        'exec srun "$@"\n',
    ]
)


def leave_the_surrounding_job() -> None:
    """If Snakemake itself runs in a Slurm job, remove that job's variables, except LOCATORS.

    The plugin then sees no surrounding job, and removes nothing.
    """
    if "SLURM_JOB_ID" in os.environ:
        for name in [n for n in os.environ if n.startswith("SLURM_") and n not in LOCATORS]:
            del os.environ[name]


def save_for_srun() -> None:
    """Preserve LOCATORS for a user's own rule, whose job starts Snakemake and then srun on a node.

    A wrapper script named srun restores the variables. They are read on the node, because a cluster
    without slurm.conf files sets different values on each node.
    """
    saved = {SAVED + name: os.environ[name] for name in LOCATORS if name in os.environ}
    if saved and "SLURM_JOB_ID" in os.environ:
        COMMANDS.mkdir(parents=True, exist_ok=True)
        (own := COMMANDS / uuid.uuid4().hex).write_text(SRUN)
        own.chmod(0o755)
        own.replace(COMMANDS / "srun")  # Replace it atomically, as other jobs may be running it.
        path = os.environ["PATH"]
        first = f"{COMMANDS.absolute()}{os.pathsep}"
        os.environ |= saved | {f"{SAVED}PATH": path, "PATH": first + path}
