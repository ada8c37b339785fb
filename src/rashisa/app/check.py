"""`rashisa check`: show what a run lacks and what it would do, before any job is submitted."""

import os
from collections import Counter
from pathlib import Path

from rashisa.app.disk import to_fetch
from rashisa.app.driver import Driver
from rashisa.app.findings import Findings, show
from rashisa.app.graph import Graph, Node
from rashisa.app.hours import gpu_hours
from rashisa.app.parts import Parts
from rashisa.app.plan import input_rows
from rashisa.app.preview import preview
from rashisa.app.undecided import undecided
from rashisa.jobs.job import NOT_BUILT, OLDER_RECORD, RECORD_FORMAT, UNKEYED, read_record


def _reason(graph: Graph, node: Node) -> str:
    record = read_record(node.job.record)
    if record.get("format", RECORD_FORMAT) < RECORD_FORMAT:
        return OLDER_RECORD
    return (graph.change(node) or "forced, or follows a rule of yours") if record else NOT_BUILT


def _jobs(driver: Driver, stale: list[Node]) -> Findings:
    graph = driver.graph
    counts = Counter((n.job.rule, n.resource("gpu"), _reason(graph, n)) for n in stale)
    ordered = sorted(counts.items(), key=lambda entry: (-entry[0][1], entry[0][0]))
    return Findings([f"{n:5} x {rule:26} GPUs: {gpus}   {why}" for (rule, gpus, why), n in ordered])


def _endpoint(node: Node) -> str | None:
    """The address that a job sends requests to. It is one of its params, or a field of one."""
    places = [node.job.settings, *(p for p in node.job.settings.values() if isinstance(p, dict))]
    return next((place["base_url"] for place in places if "base_url" in place), None)


def _requests(driver: Driver, stale: list[Node]) -> Findings:
    graph, lines, problems = driver.graph, [], []
    for node in graph.nodes.values():
        if not (url := _endpoint(node)) or not (node.waits_for or node in stale):
            continue
        (limits, _), name = node.job.settings[UNKEYED], Path(min(node.outputs)).name
        count, cap = input_rows(graph, node), limits["most_requests"]
        amount = f"at most {cap} (the cap; its items are not drawn yet)" if count is None else count
        lines.append(f"{node.job.rule} for {name}: {amount} to {url}")
        if count and count > cap:
            problems.append(f"{name} needs {count} requests, and most_requests is {cap}.")
        if (variable := limits["api_key_variable"]) and not os.environ.get(variable):
            problems.append(f"Set {variable} to your key for {url}.")
    return Findings([*lines, "Replies that are cached cost nothing."] if lines else [], problems)


def check(parts: Parts) -> bool:
    """Print what the planned run would do. Return True if no input is missing."""
    driver, graph = parts.driver, parts.driver.graph
    stale = driver.jobs_to_run()
    waits = [m for node in graph.nodes.values() for m in node.waits_for + node.goes_without]
    sections = {
        "Your data, as it was understood": preview(driver),
        "Jobs that would run": _jobs(driver, stale),
        "GPU hours, as estimated for an H200": gpu_hours(driver, stale),
        # This includes the downloads for tables that still wait for an input.
        "Disk space": to_fetch(graph, graph.nodes.values()),
        "Paid requests": _requests(driver, stale),
    }
    if any(node.job.rule == "judge_claims" for node in driver.requested):
        sections["Claims that this config cannot decide"] = Findings(undecided(parts.sources))
    return show(sections, "Missing", waits)
