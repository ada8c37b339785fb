"""The graph of jobs: which jobs are out of date, and which wait for a missing file."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from rashisa.app.insides import Labels, Rule
from rashisa.app.settings import Settings
from rashisa.app.status import companions
from rashisa.jobs.errors import InputError
from rashisa.jobs.frozen import COMMAND
from rashisa.jobs.job import CHANGED_CODE, NOT_BUILT, Job, paths_in

# A rule's `shell` says which kind of step it is. app/resources.py sets each kind's resources.
CHEAP, LARGE, COSTLY = (f"{COMMAND} # {kind}" for kind in ["cheap", "large", "costly"])
Wildcards = Any
"""The wildcards object that Snakemake passes to a rule's functions."""
Gate = Callable[[Labels], list[str]]
"""Maps a job's wildcards to the outputs of the checks that must pass before the job starts."""


def study_of(rule: Rule) -> str:
    """Return a rule's study, from its file: rules/STUDY.smk, or any file in rules/STUDY/."""
    return rule.file.stem if rule.file.parent.name == "rules" else rule.file.parent.name


def in_order(value: Any) -> str:
    """Wrap a param so that the order of its entries counts in the job's cache key."""
    return to_json(value).decode()


@dataclass(eq=False)
class Node:
    job: Job
    rule: Rule
    wildcards: Labels
    parents: list["Node"]
    waits_for: list[str]
    """A message for each missing input that prevents the job from running."""
    goes_without: list[str]
    """A message for each missing input that the job can do without, such as one model of many."""

    @property
    def outputs(self) -> set[str]:
        return set(self.job.outputs.values())

    def resource(self, name: str) -> int:
        return self.rule.resource(self.wildcards, name)

    def ancestry(self) -> Iterator["Node"]:
        """Yield this job and every job that it depends on, each once and the nearest first."""
        nodes, seen = [self], {self}
        for node in nodes:
            yield node
            nodes += [parent for parent in dict.fromkeys(node.parents) if parent not in seen]
            seen.update(node.parents)


@dataclass
class Graph:
    settings: Settings
    results: str
    scripts: Path
    rules: dict[str, Rule] = field(default_factory=dict)
    users_rules: list[Rule] = field(default_factory=list)
    """The user's own rules that write into `data_dir`."""
    missing: dict[str, str] = field(default_factory=dict)
    """Inputs that are not available now, each with a message that says how to get it."""
    given: set[str] = field(default_factory=set)
    """Files that a rule could make, but that must be used as they are."""
    readers: set[str] = field(default_factory=set)
    """The rules that read or check the user's data, and need no model."""
    gates: dict[str, Gate] = field(default_factory=dict)
    nodes: dict[tuple[str, ...], Node] = field(default_factory=dict)
    _changes: dict[Node, str | None] = field(default_factory=dict)
    _only_code: dict[Node, bool] = field(default_factory=dict)
    _left_out: list[list[str]] = field(default_factory=list)
    """A stack, with one list for each job being built: the messages of the inputs it omits."""

    def log_of(self, rule: Rule) -> str:
        """Return a rule's log path. It repeats the wildcard part of the first output's path."""
        wildcards = re.search(r"\{.*\}", rule.outputs[0])
        name = f"{rule.name}/{wildcards[0]}" if wildcards else rule.name
        return f"{self.results}/{study_of(rule)}/logs/{name}.log"

    def _identity(self, rule: Rule, wildcards: Labels) -> tuple[str, ...]:
        return rule.name, *filter(None, (wildcards[name] for name in sorted(wildcards)))

    def record_of(self, rule: Rule, wildcards: Labels) -> str:
        name = "/".join(self._identity(rule, wildcards))
        return f"{self.results}/{study_of(rule)}/provenance/{name}.json"

    def node(self, rule: Rule, wildcards: Labels) -> Node:
        if (identity := self._identity(rule, wildcards)) not in self.nodes:
            self.nodes[identity] = self._new_node(rule, wildcards)
        return self.nodes[identity]

    def _new_node(self, rule: Rule, wildcards: Labels) -> Node:
        self._left_out.append([])
        try:
            inputs, outputs, params, log = rule.expand(wildcards)
        finally:
            left_out = self._left_out.pop()
        paths = paths_in(inputs)
        made = {path: node for path in paths if (node := self.producer(path))}
        folders = [record for node in made.values() for record in node.job.pinned_folders]
        pins = (node.job for node in made.values() if node.job.rule == "fetch_model")
        folders += [pin.record for pin in pins if pin.input_paths]
        described = (file for output in outputs.values() for file in companions(output))
        is_costly = rule.command == COSTLY
        job = Job(
            rule=rule.name,
            script=f"{study_of(rule)}/{rule.name}.py",
            settings=json.loads(to_json(params)),
            inputs=inputs,
            outputs=outputs,
            log=log,
            record=self.record_of(rule, wildcards),
            work_root=str(self.settings.cache_dir / "work" / rule.name) if is_costly else None,
            labels={p: n.wildcards for p, n in made.items() if p.startswith(self.results)},
            companions={f: self.record_of(*found) for f in described if (found := self._maker(f))},
            pinned_folders=sorted(set(folders)),
        )
        waits = dict.fromkeys(message for path in paths for message in self.waits_for(path))
        return Node(job, rule, wildcards, list(made.values()), list(waits), left_out)

    def _maker(self, path: str) -> tuple[Rule, Labels] | None:
        for rule in self.rules.values():
            if (wildcards := rule.makes(path)) is not None:
                return rule, wildcards
        return None

    def producer(self, path: str) -> Node | None:
        found = None if path in self.given else self._maker(path)
        return self.node(*found) if found else None

    def is_made_by_user(self, path: str | Path) -> bool:
        return any(rule.makes(str(path)) is not None for rule in self.users_rules)

    def follows_users_rule(self, node: Node) -> bool:
        inputs = (path for each in node.ancestry() for path in each.job.input_paths)
        return bool(self.users_rules) and any(map(self.is_made_by_user, inputs))

    def waits_for(self, path: str) -> list[str]:
        if path in self.missing:
            return [self.missing[path]]
        node = self.producer(path)
        return node.waits_for if node else []

    def available(self, paths: list[str], needed: bool = True) -> list[str]:
        """Return the paths that do not wait for a missing input.

        If every path waits and at least one is `needed`, return them all, so that the calling job
        waits too.
        """
        ready = [path for path in paths if not self.waits_for(path)]
        if needed and not ready:
            return paths
        if self._left_out:
            self._left_out[-1] += [message for path in paths for message in self.waits_for(path)]
        return ready

    def _own_change(self, node: Node) -> str | None:
        for path in node.job.input_paths:
            if not Path(path).exists():
                if self.is_made_by_user(path):
                    return NOT_BUILT
                raise InputError(f"{path} does not exist, and {node.job.rule} needs it.")
        return node.job.change(self.scripts)

    def change(self, node: Node) -> str | None:
        """Return why a job's outputs are out of date, or None if they are up to date."""
        if node not in self._changes:
            earlier = sorted({parent.job.rule for parent in node.parents if self.is_stale(parent)})
            follows = f"follows {', '.join(earlier[:3])}" if earlier else None
            is_given = node.outputs <= self.given
            self._changes[node] = None if is_given else follows or self._own_change(node)
        return self._changes[node]

    def is_stale(self, node: Node) -> bool:
        return self.change(node) is not None

    def follows_only_code(self, node: Node) -> bool:
        """Return whether only cheap steps' code has changed upstream, as after an upgrade."""
        if node not in self._only_code:
            harmless = {None} if node.job.costly else {None, CHANGED_CODE}
            is_user_made = any(map(self.is_made_by_user, node.job.input_paths))
            self._only_code[node] = (
                all(map(self.follows_only_code, node.parents))
                and not is_user_made
                and (not self.is_stale(node) or self._own_change(node) in harmless)
            )
        return self._only_code[node]

    def forget_staleness(self) -> None:
        """Forget which jobs were out of date. Call this after jobs have run."""
        self._changes.clear()
