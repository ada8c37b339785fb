"""Every use of the private API of Snakemake and of its Slurm plugin, with the reason for each.

The uses are numbered. tests/workflow/test_ordinary_snakemake.py says which test covers which.
"""

import sys
from collections.abc import Awaitable, Callable, Iterable
from contextlib import redirect_stdout
from copy import copy
from io import StringIO
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

import snakemake_executor_plugin_slurm as slurm_plugin
from snakemake.cli import args_to_api, main, parse_args
from snakemake.io import strip_wildcard_constraints
from snakemake.iocontainers import InputFiles, Namedlist
from snakemake.jobs import Job as SnakemakeJob
from snakemake.resources import Resources

Labels = dict[str, str]
"""A job's wildcards."""
Amount = Callable[[Labels, Callable[[], Any]], Any]
"""Computes a resource from a job's wildcards and a function that returns the amount asked for."""
States = dict[str, str]
"""Slurm's state of each job, by its id."""
Query = Callable[[str], Awaitable[States | None]]
THREADS = "_cores"
OURS = "rashisa_rule"


class Expanded(NamedTuple):
    inputs: dict[str, str | list[str]]
    outputs: dict[str, str]
    params: dict[str, Any]
    log: str


class Rule:
    """A Snakemake rule.

    1. Reading a rule. A cache key needs a job's inputs and params before Snakemake has built that
    job, and a table that waits for a file has no job at all. The public `rules.NAME` gives only the
    patterns of the inputs and params.
    """

    def __init__(self, rule: Any) -> None:
        self._live, self._declared = rule, copy(rule)
        self.name = rule.run_func.__code__.co_name.removeprefix("__rule_")
        """The name in the rule's own file, even if a `use rule` has renamed it."""
        self.file, self.command = Path(rule.snakefile), rule.shellcmd
        self.outputs = [str(strip_wildcard_constraints(output)) for output in rule.output]
        self.has_wildcards = bool(rule.wildcard_names)

    def makes(self, path: str) -> Labels | None:
        rule = self._declared
        return dict(rule.get_wildcards(path)) if rule.is_producer(path) else None

    def expand(self, labels: Labels) -> Expanded:
        rule = self._declared
        inputs, outputs = rule.expand_input(labels)[0], rule.expand_output(labels)[0]
        return Expanded(
            {n: str(v) if isinstance(v, str) else list(map(str, v)) for n, v in inputs.items()},
            {name: str(path) for name, path in outputs.items()},
            dict(rule.expand_params(labels, inputs, outputs, job=None)[0].items()),
            str(self._live.expand_log(labels)[0]),
        )

    def resource(self, labels: Labels, resource: str) -> int:
        """Return the amount of `threads`, `gpu`, `mem_mb` or `runtime` that a job would ask for."""
        rule = self._live
        job = {"input": InputFiles(), "attempt": 1, "threads": 1, "rulename": rule.name}
        stated = rule.resources[THREADS if resource == "threads" else resource]
        wildcards = Namedlist(fromdict=labels)
        return int(stated.evaluate(wildcards, async_run=rule.workflow.async_run, **job).value)

    # 2. Completing a rule. Inheriting with `use rule` cannot pass on a log, and would hide which
    # rules are costly.

    def is_overridden(self, resource: str) -> bool:
        """Return whether the user set the resource with --set-threads or --set-resources."""
        given, name = self._live.workflow.resource_settings, self._live.name
        if resource == "threads":
            return name in given._parsed_overwrite_threads
        return resource in given._parsed_overwrite_resources.get(name, {})

    def states(self, resource: str) -> bool:
        """Return whether the rule or the user sets the resource. Defaults do not count."""
        info = self._live.ruleinfo
        own = Resources.from_mapping(info.resources[1] if info.resources else {})
        in_rule = info.threads is not None if resource == "threads" else resource in own
        return in_rule or self.is_overridden(resource)

    def set_resource(self, resource: str, amount: Amount, default: Any = None) -> None:
        name = THREADS if resource == "threads" else resource
        stated = self._live.resources[name] if self.states(resource) else None

        def evaluate(wildcards: Any, **job: Any) -> Any:
            def asked() -> Any:
                return default if stated is None else stated.evaluate(wildcards, **job).value

            return amount(dict(wildcards.items()), asked)

        self._live.resources[name] = evaluate

    def complete(self, log: str, is_local: bool, inputs: Callable[[Labels], list[str]]) -> None:
        """Give the rule a log, and replace its inputs with the function `inputs`.

        That function can tell the user why a table waits.
        """
        rule = self._live
        setattr(rule, OURS, self)
        if not rule.log:
            rule.log_modifier = rule.output_modifier
            rule.set_log(log)
        if is_local:
            rule.workflow.localrules(rule.name)
        rule._input, rule.dependencies = InputFiles(), {}
        rule.set_input(lambda wildcards: inputs(dict(wildcards.items())))


def _ours(job: Any) -> tuple[Rule, Labels] | None:
    rule = None if job.is_group() else getattr(job.rule, OURS, None)
    return (rule, dict(job.wildcards_dict or {})) if rule else None


def _leave_our_outputs_alone() -> None:
    """Stop Snakemake from comparing the time stamps of our outputs, and from deleting them.

    3. Snakemake lets no rule opt out of either. Cache keys decide when our jobs run, and each job
    replaces its own outputs once the new ones are complete. A failed download therefore erases no
    file, and a sheet that someone has saved is never lost.
    """

    def except_for_ours(usual: Callable[..., Any], instead: Any) -> Callable[..., Any]:
        async def method(job: Any, *arguments: Any) -> Any:
            return instead if _ours(job) else await usual(job, *arguments)

        return method

    age = except_for_ours(SnakemakeJob.output_mintime.fget, inf)
    SnakemakeJob.output_mintime = property(age)
    for name in ["remove_existing_output", "cleanup"]:
        setattr(SnakemakeJob, name, except_for_ours(getattr(SnakemakeJob, name), None))


_leave_our_outputs_alone()


class Workflow:
    def __init__(self, workflow: Any) -> None:
        self._workflow = workflow
        self.folder = Path(str(workflow.basedir))
        """The folder of the Snakefile that the user ran."""

    # 4. Reading how Snakemake was started. A Snakefile has no public way to find that out.

    @property
    def is_main_process(self) -> bool:
        return bool(self._workflow.is_main_process)

    @property
    def is_imported(self) -> bool:
        """Whether another workflow imports our Snakefile as a module.

        Our Snakefile always loads our rules as a module, so one level of nesting is normal.
        """
        return len(self._workflow.modifier_stack) > 2

    @property
    def config_from_command_line(self) -> dict[str, Any]:
        """Snakemake does not pass this config to a module that has no `config` directive."""
        return dict(self._workflow.config_settings.overwrite_config or {})

    @property
    def executor(self) -> str | None:
        """The executor's name. It is None for --summary, --dag and the like, which run no job."""
        plugin = self._workflow.executor_plugin
        return None if plugin is None else str(plugin.name)

    @property
    def cores(self) -> int:
        return int(self._workflow.cores)

    @property
    def latency_seconds(self) -> int:
        return int(self._workflow.execution_settings.latency_wait)

    def unusual_options(self) -> dict[str, bool]:
        """Return, for each option that we refuse, whether it applies to one of our rules."""
        workflow = self._workflow
        ours = [rule for rule in workflow.rules if hasattr(rule, OURS)]
        deployed = {r for r in workflow.rules if r.conda_env or r.container_img or r.env_modules}
        grouped = workflow.group_settings.overwrite_groups if workflow.group_settings else {}
        return {
            "--touch": self.executor == "touch",
            "--executor": self.executor not in {None, "local", "dryrun", "touch", "slurm"},
            "--sdm": bool(workflow.deployment_settings.deployment_method)
            and not (deployed and deployed.isdisjoint(ours)),
            "--no-hooks": bool(self.executor and workflow.execution_settings.no_hooks),
            "--groups": any(rule.group or rule.name in grouped for rule in ours),
            "--slurm-array-jobs": bool(getattr(workflow.executor_settings, "array_jobs", None)),
        }

    def new_rules(self, commands: Iterable[str]) -> list[Rule]:
        """Return the rules that have one of these shell commands and are not completed yet."""
        rules = (rule for rule in self._workflow.rules if not hasattr(rule, OURS))
        return [Rule(rule) for rule in rules if rule.shellcmd in commands]

    def users_rules(self) -> list[Rule]:
        rules = (rule for rule in self._workflow.rules if not hasattr(rule, OURS))
        return [Rule(rule) for rule in rules if rule.output]

    def judge_by_keys(self, change: Callable[[Rule, Labels], str]) -> None:
        """Make Snakemake's rerun triggers follow our cache keys, for our rules only.

        5. Snakemake's own triggers miss changes in modules and nested settings, and their state is
        lost with the .snakemake folder. --rerun-triggers would turn them off for the user's rules
        too.
        """

        def except_for_ours(usual: Callable[..., Any], cause: str) -> Callable[..., Any]:
            def has_changed(job: Any, file: Any = None) -> Any:
                return change(*ours).startswith(cause) if (ours := _ours(job)) else usual(job, file)

            return has_changed

        records = self._workflow.persistence
        for name, cause in [
            ("params_changed", "changed setting"),
            ("_input_changed", "changed input"),
            ("_code_changed", "changed code"),
        ]:
            setattr(records, name, except_for_ours(getattr(records, name), cause))

    def force(self, outputs: Iterable[str]) -> None:
        """Force the jobs that make these outputs, as --forcerun does.

        6. Touching a stamp file would not work where an output has a time stamp in the future.
        """
        self._workflow.dag.forcefiles.update(outputs)

    def jobs_to_run(self) -> list[tuple[Rule, Labels]]:
        """Return our jobs that will run.

        7. Only Snakemake knows which they are after --until, --forcerun and the user's own rules.
        """
        dag = self._workflow.dag
        return list(
            filter(
                None, map(_ours, sorted(dag.needrun_jobs(exclude_finished=False), key=dag.jobid))
            )
        )

    def forced_jobs(self) -> list[tuple[Rule, Labels]]:
        dag = self._workflow.dag
        jobs = (j for j in dag.jobs if j.rule in dag.forcerules or dag.forcefiles & set(j.output))
        return list(filter(None, map(_ours, jobs)))

    def add_hooks(self, start: Callable[[], None], end: Callable[[bool], None]) -> None:
        """Call `start` and `end` before the user's own handlers.

        8. Our own `onstart`, `onsuccess` and `onerror` would replace the user's, and Snakemake
        ignores those of a module.
        """

        def before(theirs: Callable[[Any], None], ours: Callable[[], None]) -> Any:
            def hook(log: Any) -> None:
                ours()
                theirs(log)

            return hook

        workflow = self._workflow
        workflow._onstart = before(workflow._onstart, start)
        workflow._onsuccess = before(workflow._onsuccess, lambda: end(True))
        workflow._onerror = before(workflow._onerror, lambda: end(False))

    @property
    def slurm(self) -> "Slurm":
        """The Slurm executor. It exists only once a run with that executor has started."""
        return Slurm(self._workflow)


class Failure(NamedTuple):
    """A job that Slurm ended, or that failed there."""

    job: tuple[Rule, Labels]
    slurm_id: str | None
    message: str
    mem_mb: int


class Slurm:
    def __init__(self, workflow: Any) -> None:
        self._workflow, self._executor = workflow, workflow.scheduler._executor
        self.name: str = self._executor.run_uuid
        """The Slurm job name that all jobs of this run share."""

    def run_directly(self, command: Callable[[str, int, int], str]) -> None:
        """Make Slurm run our jobs' commands directly.

        9. Otherwise Snakemake starts twice on the compute node. There it reads the config again,
        which may have been edited, and deletes the job's outputs, which a later run may have
        written.
        """
        usual = self._executor.format_job_exec
        first = self._workflow.remote_execution_settings.precommand

        def format_job_exec(job: Any) -> str:
            if not _ours(job):
                return str(usual(job))
            own = command(str(job.log[0]), job.resources["gpu"], job.threads)
            return f"{first} && {own}" if first else own

        self._executor.format_job_exec = format_job_exec

    def resubmit_if(self, should_resubmit: Callable[[Failure], bool]) -> None:
        """Submit a failed job again if the given function approves.

        10. Snakemake's `retries` would repeat every failed job, even one with a bad input.
        """
        report = self._executor.report_job_error

        def decide(info: Any, msg: str | None = None, **details: Any) -> None:
            job, ours = info.job, _ours(info.job)
            if ours and should_resubmit(
                Failure(ours, info.external_jobid, msg or "", job.resources["mem_mb"])
            ):
                # This gives the job one more attempt, and makes Snakemake compute its resources
                # again.
                job.attempt = 0
            report(info, msg, **details)

        self._executor.report_job_error = decide

    def correct_states(self, correct: Callable[[States, Query], Awaitable[States]]) -> None:
        """Pass the job states that Slurm reports through `correct`.

        11. The plugin treats a state that it does not know as running, and then waits for ever.
        """
        usual = slurm_plugin.query_job_status

        async def query_job_status(command: str, log: Any) -> tuple[States | None, Any]:
            async def query(other: str) -> States | None:
                found: States | None = (await usual(other, log))[0]
                return found

            states, seconds = await usual(command, log)
            return states and await correct(states, query), seconds

        slurm_plugin.query_job_status = query_job_status


def dry_run(arguments: list[str]) -> bool:
    """Do a dry run with these command-line arguments, and return whether it succeeded.

    12. Snakemake's public API accepts neither a command line nor a profile.
    """
    parser, options = parse_args([*arguments, "--dry-run", "--quiet", "rules", "progress", "host"])
    with redirect_stdout(said := StringIO()):
        has_planned = bool(args_to_api(options, parser))
    if not has_planned:
        print(said.getvalue(), file=sys.stderr)
    return has_planned


def run_here(arguments: list[str]) -> int:
    """13. Run Snakemake's command in this process, and return its exit status.

    Its messages can be filtered and counted only from inside its own process.
    """
    try:
        main(arguments)
    except SystemExit as ending:
        return ending.code if isinstance(ending.code, int) else int(ending.code is not None)
    return 0
