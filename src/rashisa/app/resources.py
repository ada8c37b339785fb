"""The threads, memory, time and GPUs that each job gets, and what Slurm is asked for."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rashisa.app.graph import CHEAP, COSTLY, LARGE, Graph, Node
from rashisa.app.insides import Labels, Rule
from rashisa.app.resubmission import Resubmission, limit_of
from rashisa.jobs.errors import InputError

# The defaults for each kind of rule. A costly rule must declare its other resources itself.
USUAL = {
    CHEAP: {"threads": 1, "gpu": 0, "mem_mb": 2000, "runtime": 60},
    LARGE: {"threads": 1, "gpu": 0, "mem_mb": 4000, "runtime": 60},
    COSTLY: {"threads": 4},
}
TO_COPY = {"gpu": 0, "mem_mb": 2000, "runtime": 30}
"""The resources of a job that only copies finished results out of a work folder."""
JOBS_AT_ONCE = 4

Asked = Callable[[], Any]


class Requests:
    def __init__(
        self, graph: Graph, resubmission: Resubmission, is_reused: Callable[[Node], bool]
    ) -> None:
        self.graph, self.cluster = graph, graph.settings.cluster
        self._resubmission, self._is_reused = resubmission, is_reused
        self._cores, self._threaded = 0, dict[Node, set[Node]]()

    def share(self, cores: int, running: list[Node]) -> None:
        """Prepare to divide the cores among the jobs of a run on one machine."""
        threaded = [node for node in running if node.resource("threads") > 1]
        self._cores, self._threaded = cores, {node: set(node.ancestry()) for node in threaded}

    def _threads(self, rule: Rule, wildcards: Labels, asked: Asked) -> int:
        """Return a job's number of threads.

        Running several jobs at once is faster than giving one job more threads, because much of a
        small job's time is its start-up.
        """
        node, earlier = self.graph.node(rule, wildcards), self._threaded
        if node not in earlier or rule.is_overridden("threads"):
            return int(asked())
        beside = sum(other not in earlier[node] and node not in earlier[other] for other in earlier)
        if beside + 1 < JOBS_AT_ONCE:
            return max(1, self._cores // (beside + 1))
        return int(min(asked(), max(1, self._cores // JOBS_AT_ONCE)))

    def _amount(self, rule: Rule, name: str, wildcards: Labels, asked: Asked) -> int:
        """Return how much of a resource a job asks for.

        A job that reuses a finished result asks for no GPU. A job that ran out of time or memory
        asks for more.
        """
        node = self.graph.node(rule, wildcards)
        first = TO_COPY[name] if self._is_reused(node) else asked()
        return int(min(first * self._resubmission.factor(node, name), limit_of(self.cluster, name)))

    def complete(self, rule: Rule) -> None:
        usual, cluster = USUAL[rule.command], self.cluster
        if undeclared := [name for name in TO_COPY if name not in usual and not rule.states(name)]:
            raise InputError(f"Rule {rule.name} must declare {' and '.join(undeclared)}.")
        rule.set_resource("threads", partial(self._threads, rule), usual["threads"])
        for name in TO_COPY:
            rule.set_resource(name, partial(self._amount, rule, name), usual.get(name))

        def by_device(gpu: str | None, cpu: str | None, wildcards: Labels, _asked: Asked) -> Any:
            return gpu if rule.resource(wildcards, "gpu") else cpu

        # Without `nodes`, Slurm may spread a job's GPUs over several nodes.
        rule.set_resource("nodes", lambda _wildcards, asked: asked(), 1)
        for name, gpu, cpu in [
            ("slurm_account", cluster.account, cluster.account),
            ("slurm_partition", cluster.gpu_partition, cluster.cpu_partition),
            ("gpu_model", cluster.gpu_type, None),
            ("constraint", cluster.gpu_constraint, None),
        ]:
            if (gpu or cpu) and not rule.states(name):
                rule.set_resource(name, partial(by_device, gpu, cpu))
