"""Submit a job again when Slurm ended it for its memory, its time or another job."""

import re
from collections import Counter
from typing import Any

import snakemake_executor_plugin_slurm as plugin
from snakemake.logging import logger

from rashisa.app.settings import Cluster
from rashisa.jobs import failures

STATE = re.compile(r"SLURM status is: '([A-Z_]+)")
NOT_THE_JOBS_FAULT = {"NODE_FAIL", "BOOT_FAIL"}


def limit_of(cluster: Cluster, resource: str) -> float:
    gigabytes = cluster.most_memory_gb
    limits = {"mem_mb": gigabytes and gigabytes * 1024, "runtime": cluster.most_minutes}
    return limits.get(resource) or float("inf")


class Resubmission:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self._shortages: dict[str, Counter[str]] = {}
        self._preempted: set[str] = set()
        """The ids of the jobs that Slurm ended for another one, and did not queue again."""

    def factor(self, log: str, resource: str) -> int:
        return int(2 ** self._shortages.get(log, Counter())[resource])

    def _shortage(self, job: Any, message: str) -> str | None:
        state, cause = "".join(STATE.findall(message)), failures.cause(str(job.log[0]))
        if state == "TIMEOUT":
            return "runtime"  # even at the limit, since the job goes on from its checkpoint
        if state in NOT_THE_JOBS_FAULT:
            return "node"
        was_killed = state != "CANCELLED" and cause in {failures.KILLED, failures.OUT_OF_MEMORY}
        can_grow = job.resources["mem_mb"] < limit_of(self.cluster, "mem_mb")
        return "mem_mb" if can_grow and (was_killed or state == "OUT_OF_MEMORY") else None

    def _recognise_every_end(self, run_name: str) -> None:
        """The plugin takes a state that it does not know for a running job, and waits for ever."""
        query = plugin.query_job_status

        async def known_states(command: str, log: Any) -> tuple[dict[str, str] | None, Any]:
            states, seconds = await query(command, log)
            if states is None:
                return None, seconds
            # sacct writes "CANCELLED by 1234".
            states = {job: state.partition(" ")[0] for job, state in states.items()}
            if new := {job for job in states if states[job] == "PREEMPTED"} - self._preempted:
                # A job that Slurm requeues shows the same state for a while, but stays queued.
                queued, _ = await query(f"squeue --noheader --format=%i|%T --name {run_name}", log)
                self._preempted |= set() if queued is None else new - queued.keys()
            return states | dict.fromkeys(self._preempted & states.keys(), "FAILED"), seconds

        plugin.query_job_status = known_states

    def watch(self, executor: Any) -> None:
        """Snakemake's own `retries` would also repeat a job whose input is bad."""
        report = executor.report_job_error
        if isinstance(executor, plugin.Executor):
            self._recognise_every_end(executor.run_uuid)

        def decide(info: Any, msg: str | None = None, **details: Any) -> None:
            job, log = info.job, str(info.job.log[0])
            earlier = self._shortages.setdefault(log, Counter())
            shortage, cause = self._shortage(job, msg or ""), None
            if info.external_jobid in self._preempted:
                # It says nothing about the job, so it does not count as one of its resubmissions.
                cause, msg = "it was preempted", f"Slurm preempted job {info.external_jobid}. "
            elif shortage and earlier.total() < self.cluster.resubmissions:
                earlier[shortage] += 1
                cause = f"short of: {shortage}"
            if cause:
                failures.forget(log)
                job.attempt = 0  # which leaves it one, and has its resources worked out anew
                logger.warning(f"{job.rule.name} is submitted again ({cause}).")
            report(info, msg, **details)

        executor.report_job_error = decide
