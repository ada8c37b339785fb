"""The end of a run: bring the report up to date, and give the results and any failure's cause."""

from dataclasses import replace
from pathlib import Path

from snakemake.logging import logger

from rashisa.app.graph import Node
from rashisa.app.status import StudyStatus, TableStatus, companions, set_aside
from rashisa.app.summary import IS_SUMMARY, summary
from rashisa.app.targets import Targets
from rashisa.jobs import failures
from rashisa.jobs.errors import InputError
from rashisa.jobs.job import is_sheet
from rashisa.jobs.outputs import beside

NOT_BUILT = "Not built yet with the present settings, inputs and code."


class Ending:
    def __init__(self, targets: Targets) -> None:
        self.targets, self.driver, self.graph = targets, targets.driver, targets.graph
        self.report, self.report_files = targets.report, [targets.report, targets.claims]

    def _if_current(self, path: str | None) -> str | None:
        return path if path and self.targets.is_current(path) else None

    def _settled(self, status: TableStatus, failed: list[Node]) -> TableStatus:
        files = [status.path, *companions(status.path)]
        if status.waits_for or all(map(self.targets.is_current, files)):
            return status
        behind = {node for file in files for node in self.targets.node(file).ancestry()}
        cause = next((node.job for node in failed if node in behind), None)
        if cause and not is_sheet(Path(status.path)) and not self.targets.is_current(status.path):
            set_aside(Path(status.path))
        # The page names only the log, since the error could quote licensed text or an id.
        absent = f"{cause.rule} failed. Its log: {cause.log}" if cause else NOT_BUILT
        return replace(status, absent=absent)

    def _write_report(self, failed: list[Node]) -> None:
        from rashisa.app.page import write_report  # slow to import

        studies: list[StudyStatus] = [
            replace(
                study,
                results=[self._settled(status, failed) for status in study.results],
                verdicts=self._if_current(study.verdicts),
            )
            for study in self.targets.studies()
        ]
        job = self.targets.node(self.report).job
        Path(job.record).unlink(missing_ok=True)  # The next whole run then writes the report again.
        outputs = {name: Path(path) for name, path in job.outputs.items()}
        partial = {name: beside(path) for name, path in outputs.items()}
        targets, run = self.targets, self.graph.settings.run
        write_report(
            targets.templates,
            targets.terms,
            targets.manuals,
            targets.criteria,
            run,
            studies,
            **partial,
        )
        for name, path in outputs.items():
            partial[name].replace(path)

    def finish(self, succeeded: bool) -> None:
        causes = {node: failures.cause(node.job.log) for node in self.driver.requested}
        failed = [node for node, cause in causes.items() if cause]
        self.driver.announces = False
        self.graph.forget_staleness()
        if not succeeded or Path(self.report).exists():
            try:
                if not self.targets.is_current(self.report):
                    self._write_report(failed)
            except (InputError, OSError) as error:
                for path in self.report_files:
                    Path(path).unlink(missing_ok=True)
                logger.warning(f"The report could not be written: {error}")
        logger.info("\n".join(summary(self.targets)), extra={IS_SUMMARY: True})
        for message in self.targets.announced:  # The first mention has scrolled away by now.
            logger.warning(f"Still missing: {message}")
        for node in failed:
            logger.error(f"{node.job.rule} failed: {causes[node]}\nIts log: {node.job.log}")
