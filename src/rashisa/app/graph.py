"""Snakemake's rules seen as jobs with keys: which are stale, and which wait for a file."""

import json
import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from rashisa.app.settings import Settings
from rashisa.jobs.errors import InputError
from rashisa.jobs.job import Job

# -P keeps the working folder off the import path, so that the frozen code comes first.
CHEAP = (
    f"{shlex.quote(sys.executable)} -P -m rashisa.jobs.run {{log:q}} {{resources.gpu}} {{threads}}"
)
COSTLY = f"{CHEAP} # costly"

# Snakemake ships no types for these.
Rule = Any
Wildcards = Any


def study_of(rule: Rule) -> str:
    """A rule stands in rules/STUDY.smk, or in a file of rules/STUDY/."""
    file = Path(rule.snakefile)
    return file.stem if file.parent.name == "rules" else file.parent.name


@dataclass(eq=False)
class Node:
    job: Job
    study: str
    wildcards: dict[str, str]
    parents: list["Node"]
    waits_for: list[str]
    """A message for each missing input that keeps the job from running."""
    goes_without: list[str]
    """A message for each missing input that it runs without, such as one model of many."""

    @property
    def outputs(self) -> set[str]:
        return set(self.job.outputs.values())

    def ancestry(self) -> Iterator["Node"]:
        """This job and every job that it depends on, each once."""
        seen, pending = {self}, [self]
        while pending:
            yield (node := pending.pop())
            pending += [parent for parent in node.parents if parent not in seen]
            seen.update(node.parents)


@dataclass
class Graph:
    settings: Settings
    results: str
    scripts: Path
    rules: list[Rule] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)
    """Inputs that cannot be had now, each with the message that says how to get it."""
    given: set[str] = field(default_factory=set)
    """Files that a rule could make, but that are right as they stand."""
    forced: set[str] = field(default_factory=set)
    """The rules and files that the user forces on the command line."""
    nodes: dict[tuple[str, ...], Node] = field(default_factory=dict)
    _stale: dict[Node, bool] = field(default_factory=dict)
    _left_out: list[list[str]] = field(default_factory=list)
    """What `available` passed over, for each job whose inputs are being worked out."""

    def node(self, rule: Rule, wildcards: dict[str, str]) -> Node:
        values = [wildcards[name] for name in sorted(wildcards)]
        identity = (rule.name, *filter(None, values))
        if identity not in self.nodes:
            self._left_out.append([])
            try:
                job = self._job(rule, wildcards, "/".join(identity))
            finally:
                left_out = self._left_out.pop()
            made = {path: self.producer(path) for path in job.input_paths}
            parents = [node for node in made.values() if node]
            waits = [message for path in made for message in self.waits_for(path)]
            self.nodes[identity] = Node(
                job, study_of(rule), wildcards, parents, list(dict.fromkeys(waits)), left_out
            )
        return self.nodes[identity]

    def _job(self, rule: Rule, wildcards: dict[str, str], name: str) -> Job:
        study = study_of(rule)
        inputs = rule.expand_input(wildcards)[0]
        outputs = rule.expand_output(wildcards)[0]
        params = rule.expand_params(wildcards, inputs, outputs, job=None)[0]
        costly = rule.shellcmd == COSTLY
        return Job(
            rule=rule.name,
            script=f"{study}/{rule.name}.py",
            settings=json.loads(to_json(dict(params.items()))),
            inputs={
                name: str(value) if isinstance(value, str) else [str(path) for path in value]
                for name, value in inputs.items()
            },
            outputs={name: str(path) for name, path in outputs.items()},
            log=str(rule.expand_log(wildcards)[0]),
            record=f"{self.results}/{study}/provenance/{name}.json",
            work_root=str(self.settings.cache_dir / "work" / rule.name) if costly else None,
            survives_code_changes=costly and study in self.settings.keep_across_code_changes,
        )

    def producer(self, path: str) -> Node | None:
        if path not in self.given:
            for rule in self.rules:
                if rule.is_producer(path):
                    return self.node(rule, rule.get_wildcards(path))
        return None

    def waits_for(self, path: str) -> list[str]:
        if path in self.missing:
            return [self.missing[path]]
        node = self.producer(path)
        return node.waits_for if node else []

    def available(self, paths: list[str], needed: bool = True) -> list[str]:
        """Those that do not wait. If all do and one is `needed`, the job that asks waits too."""
        ready = [path for path in paths if not self.waits_for(path)]
        if needed and not ready:
            return paths
        if self._left_out:
            self._left_out[-1] += [message for path in paths for message in self.waits_for(path)]
        return ready

    def change(self, node: Node) -> str | None:
        """What changed in the job's own key. Its parents must be current."""
        for path in node.job.input_paths:
            if not Path(path).exists():
                raise InputError(f"{path} does not exist, and {node.job.rule} needs it.")
        return node.job.change(self.scripts)

    def forget_staleness(self) -> None:
        """After jobs have run."""
        self._stale.clear()
        self.forced.clear()

    def is_stale(self, node: Node) -> bool:
        if node not in self._stale:
            self._stale[node] = not node.outputs <= self.given and (
                not self.forced.isdisjoint({node.job.rule, *node.outputs})
                or any(self.is_stale(parent) for parent in node.parents)
                or self.change(node) is not None
            )
        return self._stale[node]
