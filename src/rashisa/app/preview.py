"""Show how the user's data is read. `rashisa check` runs the rules' own scripts for this."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from logging.handlers import BufferingHandler
from pathlib import Path
from sys import maxsize

from rashisa.app.driver import Driver
from rashisa.app.findings import Findings
from rashisa.app.graph import Graph, Node, study_of
from rashisa.files.limits import MEGABYTE
from rashisa.jobs.errors import InputError
from rashisa.jobs.execute import call_script
from rashisa.jobs.progress import understood

LARGEST_BYTES = 200 * MEGABYTE
"""A larger input would take too long, and need too much memory for a login node."""


@contextmanager
def _capturing_log() -> Iterator[list[logging.LogRecord]]:
    handler, level = BufferingHandler(maxsize), understood.level
    understood.addHandler(handler)
    understood.setLevel(logging.INFO)
    understood.propagate = False
    try:
        yield handler.buffer
    finally:
        understood.removeHandler(handler)
        understood.setLevel(level)
        understood.propagate = True


class _Preview:
    def __init__(self, graph: Graph, scratch: Path) -> None:
        self.graph, self.scratch = graph, scratch
        self.lines: list[str] = []
        self.problems: list[str] = []
        self.run = cache(self._run)

    def _ready(self, path: str) -> Path | None:
        """Return a path at which this input can be read now, or None if there is none."""
        maker = self.graph.producer(path)
        if maker and self.graph.is_stale(maker):
            return self.run(maker).get(path) if maker.job.rule in self.graph.readers else None
        return Path(path) if Path(path).exists() else None

    def _run(self, node: Node) -> dict[str, Path]:
        """Run a job, and return where each output was written.

        It is empty if the job failed or could not run.
        """
        job = node.job
        gate = self.graph.gates.get(job.rule)
        if not all(
            map(self._ready, self.graph.available(gate(node.wildcards), False) if gate else [])
        ):
            return {}
        title = " ".join([f"{study_of(node.rule)}: {job.rule}", *node.wildcards.values()])
        found = {path: ready for path in job.input_paths if (ready := self._ready(path))}
        if set(job.input_paths) - set(found):
            self.lines.append(f"{title}: not tried, since an earlier step must come first.")
            return {}
        if sum(path.stat().st_size for path in found.values()) > LARGEST_BYTES:
            self.lines.append(f"{title}: too large to try here. A run checks it before any model.")
            return {}
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        outputs = {name: folder / (name + Path(path).suffix) for name, path in job.outputs.items()}
        inputs = {
            name: found[paths] if isinstance(paths, str) else [found[path] for path in paths]
            for name, paths in job.inputs.items()
        }
        written = {job.outputs[name]: path for name, path in outputs.items()}
        labels = {str(found[path]): own for path, own in job.labels.items()}
        with _capturing_log() as said:
            try:
                call_script(replace(job, labels=labels), self.graph.scripts, inputs | outputs)
            except InputError as error:
                self.problems.append(str(error))
                understood.info("Refused. The cause is at the end.")
                written = {}
        lines = [f"  {record.getMessage()}" for record in said]
        # Skip repeats of the check's own lines.
        if lines and not (gate and lines[0] in self.lines):
            self.lines += [title, *lines]
        return written


def preview(driver: Driver) -> Findings:
    """Try the jobs that read the user's data, but not those that read only our downloads."""
    graph = driver.graph
    downloads = driver.settings.cache_dir / "downloads"

    def is_own(path: str) -> bool:
        return not graph.producer(path) and not Path(path).is_relative_to(downloads)

    with tempfile.TemporaryDirectory() as scratch:
        trial = _Preview(graph, Path(scratch))
        for node in sorted(driver.requested, key=lambda node: study_of(node.rule)):
            behind = (path for each in node.ancestry() for path in each.job.input_paths)
            if node.job.rule in graph.readers and any(map(is_own, behind)):
                trial.run(node)
    return Findings(trial.lines, trial.problems)
