"""Keep the variables by which Slurm's commands find their cluster.

Snakemake's two Slurm plugins remove SLURM_* variables, so that a job does not inherit the
resources of the one around it. They remove these too.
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
    """For a Snakemake that was itself started in a job. The plugin then removes nothing."""
    if "SLURM_JOB_ID" in os.environ:
        for name in [n for n in os.environ if n.startswith("SLURM_") and n not in LOCATORS]:
            del os.environ[name]


def save_for_srun() -> None:
    """For a user's own rule, whose job starts Snakemake on the node, and that then calls srun.

    A command in srun's place puts the variables back. They are read here, since a site without
    slurm.conf files sets other values on each node.
    """
    saved = {SAVED + name: os.environ[name] for name in LOCATORS if name in os.environ}
    if saved and "SLURM_JOB_ID" in os.environ:
        COMMANDS.mkdir(parents=True, exist_ok=True)
        (own := COMMANDS / uuid.uuid4().hex).write_text(SRUN)
        own.chmod(0o755)
        own.replace(COMMANDS / "srun")  # Other jobs may be running it.
        path = os.environ["PATH"]
        first = f"{COMMANDS.absolute()}{os.pathsep}"
        os.environ |= saved | {f"{SAVED}PATH": path, "PATH": first + path}
