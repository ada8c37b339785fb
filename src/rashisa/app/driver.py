"""Make Snakemake follow the keys. Whatever we assume of its insides is in this file, graph.py,
resources.py and resubmission.py.

Snakemake's own triggers are off, and each rule's inputs are replaced by one function. It forces
a job whose key changed, and marks every input as `ancient` that is not about to be made anew.
"""

import json
import os
import shutil
from collections.abc import Callable
from copy import copy
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

from snakemake.io import ancient
from snakemake.iocontainers import InputFiles, Namedlist
from snakemake.logging import logger

from rashisa.app import resources, slurm_conf
from rashisa.app.graph import CHEAP, COSTLY, Graph, Node, Rule, Wildcards
from rashisa.app.resubmission import Resubmission
from rashisa.app.settings import check
from rashisa.app.status import companions
from rashisa.jobs import devices, frozen, run
from rashisa.jobs.errors import InputError
from rashisa.jobs.execute import LOCKS
from rashisa.jobs.job import FINISHED, NOT_BUILT
from rashisa.jobs.locks import require_locks

NO_GPU = (
    "This config needs a GPU, and this machine has none. On a cluster, add --profile slurm. "
    "To run on the CPU, add --configfile config/open.yaml or --configfile config/demo.yaml."
)


CHECKING = "RASHISA_CHECKING"


class Driver:
    latest: ClassVar["Driver | None"] = None
    """For `rashisa check`, which has no other way into a workflow that Snakemake has parsed."""

    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        self.workflow = workflow
        self.root = Path(os.path.relpath(str(workflow.basedir)))
        if not workflow.is_main_process:
            # Snakemake parses the workflow again on the node, perhaps hours later.
            config = json.loads((frozen.folder() / frozen.CONFIG).read_bytes())
            slurm_conf.save_for_srun(frozen.folder())
        self.settings = check(config)
        self.graph = Graph(
            self.settings, f"results/{self.settings.run}", self.root / frozen.SCRIPTS
        )
        self.requested: dict[Node, None] = {}
        """The jobs that the targets need, in order."""
        self.announces = CHECKING not in os.environ
        self.at_end: list[Callable[[bool], None]] = []
        """Each is told whether the run succeeded."""
        self._resubmission, self._prepared = Resubmission(self.settings.cluster), False
        os.environ.update(run.QUIET)
        Driver.latest = self

    @property
    def is_real_run(self) -> bool:
        """False in a dry run, for --dag and the like, and on a compute node."""
        workflow = self.workflow
        executes = workflow.executor_plugin is not None and not workflow.dryrun
        return bool(workflow.is_main_process and executes)

    @property
    def asks_the_hub(self) -> bool:
        return self.is_real_run or CHECKING in os.environ

    def _local_cores(self) -> int | None:
        """None where Slurm gives each job its own."""
        return int(self.workflow.cores) if self.is_real_run and self.workflow.local_exec else None

    def resource(self, node: Node, name: str) -> int:
        """What the job would ask for: `gpu`, `mem_mb`, `runtime` or `_cores`."""
        declared = self.workflow.get_rule(node.job.rule).resources[name]
        return int(declared.evaluate(Namedlist(fromdict=node.wildcards), attempt=1).value)

    def is_submitted(self, node: Node) -> bool:
        return node.job.rule not in self.workflow._localrules

    def take_over(self) -> None:
        """Call after the last rule."""
        for rule in self.workflow.rules:
            if rule.shellcmd in {CHEAP, COSTLY}:
                self.graph.rules.append(declared := copy(rule))
                resources.complete(rule, self._resubmission, partial(self._is_reused, declared))
                resources.share_cores(rule, self._local_cores)
                rule._input, rule.dependencies = InputFiles(), {}
                if self.workflow.is_main_process:
                    rule.set_input(self._decider(declared))
        self.workflow.onstart(self._start)
        self.workflow.onsuccess(lambda _log: self._finish(succeeded=True))
        self.workflow.onerror(lambda _log: self._finish(succeeded=False))

    def prepare(self) -> None:
        """Input functions call this first: Snakemake has no DAG and no executor while it parses."""
        if self._prepared:
            return
        options = self.workflow.dag_settings
        options.rerun_triggers = frozenset()
        self.graph.forced = {str(name) for name in options.forcerun}
        on_this_machine = self.is_real_run and self.workflow.local_exec
        if on_this_machine and self.settings.cluster.require_gpu and not devices.visible_gpus():
            raise InputError(NO_GPU)
        if self.is_real_run:
            for folder in [LOCKS, self.settings.cache_dir]:
                require_locks(folder)
            if not on_this_machine:
                slurm_conf.leave_the_surrounding_job()
        self._prepared = True

    def _decider(self, rule: Rule) -> Callable[[Wildcards], list[str]]:
        def inputs(wildcards: Wildcards) -> list[str]:
            self.prepare()
            graph = self.graph
            node = graph.node(rule, dict(wildcards.items()))
            if node.waits_for:
                raise InputError("\n".join(node.waits_for))
            self.requested[node] = None
            remade = {path for p in node.parents if graph.is_stale(p) for path in p.outputs}
            if graph.is_stale(node) and not remade:
                self._force(node)
            return [path if path in remade else ancient(path) for path in node.job.input_paths]

        return inputs

    def _force(self, node: Node) -> None:
        if not self.workflow.dag.forcefiles.issuperset(node.outputs):
            self.workflow.dag.forcefiles.update(node.outputs)
            # Snakemake itself can only say "Forced execution".
            if (change := self.graph.change(node)) not in {None, NOT_BUILT} and self.announces:
                logger.info(f"{min(node.outputs)} is out of date ({change})")

    def _is_reused(self, rule: Rule, wildcards: Wildcards) -> bool:
        """Snakemake asks again just before it submits a job, when the inputs are final."""
        if rule.shellcmd != COSTLY or (self.workflow.is_main_process and not self.asks_the_hub):
            return False
        values = dict(wildcards.items())
        if self.workflow.is_main_process:
            job = (node := self.graph.node(rule, values)).job
            # `rashisa check` asks only once, so it cannot tell for a job whose inputs will change.
            if not self.is_real_run and (
                node.waits_for or any(map(self.graph.is_stale, node.parents))
            ):
                return False
        else:
            job = frozen.job(str(rule.expand_log(values)[0]))
        if not all(Path(path).exists() for path in job.input_paths):
            return False
        return (job.work_folder(job.key(self.graph.scripts)) / FINISHED).exists()

    def _announce_models(self) -> None:
        """Before the first download starts, since the papers' models fill most home folders."""
        fetches = [node for node in self.requested if node.job.rule == "fetch_model"]
        if any(not node.job.input_paths and self.graph.is_stale(node) for node in fetches):
            from rashisa.app.disk import to_fetch  # slow to import

            for line in chain(*to_fetch(self.graph, fetches)):
                logger.warning(line)

    def _start(self, _log: str) -> None:
        self._announce_models()
        jobs = [node.job for node in self.graph.nodes.values()]
        options = self.workflow.dag_settings
        for node in self.requested:
            is_stale = self.graph.is_stale(node)
            if is_stale or options.forceall or options.forcetargets:
                if is_stale:  # or an old .tex would stand beside a new table
                    for path in (path for output in node.outputs for path in companions(output)):
                        Path(path).unlink(missing_ok=True)
                for copied in node.job.rescue_sheets():  # before Snakemake deletes the outputs
                    logger.warning(f"A sheet was changed in place. It is kept as {copied}.")
        plan = frozen.freeze(self.settings.model_dump(mode="json"), jobs, self.root)
        # The node's command line names these files, and fails on one that is half edited.
        self.workflow.config_settings.configfiles = [plan / frozen.CONFIG]
        if not self.workflow.local_exec:
            executor = self.workflow.scheduler._executor
            executor.snakefile = str(plan / "Snakefile")
            self._resubmission.watch(executor)
            slurm_conf.write_srun(plan)
            os.environ[run.SCHEDULED] = "1"

    def _finish(self, succeeded: bool) -> None:
        try:
            for callback in self.at_end:
                callback(succeeded)
        finally:
            shutil.rmtree(frozen.folder(), ignore_errors=True)
