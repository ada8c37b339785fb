"""Connect our rules to Snakemake, so that a job runs whenever its cache key has changed.

The user's own rules are not changed, whether they come before or after ours.
"""

import os
from collections.abc import Callable
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from snakemake.logging import logger

from rashisa import ROOT
from rashisa.app import slurm_conf
from rashisa.app.graph import CHEAP, COSTLY, LARGE, Graph, Node
from rashisa.app.insides import Labels, Rule, Workflow
from rashisa.app.layers import layered
from rashisa.app.resources import Requests
from rashisa.app.resubmission import Resubmission
from rashisa.app.settings import check
from rashisa.jobs import devices, frozen, run
from rashisa.jobs.collector import spare_what_is_loaded
from rashisa.jobs.errors import InputError
from rashisa.jobs.execute import LOCKS
from rashisa.jobs.job import NOT_BUILT, Job
from rashisa.jobs.locks import require_locks

CHECKING = "RASHISA_CHECKING"
NO_GPU = (
    "This config needs a GPU, and this machine has none. On a cluster, add --profile slurm. "
    "To run on the CPU, add --configfile config/open.yaml or --configfile config/demo.yaml, or "
    "put `cluster: {require_gpu: false}` into your own config."
)
LATE_CONFIG = (
    "The config changed after rashisa's rules had read it. In the Snakefile, put each "
    "`configfile:` and each change to `config` before rashisa is included."
)
REFUSED = {
    "--touch": "A result is current only if its record says that these settings made it.",
    "--executor": "The executors are local and slurm.",
    "--sdm": "They run in Snakemake's own environment. It works where only your rules name one.",
    "--no-hooks": "Their jobs run from a copy that is made when the run starts.",
    "--groups": "Each of their jobs is submitted by itself.",
    "--slurm-array-jobs": "Every task of an array would get the first one's GPUs and memory.",
    "prefix": "Set run, data_dir and cache_dir in the module's config instead.",
}


def nearby(path: Path) -> Path:
    """Make a path relative if it is inside the working folder, for messages and records."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


class Driver:
    def __init__(self, workflow: Any, config: dict[str, Any]) -> None:
        spare_what_is_loaded()
        self.workflow = Workflow(workflow)
        config |= layered(self.workflow, config)  # The user's own rules read it too.
        self.settings, self._config, self._config_as_read = check(config), config, deepcopy(config)
        self.graph = Graph(self.settings, f"results/{self.settings.run}", ROOT / frozen.SCRIPTS)
        self.requested: dict[Node, None] = {}
        """The jobs that the targets need, in order, including those that are up to date."""
        self.announces = CHECKING not in os.environ
        self.before_planning: list[Callable[[], None]] = []
        """Callbacks that run once the user's rules have been parsed."""
        self.at_end: Callable[[bool], None] = lambda _succeeded: None
        self._resubmission = Resubmission(self.graph)
        self._requests = Requests(self.graph, self._resubmission, self._is_reused)
        self._planned: dict[Node, Job] = {}
        self._held, self._prepared = ExitStack(), False
        os.environ.update(run.QUIET)
        if not self.workflow.is_main_process:
            slurm_conf.save_for_srun()

    @property
    def is_real_run(self) -> bool:
        """False in a dry run, for --dag and the like, and on a compute node."""
        return self.workflow.is_main_process and self.workflow.executor not in {None, "dryrun"}

    @property
    def asks_the_hub(self) -> bool:
        return self.is_real_run or CHECKING in os.environ

    def resource(self, name: str) -> Path:
        """Find a path under resources/, first in the working folder and then in the package."""
        own = self.workflow.folder / "resources" / name
        return nearby(own if own.exists() else ROOT / "resources" / name)

    def jobs_to_run(self) -> list[Node]:
        return [self.graph.node(*job) for job in self.workflow.jobs_to_run()]

    def take_over(self) -> None:
        """Give our rules their logs, resources and input functions. Call it after the last one."""
        for rule in self.workflow.new_rules([CHEAP, LARGE, COSTLY]):
            self.graph.rules[rule.name] = rule
            self._requests.complete(rule)
            inputs = partial(self._inputs, rule)
            rule.complete(self.graph.log_of(rule), is_local=rule.command == CHEAP, inputs=inputs)

    def prepare(self) -> None:
        """Do the setup that needs Snakemake's DAG and executor.

        Neither exists while the Snakefile is parsed, so every input function calls this first.
        """
        if self._prepared:
            return
        workflow, graph = self.workflow, self.graph
        if any(self._config.get(name) != read for name, read in self._config_as_read.items()):
            raise InputError(LATE_CONFIG)
        places = (graph.results, str(self.settings.cache_dir))
        has_prefix = not all(rule.outputs[0].startswith(places) for rule in graph.rules.values())
        for option, is_used in (workflow.unusual_options() | {"prefix": has_prefix}).items():
            if is_used:
                raise InputError(f"rashisa's rules do not work with {option}. {REFUSED[option]}")
        if self.is_real_run:
            is_local = workflow.executor == "local"
            if is_local and self.settings.cluster.require_gpu and not devices.visible_gpus():
                raise InputError(NO_GPU)
            for folder in [LOCKS, self.settings.cache_dir]:
                require_locks(folder)
            if not is_local:
                slurm_conf.leave_the_surrounding_job()
            frozen.end_abandoned_runs()
        graph.users_rules = [
            rule
            for rule in workflow.users_rules()
            if any(Path(output).is_relative_to(self.settings.data_dir) for output in rule.outputs)
        ]
        for callback in self.before_planning:
            callback()
        workflow.judge_by_keys(lambda *job: graph.change(graph.node(*job)) or "")
        workflow.add_hooks(self._start, self._finish)
        self._prepared = True

    def _inputs(self, rule: Rule, wildcards: Labels) -> list[str]:
        """Return a job's inputs, and force the job if it is out of date.

        Only the first such job in a chain is forced. Snakemake itself runs the jobs after it.
        """
        self.prepare()
        node = self.graph.node(rule, wildcards)
        if node.waits_for:
            raise InputError("\n".join(node.waits_for))
        is_new, self.requested[node] = node not in self.requested, None
        change = self.graph.change(node)
        if is_new and change and not any(map(self.graph.is_stale, node.parents)):
            self.workflow.force(node.outputs)
            if change != NOT_BUILT and self.announces:  # Snakemake says only "Forced execution".
                logger.info(f"{min(node.outputs)} is out of date ({change})")
        gate = self.graph.gates.get(rule.name) if change else None
        checks = self.graph.available(gate(wildcards), needed=False) if gate else []
        return node.job.input_paths + checks

    def _is_reused(self, node: Node) -> bool:
        """Return whether a costly job can reuse a finished result.

        In a real run, this is called again just before the job is submitted, when its inputs are
        final.
        """
        job, graph = node.job, self.graph
        if not job.costly or not self.asks_the_hub or node.waits_for:
            return False
        if not self.is_real_run and (
            any(map(graph.is_stale, node.parents)) or graph.follows_users_rule(node)
        ):
            return False
        if not all(Path(path).exists() for path in job.input_paths):
            return False
        is_current = node in self._planned and self._planned[node].is_still_current(graph.scripts)
        return is_current or job.finished_work(job.key(graph.scripts)) is not None

    def _announce_models(self, running: list[Node]) -> None:
        """Show the models' size before any download, since they can fill a home folder."""
        if fetches := [n for n in running if n.job.rule == "fetch_model" and not n.job.input_paths]:
            from rashisa.app.disk import to_fetch  # slow to import

            for line in chain(*to_fetch(self.graph, fetches)):
                logger.warning(line)

    def _start(self) -> None:
        running, on_slurm = self.jobs_to_run(), self.workflow.executor == "slurm"
        self._announce_models(running)
        variables = {run.LATENCY: str(self.workflow.latency_seconds)}
        variables |= {run.SCHEDULED: "1"} if on_slurm else {}
        variables |= {run.GPUS_REQUIRED: "1"} if self.settings.cluster.require_gpu else {}
        forced = {self.graph.node(*job) for job in self.workflow.forced_jobs()}
        self._planned = {
            n: replace(n.job, is_forced=n in forced) for n in self.graph.nodes.values()
        }
        jobs = list(self._planned.values())
        plan = self._held.enter_context(frozen.freezing(jobs, ROOT, variables))
        if on_slurm:
            slurm = self.workflow.slurm
            (plan / frozen.SLURM_NAME).write_text(slurm.name)
            slurm.run_directly(frozen.command)
            self._resubmission.watch(slurm)
        else:
            self._requests.share(self.workflow.cores, running)

    def _finish(self, succeeded: bool) -> None:
        with self._held:
            self.at_end(succeeded)
