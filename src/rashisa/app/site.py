"""`rashisa check-site`: try a cluster with one short job in each partition that a run would use."""

import json
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from rashisa.app.disk import hub_cache, to_fetch
from rashisa.app.driver import Driver
from rashisa.app.findings import GIGABYTE, Findings, show
from rashisa.app.graph import CHEAP
from rashisa.app.plan import loaded_bytes, models_among
from rashisa.app.settings import Cluster
from rashisa.app.slurm_conf import leave_the_surrounding_job
from rashisa.jobs import probe
from rashisa.jobs.errors import InputError
from rashisa.jobs.locks import locked

PROBE_MINUTES, PROBE_MB, SECONDS_BETWEEN_POLLS = 5, 4000, 5
FILES_APPEAR_WITHIN_SECONDS = 60
FAULTS = {
    "absent": "is not there. It must be on a file system that every node shares",
    "read-only": "cannot be written",
    "no flock": "does not support flock",
    "local locks": "has locks that other nodes do not see. Ask the site to mount it with flock",
}


def _slurm(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)


@dataclass(frozen=True)
class Request:
    """What a job asks Slurm for."""

    partition: str | None
    gpus: int
    mem_mb: int = PROBE_MB
    minutes: int = PROBE_MINUTES
    cores: int = 1

    def submit(self, cluster: Cluster, *options: str) -> subprocess.CompletedProcess[str]:
        given = {
            "account": cluster.account,
            "partition": self.partition,
            "gpus": self.gpus and ":".join(filter(None, [cluster.gpu_type, str(self.gpus)])),
            "constraint": self.gpus and cluster.gpu_constraint,
            "mem": self.mem_mb,
            "time": self.minutes,
            "cpus-per-task": self.cores,
            "nodes": 1,
        }
        return _slurm("sbatch", *(f"--{name}={v}" for name, v in given.items() if v), *options)

    def __str__(self) -> str:
        where = f"partition {self.partition}" if self.partition else "the default partition"
        return f"{where}{', with a GPU' if self.gpus else ''}"


def _probes(cluster: Cluster) -> list[Request]:
    """Return one test job for each partition.

    A setting can name several partitions. One that serves both CPU and GPU jobs gets a GPU job.
    """
    gpus = {
        name or None: count
        for count, names in enumerate([cluster.cpu_partition, cluster.gpu_partition])
        for name in (names or "").split(",")
    }
    return [Request(*entry) for entry in gpus.items()]


def _answer(output: Path) -> probe.Probe | str:
    """Return what a test job reported, or a message that says why it reported nothing."""
    deadline = time.monotonic() + FILES_APPEAR_WITHIN_SECONDS
    while not (output.exists() and output.stat().st_size) and time.monotonic() < deadline:
        time.sleep(1)
    lines = output.read_text(errors="replace").splitlines() if output.exists() else []
    for line in lines:
        if line.startswith(probe.MARK):
            return probe.Probe(**json.loads(line.removeprefix(probe.MARK)))
    return f"its job failed: {lines[-1]}" if lines else f"{Path.cwd()} {FAULTS['absent']}"


def _run_probes(cluster: Cluster, locks: list[Path]) -> dict[Request, probe.Probe | str]:
    """Run the test jobs and wait for them. Their logs go into the folder of the first lock."""
    found: dict[Request, probe.Probe | str] = {}
    outputs, name = {}, locks[0].parent.name
    try:
        for number, request in enumerate(_probes(cluster)):
            command = [sys.executable, "-m", probe.__name__, str(request.gpus), *map(str, locks)]
            output = locks[0].with_name(f"{number}.log")
            options = [f"--job-name={name}", f"--output={str(output).replace('%', '%%')}"]
            sent = request.submit(cluster, *options, f"--wrap=srun -n1 {shlex.join(command)}")
            if sent.returncode:
                found[request] = f"sbatch refuses the job: {' '.join(sent.stderr.split())}"
            else:
                outputs[request] = output
        print(f"Waiting for {len(outputs)} jobs. Ctrl-C cancels them.", file=sys.stderr)
        while (queue := _slurm("squeue", "--noheader", f"--name={name}")).stdout or (
            outputs and queue.returncode
        ):
            time.sleep(SECONDS_BETWEEN_POLLS)
    finally:
        _slurm("scancel", f"--name={name}")
    return found | {request: _answer(output) for request, output in outputs.items()}


def _model_fit(driver: Driver, name: str, gpu_bytes: int) -> Findings:
    from rashisa.lm.footprint import gpus_needed  # slow to import

    model = driver.settings.models[name]
    if (size := loaded_bytes(model)) is None:
        return Findings([f"{name}: not known, since its config.json cannot be had"])
    needed = gpus_needed(size, gpu_bytes)
    line = f"{name}: {size / GIGABYTE:.1f} GB needs {needed} of these GPUs, and has {model.gpus}"
    advice = f"Set models.{name}.gpus to {needed} for GPUs of {gpu_bytes / GIGABYTE:.0f} GB."
    return Findings([line], [advice] * (needed > model.gpus))


def _describe(
    driver: Driver, request: Request, seen: probe.Probe | str, folders: list[Path]
) -> Findings:
    if isinstance(seen, str):
        return Findings([seen], [f"In {request}, {seen}."])
    lines, problems = [f"Node: {seen.node}"], []
    for folder, sharing in zip(folders, seen.folders, strict=True):
        lines.append(f"{folder} {FAULTS.get(sharing, 'is shared, and so are its locks')}")
        # Compute nodes only read the models, so the hub's cache needs no locks.
        if sharing == "absent" or (sharing != "shared" and folder != hub_cache().absolute()):
            problems.append(f"In {request}, {lines[-1]}.")
    if request.gpus:
        lines.append(f"Driver: {f'CUDA {seen.driver}' if seen.driver else 'none'}")
        lines.append(seen.fault or "torch computes on the GPU")
        if seen.fault and driver.settings.cluster.require_gpu:
            problems.append(f"In {request}: {seen.fault}")
    if seen.gpus:
        card, gpu_bytes = min(seen.gpus, key=lambda gpu: gpu[1])
        lines.append(f"GPU: {card}, {gpu_bytes / GIGABYTE:.0f} GB")
        for name in sorted(models_among(list(driver.graph.nodes.values()))):
            fit = _model_fit(driver, name, gpu_bytes)
            lines, problems = [*lines, *fit.lines], [*problems, *fit.problems]
    return Findings(lines, problems)


def _limits(driver: Driver) -> Findings:
    """Check that Slurm would accept each kind of job. `--test-only` submits nothing."""
    cluster, problems = driver.settings.cluster, []
    rules: dict[Request, str] = {}
    for node in (n for n in driver.graph.nodes.values() if n.rule.command != CHEAP):
        gpus, *rest = map(node.resource, ["gpu", "mem_mb", "runtime", "threads"])
        partition = cluster.gpu_partition if gpus else cluster.cpu_partition
        rules.setdefault(Request(partition, gpus, *rest), node.job.rule)
    for request, rule in rules.items():
        if (sent := request.submit(cluster, "--test-only", "--wrap=true")).returncode:
            problems.append(
                f"Slurm refuses {rule} with {request.gpus} GPUs, {request.cores} cores, "
                f"{request.mem_mb} MB and {request.minutes} minutes: {sent.stderr.strip()}"
            )
    lines = [f"It takes {len(rules) - len(problems)} of the run's {len(rules)} kinds of job."]
    if problems:
        lines.append("cluster.most_minutes and cluster.most_memory_gb lower what jobs ask for.")
    if not shutil.which("sacct") or _slurm("sacct", "--noheader", "--starttime=now").returncode:
        lines.append("sacct does not work, so run with --slurm-status-command squeue.")
    return Findings(lines, problems)


def check_site(driver: Driver) -> bool:
    """Print what each partition offers. Return True if nothing would prevent a run."""
    if not shutil.which("sbatch"):
        raise InputError("There is no sbatch here. Run this on the cluster's login node.")
    leave_the_surrounding_job()
    places = [Path(), driver.settings.cache_dir, hub_cache()]
    folders, locks = list(dict.fromkeys(place.absolute() for place in places)), []
    with ExitStack() as held:
        for folder in folders:
            folder.mkdir(parents=True, exist_ok=True)
            own = held.enter_context(tempfile.TemporaryDirectory(dir=folder, prefix=".rashisa-"))
            locks.append(Path(own, "lock"))
            held.enter_context(locked(locks[-1]))
        seen = _run_probes(driver.settings.cluster, locks)
    sections = {f"In {r}": _describe(driver, r, answer, folders) for r, answer in seen.items()}
    sections["Slurm"] = _limits(driver)
    sections["Disk space"] = to_fetch(driver.graph, driver.graph.nodes.values())
    return show(sections, "To put right")
