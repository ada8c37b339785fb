import json
import os
import shutil
import subprocess
import time

import polars as pl
import pytest
from project import ON_SLURM, slurm_sandbox
from support import unavailable

ITEMS = "results/demo/misuse/tables/items.csv"


@pytest.fixture(scope="module")
def sandbox():
    if not shutil.which("slurmctld", path=f"{os.environ['PATH']}:/usr/sbin"):
        unavailable("Slurm is not installed")
    with slurm_sandbox() as (_, variables):
        yield variables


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
        fresh.edit(module, "scores[:, 0] - scores", "scores[:, 0] + scores")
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
    fresh.edit(module, "scores[:, 0] + scores", "scores[:, 0] - scores")
    assert fresh.planned(ITEMS) == {}


STAGED = '''
def main(*args, **kwargs):
    """Each attempt takes the next line of the file `fates`."""
    import os, time

    fate, *rest = Path("fates").read_text().split()
    Path("fates").write_text(" ".join(rest))
    with Path("attempts").open("a") as attempts:
        print(os.environ["SLURM_JOB_ID"], file=attempts)
    if fate == "killed":
        os.kill(os.getpid(), 9)  # as the kernel does when memory runs out
    elif fate == "hangs":
        time.sleep(600)
    elif fate == "bad":
        raise ValueError("row 7 is bad")
    return score(*args, **kwargs)


main = __import__("functools").wraps(score)(main)
'''


@pytest.fixture
def staged(project, sandbox):
    project.environment |= sandbox
    project.configure({"cluster": {"most_memory_gb": 3, "most_minutes": 100}})
    script = "workflow/scripts/misuse/score_sentences.py"
    project.edit(script, "def main(", "def score(")
    with (project / script).open("a") as file:
        file.write(STAGED)
    (project / "attempts").touch()
    return project


def attempts(project, at_least=0):
    """Each one's job id."""
    deadline = time.monotonic() + 120
    while len(lines := (project / "attempts").read_text().splitlines()) < at_least:
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return lines


def test_a_job_short_of_memory_or_time_gets_more_up_to_the_sites_limits(staged, finished):
    (staged / "fates").write_text("killed hangs fine")
    with staged.start(ITEMS, *ON_SLURM) as snakemake:
        slurm(staged, "scontrol", "update", f"JobId={attempts(staged, 2)[1]}", "EndTime=now+1")
        output = snakemake.communicate(timeout=300)[0]
        assert snakemake.returncode == 0, output
    asked = slurm(staged, "squeue", "-htall", "-Si", "-o%m %l", f"-j{','.join(attempts(staged))}")
    assert asked.split()[0::2] == ["2G", "3G", "3G"]
    assert asked.split()[1::4] == ["1:30:00", "1:40:00"]
    assert (staged / ITEMS).read_bytes() == (finished / ITEMS).read_bytes()


def test_neither_bad_input_nor_a_cancelled_job_is_submitted_again(staged, finished):
    (staged / "fates").write_text("bad hangs fine")
    output = staged.snakemake(ITEMS, *ON_SLURM, succeeds=False)
    assert "score_sentences failed: row 7 is bad" in "".join(output.splitlines()[-8:])
    with staged.start(ITEMS, *ON_SLURM) as snakemake:
        slurm(staged, "scancel", attempts(staged, 2)[1])
        assert "score_sentences failed" in snakemake.communicate(timeout=300)[0]
    assert len(attempts(staged)) == 2
    staged.snakemake(ITEMS, *ON_SLURM)
    assert (staged / ITEMS).read_bytes() == (finished / ITEMS).read_bytes()


def test_a_preempted_job_is_submitted_again_as_it_was(staged, finished):
    staged.configure({"cluster": {"resubmissions": 0}})
    (staged / "fates").write_text("hangs fine")
    with staged.start(ITEMS, *ON_SLURM) as snakemake:
        attempts(staged, 1)
        slurm(staged, "sbatch", "--partition=urgent", "--gpus=2", "--mem=1G", "--wrap=true")
        output = snakemake.communicate(timeout=300)[0]
        assert snakemake.returncode == 0, output
    asked = slurm(staged, "squeue", "-htall", "-Si", "-o%T %m", f"-j{','.join(attempts(staged))}")
    assert asked.split() == ["PREEMPTED", "2G", "COMPLETED", "2G"]
    assert (staged / ITEMS).read_bytes() == (finished / ITEMS).read_bytes()


def add_command(project, name, script):
    (file := project / f"commands/{name}").parent.mkdir(exist_ok=True)
    file.write_text(f"#!/bin/sh\n{script}\n")
    file.chmod(0o755)
    project.environment["PATH"] = f"{file.parent}:{project.environment['PATH']}"


def test_a_job_that_sacct_shows_as_cancelled_by_someone_ends_the_run(staged):
    """The sandbox has no accounting, so squeue answers here in sacct's words."""
    states = "squeue --noheader --states=all '--format=%i|%T' | sed 's/CANCELLED/& by 1000/'"
    add_command(staged, "sacct", f'case "$*" in *JobIdRaw*) {states};; *) echo none;; esac')
    (staged / "fates").write_text("hangs")
    with staged.start(ITEMS, *[w.replace("squeue", "sacct") for w in ON_SLURM]) as snakemake:
        slurm(staged, "scancel", attempts(staged, 1)[0])
        assert "SLURM status is: 'CANCELLED'. Reason" in snakemake.communicate(timeout=60)[0]


def test_jobs_find_the_cluster_though_snakemakes_plugins_remove_its_variable(staged):
    """They do so for a user's own rule, and where Snakemake itself runs in a job."""
    without = {name: v for name, v in staged.environment.items() if name != "SLURM_CONF"}
    assert b"SLURM_CONF" in subprocess.run(["srun"], env=without, capture_output=True).stderr
    rule = f'rule mine:\n input: "{ITEMS}"\n output: "step"\n shell: "echo $SLURM_STEP_ID > step"'
    staged.append("Snakefile", f"\n{rule}\n")
    (staged / "fates").write_text("fine")
    staged.environment |= {"SLURM_JOB_ID": "9999", "SLURM_MEM_PER_CPU": "1"}
    staged.snakemake("step", *ON_SLURM)
    assert attempts(staged)[0] != "9999"
    assert (staged / "step").read_text() == "0\n"


def test_a_restart_cancels_the_queued_job_of_a_killed_run(project, sandbox):
    project.environment |= sandbox
    project.configure({"cluster": {"gpu_partition": "gpu"}})
    target = "results/demo/reading/surprisal/sample-reading/tiny.parquet"

    def queued(without=None):
        deadline = time.monotonic() + 120
        while not set(jobs := slurm(project, "squeue", "-h", "-o%i").split()) - {without}:
            assert time.monotonic() < deadline
            time.sleep(0.2)
        return jobs

    slurm(project, "scontrol", "update", "PartitionName=gpu", "State=DOWN")
    with project.start(target, *ON_SLURM, "--config", "reading={separator: old}"):
        (abandoned,) = queued()
    project.snakemake("--unlock")
    with project.start(target, *ON_SLURM, "--config", "reading={separator: new}") as snakemake:
        waiting = queued(without=abandoned)
        slurm(project, "scontrol", "update", "PartitionName=gpu", "State=UP")
        output = snakemake.communicate(timeout=300)[0]
    assert len(waiting) == 1
    assert snakemake.returncode == 0, output
    assert project.planned(target, "--config", "reading={separator: new}") == {}


OLD_DRIVER = """case "$1" in
    --query) echo "CUDA Version                              : 12.4";;
    --query-gpu=name*) echo "NVIDIA A100-SXM4-40GB, 40960";;
esac"""


def test_the_site_check_names_what_would_stop_a_run_before_anything_is_fetched(fresh, sandbox):
    fresh.environment |= sandbox
    add_command(fresh, "nvidia-smi", OLD_DRIVER)
    llama_70b = {"hidden_size": 8192, "intermediate_size": 28672, "num_hidden_layers": 80}
    llama_70b |= {"num_attention_heads": 64, "num_key_value_heads": 8, "vocab_size": 128256}
    (fresh / "large").mkdir()
    (fresh / "large/config.json").write_text(json.dumps({"model_type": "llama"} | llama_70b))
    large = {"source": "large", "gpus": 2, "memory_gb": 160}
    cluster = {"cpu_partition": "cpu,absent", "gpu_partition": "gpu", "require_gpu": True}
    fresh.configure({"cluster": cluster, "models": {"large": large}})
    fresh.configure({"misuse": {"models": ["tiny", "large"]}})
    output = fresh.rashisa("check-site", "misuse", "--configfile", "test.yaml", succeeds=False)
    found, faults = output.split("To put right:")
    assert found.count(f"{fresh / 'cache'} is shared, and so are its locks") == 2
    assert "large: 141.1 GB needs 4 of these GPUs, and has 2" in found
    assert "tiny: 0.0 GB needs 1 of these GPUs, and has 1" in found
    for fault in [
        "In partition absent, sbatch refuses the job",
        "the driver here supports CUDA 12.4. `make install CUDA=12`",
        "Set models.large.gpus to 4 for GPUs of 43 GB",
        "Slurm refuses score_sentences with 2 GPUs, 4 cores, 163840 MB",
    ]:
        assert fault in faults
    assert "models.tiny" not in faults
    assert not (fresh / "results").exists()
    assert not slurm(fresh, "squeue", "--noheader")
