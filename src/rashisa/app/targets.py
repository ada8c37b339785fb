"""What `all` and each study's target build, and what they say about the rest."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import get_args

from snakemake.logging import logger

from rashisa.app.driver import Driver
from rashisa.app.graph import Wildcards
from rashisa.app.settings import Study
from rashisa.app.status import TableStatus
from rashisa.jobs import code

STUDIES: tuple[str, ...] = get_args(Study)
DELIVERED = ["tables", "figures", "tasks", "lists"]


class Targets:
    def __init__(self, driver: Driver) -> None:
        self.driver, self.graph = driver, driver.graph
        self.statuses = cache(self._statuses)
        self._asked_for: list[str] = []

    def deliver(self, paths: Iterable[str]) -> None:
        """Add outputs of a rule with wildcards. Those of other rules are found by their folder."""
        self._asked_for += map(str, paths)

    def retire(self, sheets: Iterable[str], filled: bool) -> None:
        """People's work is paid for, so a sheet that they have filled is never drawn again."""
        if filled:
            self.graph.given.update(map(str, sheets))

    def _status(self, study: str, path: str) -> TableStatus:
        table = self.graph.producer(path)
        assert table is not None
        nodes = list(table.ancestry())
        may_be_kept = {
            job.record: code.digest(self.graph.scripts / job.script, costly=True)
            for job in (node.job for node in nodes if node.job.survives_code_changes)
        }
        return TableStatus(
            study=study,
            path=path,
            waits_for=table.waits_for,
            goes_without=sorted({message for node in nodes for message in node.goes_without}),
            may_be_kept={} if table.waits_for else may_be_kept,
        )

    def _statuses(self, study: str) -> list[TableStatus]:
        folders = tuple(f"{self.graph.results}/{study}/{kind}/" for kind in DELIVERED)
        fixed = [
            str(o) for rule in self.graph.rules if not rule.has_wildcards() for o in rule.output
        ]
        paths = [path for path in fixed + self._asked_for if path.startswith(folders)]
        statuses = [self._status(study, path) for path in paths if path not in self.graph.given]
        for status in statuses if self.driver.workflow.is_main_process else []:
            for message in status.waits_for:
                logger.warning(f"{status.path} waits: {message}")
            for message in status.goes_without:
                logger.warning(f"{status.path} lacks some rows: {message}")
            # Here and not in a job, since there may be nothing else to run. Sheets may be in use.
            if status.waits_for and self.driver.is_real_run and "/tasks/" not in status.path:
                Path(status.path).unlink(missing_ok=True)
        return statuses

    def tables(self, *studies: str) -> Callable[[Wildcards], list[str]]:
        """An input function: what these studies can deliver now."""

        def buildable(_wildcards: Wildcards) -> list[str]:
            self.driver.prepare()
            return [s.path for study in studies for s in self.statuses(study) if not s.waits_for]

        return buildable

    def all_statuses(self, _wildcards: Wildcards) -> list[TableStatus]:
        return [status for study in STUDIES for status in self.statuses(study)]
