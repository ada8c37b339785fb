import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import polars as pl
import pytest
from support import ROOT, unavailable

# The sandbox has no accounting, so sacct would never answer.
ON_SLURM = [
    *["--profile", "slurm", "--slurm-status-command", "squeue"],
    *["--slurm-init-seconds-before-status-checks", "1", "--seconds-between-status-checks", "1"],
]
ITEMS = "results/demo/misuse/tables/items.csv"


@pytest.fixture(scope="module")
def sandbox():
    if not shutil.which("slurmctld", path=f"{os.environ['PATH']}:/usr/sbin"):
        unavailable("Slurm is not installed")
    # Not pytest's folder, whose path is too long for a socket.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # munge insists that everyone can reach its socket
        subprocess.run([ROOT / "tests/slurm-sandbox", "start", folder], check=True)
        yield {"SLURM_CONF": f"{folder}/slurm.conf", "PATH": f"{folder}/bin:{os.environ['PATH']}"}
        subprocess.run([ROOT / "tests/slurm-sandbox", "stop", folder], check=True)


def slurm(project, *command):
    return subprocess.check_output(command, env=project.environment, text=True)


def test_a_queued_job_gets_its_gpus_and_no_later_edit_reaches_it(fresh, finished, sandbox):
    fresh.environment |= sandbox
    cluster = {"gpu_partition": "gpu", "cpu_partition": "cpu", "gpu_type": "fake"}
    fresh.configure({"cluster": cluster, "models": {"tiny": {"gpus": 2}}})
    script = "workflow/scripts/misuse/score_sentences.py"
    shown = "import os\nprint('sees', os.environ['CUDA_VISIBLE_DEVICES'])\nfrom pathlib"
    fresh.edit(script, "from pathlib", shown)
    edited = ["test.yaml", "config/config.yaml", "Snakefile", "workflow/rules/misuse.smk"]
    originals = {file: (fresh / file).read_text() for file in edited}
    module = "src/rashisa/misuse/preference.py"

    slurm(fresh, "scontrol", "update", "PartitionName=gpu", "State=DOWN")
    with fresh.start(ITEMS, *ON_SLURM) as snakemake:
        deadline = time.monotonic() + 120
        while not (queued := slurm(fresh, "squeue", "-h", "-o", "%i").strip()):
            assert snakemake.poll() is None, snakemake.stdout.read()
            assert time.monotonic() < deadline
            time.sleep(0.2)
        job = slurm(fresh, "scontrol", "show", "job", queued)
        for file in edited:
            (fresh / file).write_text("half: [edited")
        fresh.edit(module, "scores[0] - result", "scores[0] + result")
        slurm(fresh, "scontrol", "update", "PartitionName=gpu", "State=UP")
        output = snakemake.communicate(timeout=300)[0]
        assert snakemake.returncode == 0, output

    for part in ["Partition=gpu", "gres:gpu:fake:2", "MinMemoryNode=2G", "TimeLimit=01:30:00"]:
        assert part in job
    log = (fresh / "results/demo/misuse/logs/score_sentences/tiny.log").read_text()
    assert [line for line in log.splitlines() if line.startswith("sees")] == ["sees 0,1"]
    expected = pl.read_csv(finished / ITEMS)["q"].to_list()
    assert pl.read_csv(fresh / ITEMS)["q"].to_list() == pytest.approx(expected, abs=1e-4)

    for file, text in originals.items():
        (fresh / file).write_text(text)
    assert fresh.planned(ITEMS) == {"score_sentences": 1, "tabulate_misuse": 1}
    fresh.edit(module, "scores[0] + result", "scores[0] - result")
    assert fresh.planned(ITEMS) == {}
