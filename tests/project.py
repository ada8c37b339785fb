"""A copy of the project, to edit and to run Snakemake in as a user would."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import yaml
from snakemake.utils import update_config
from support import ROOT

PARTS = ["Snakefile", "config", "docs", "envs", "profiles", "resources", "slurm", "src", "workflow"]
USERS_OWN = {"resources": ["data"], "envs": ["vllm"]}
# The sandbox has no accounting, so sacct would never answer.
ON_SLURM = [
    *["--profile", "slurm", "--slurm-status-command", "squeue"],
    *["--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1"],
]


@contextmanager
def slurm_sandbox(sizes=None):
    """Gives its folder, and the variables by which Slurm's commands find it."""
    # Not pytest's folder, whose path is too long for a socket.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # munge insists that everyone can reach its socket
        script, path = ROOT / "tests/slurm-sandbox", f"{folder}/bin:{os.environ['PATH']}"
        subprocess.run([script, "start", folder], check=True, env=os.environ | (sizes or {}))
        try:
            yield Path(folder), {"SLURM_CONF": f"{folder}/slurm.conf", "PATH": path}
        finally:
            subprocess.run([script, "stop", folder], check=True)


class Project:
    def __init__(self, folder, source=None):
        self.folder = folder
        # The hub is off, so that no test depends on it unless it says so.
        self.environment = os.environ | {"PYTHONPATH": str(folder / "src"), "HF_HUB_OFFLINE": "1"}
        if source:
            shutil.copytree(source.folder, folder)
            return
        if folder.exists():
            return
        folder.mkdir()
        for part in PARTS:
            if (ROOT / part).is_dir():
                ignored = shutil.ignore_patterns(*USERS_OWN.get(part, []))
                shutil.copytree(ROOT / part, folder / part, ignore=ignored)
            else:
                shutil.copy(ROOT / part, folder)
        shutil.copy(folder / "config/demo.yaml", folder / "test.yaml")

    def __truediv__(self, path):
        return self.folder / path

    def configure(self, changes):
        config = yaml.safe_load((self / "test.yaml").read_text())
        update_config(config, changes)
        (self / "test.yaml").write_text(yaml.safe_dump(config, sort_keys=False))

    def edit(self, path, old, new):
        text = (self / path).read_text()
        assert old in text
        (self / path).write_text(text.replace(old, new, 1))

    def append(self, path, text):
        with (self / path).open("a") as file:
            file.write(text)

    @contextmanager
    def start(self, *arguments, config="test.yaml"):
        command = [sys.executable, "-m", "snakemake", *arguments]
        with subprocess.Popen(
            command + (["--configfile", config] if config else []),
            cwd=self.folder,
            env=self.environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    def snakemake(self, *arguments, succeeds=True, **options):
        with self.start(*arguments, **options) as process:
            output = process.communicate(timeout=900)[0]
        assert (process.returncode == 0) == succeeds, output
        return output

    def rashisa(self, *arguments, succeeds=True):
        command = [sys.executable, "-c", "from rashisa.app.cli import main; main()", *arguments]
        result = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        assert (result.returncode == 0) == succeeds, result.stdout + result.stderr
        return result.stdout + result.stderr

    def run(self, *arguments, **options):
        return self.snakemake(*arguments, "--cores", "2", **options)

    def planned(self, *arguments, **options):
        """How many jobs of each rule a dry run lists, less the targets and the report."""
        output = self.snakemake(*arguments, "--dry-run", **options)
        rules = Counter(re.findall(r"^(?:local)?rule (\w+):$", output, re.MULTILINE))
        targets = {"all", "misuse", "style", "survey", "reading", "negation"}
        targets |= {"write_report", "judge_claims", "describe_table", "describe_figure"}
        return {rule: count for rule, count in rules.items() if rule not in targets}
