"""Keep the variables by which Slurm's commands find their cluster.

Snakemake's two Slurm plugins remove SLURM_* variables, so that a job does not inherit the
resources of the one around it. They remove these too.
"""

import os
from pathlib import Path

LOCATORS = ["SLURM_CONF", "SLURM_CONF_SERVER"]
SAVED = "RASHISA_"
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


def write_srun(plan: Path) -> None:
    """A command in srun's place, which puts the variables back and then calls the real one."""
    (script := plan / "bin/srun").parent.mkdir()
    script.write_text(SRUN)
    script.chmod(0o755)


def save_for_srun(plan: Path) -> None:
    """On the node, since a site without slurm.conf files sets other values there."""
    if saved := {SAVED + name: os.environ[name] for name in LOCATORS if name in os.environ}:
        path = os.environ["PATH"]
        os.environ |= saved | {f"{SAVED}PATH": path, "PATH": f"{plan}/bin{os.pathsep}{path}"}
