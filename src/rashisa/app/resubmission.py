"""Submit a job again after a lack of memory or time, a node's failure or preemption."""

import re
from collections import Counter, defaultdict
from functools import partial

from snakemake.logging import logger

from rashisa.app.graph import Graph, Node
from rashisa.app.insides import Failure, Query, Slurm, States
from rashisa.app.settings import Cluster
from rashisa.jobs import failures

STATE = re.compile(r"SLURM status is: '([A-Z_]+)")
NOT_THE_JOBS_FAULT = {"NODE_FAIL", "BOOT_FAIL"}


def limit_of(cluster: Cluster, resource: str) -> float:
    gigabytes = cluster.most_memory_gb
    limits = {"mem_mb": gigabytes and gigabytes * 1024, "runtime": cluster.most_minutes}
    return limits.get(resource) or float("inf")


class Resubmission:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.cluster = graph, graph.settings.cluster
        self._shortages: dict[Node, Counter[str]] = defaultdict(Counter)
        self._preempted: set[str] = set()
        """The ids of the jobs that Slurm preempted and did not requeue."""

    def factor(self, node: Node, resource: str) -> int:
        return int(2 ** self._shortages[node][resource])

    def _shortage(self, node: Node, failure: Failure) -> str | None:
        state, cause = "".join(STATE.findall(failure.message)), failures.cause(node.job.log)
        if state == "TIMEOUT":
            # This holds even at the limit, since the job resumes from a checkpoint.
            return "runtime"
        if state in NOT_THE_JOBS_FAULT:
            return "node"
        was_killed = state != "CANCELLED" and cause in {failures.KILLED, failures.OUT_OF_MEMORY}
        can_grow = failure.mem_mb < limit_of(self.cluster, "mem_mb")
        return "mem_mb" if can_grow and (was_killed or state == "OUT_OF_MEMORY") else None

    def _should_resubmit(self, failure: Failure) -> bool:
        node = self.graph.node(*failure.job)
        shortage, earlier = self._shortage(node, failure), self._shortages[node]
        if failure.slurm_id in self._preempted:
            cause = "it was preempted"  # This is not the job's fault, so it is not counted.
        elif shortage and earlier.total() < self.cluster.resubmissions:
            earlier[shortage] += 1
            cause = f"short of: {shortage}"
        else:
            return False
        failures.forget(node.job.log)
        logger.warning(f"{node.job.rule} is submitted again ({cause}).")
        return True

    async def _known_states(self, name: str, states: States, query: Query) -> States:
        """Translate Slurm's job states into states that the plugin handles correctly.

        sacct writes "CANCELLED by 1234", and the plugin does not treat PREEMPTED as an end.
        """
        states = {job: state.partition(" ")[0] for job, state in states.items()}
        # The plugin treats UNKNOWN as success, so the job's old outputs would be taken for new.
        states |= {job: "FAILED" for job, state in states.items() if state == "UNKNOWN"}
        if new := {job for job in states if states[job] == "PREEMPTED"} - self._preempted:
            # A job that Slurm requeues shows the same state for a while, but stays in the queue.
            queued = await query(f"squeue --noheader --format=%i|%T --name {name}")
            self._preempted |= set() if queued is None else new - queued.keys()
        return states | dict.fromkeys(self._preempted & states.keys(), "FAILED")

    def watch(self, slurm: Slurm) -> None:
        slurm.correct_states(partial(self._known_states, slurm.name))
        slurm.resubmit_if(self._should_resubmit)
