"""What `all` and each study's target build, and what they say about the rest."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path

from snakemake.logging import logger

from rashisa import ROOT
from rashisa.app.differences import differences, settings_used
from rashisa.app.graph import Gate, Node, Wildcards, in_order
from rashisa.app.settings import STUDIES
from rashisa.app.sources import Sources
from rashisa.app.status import (
    SCORECARD,
    StudyStatus,
    TableStatus,
    cited_rows_module,
    companions,
    set_aside,
)
from rashisa.app.undecided import lacking
from rashisa.files.documents import read_yaml
from rashisa.jobs.errors import InputError
from rashisa.jobs.job import is_sheet, read_record, record_files
from rashisa.jobs.outputs import DELIVERED
from rashisa.report.papers import Criteria, Paper
from rashisa.report.provenance import Lineage

IS_REPEAT = "is_repeat"
"""The field that marks a warning about a missing input that an earlier warning has named."""
TEMPLATES = ["report.html.jinja", "report/claims.html.jinja", "report/results.html.jinja"]
TEMPLATES += ["report/style.css"]


def figures(study_folder: str, *names: str) -> dict[str, str]:
    """A rule's outputs for these figures."""
    return {
        f"{name}_{kind}": f"{study_folder}/figures/{name}.{kind}"
        for name in names
        for kind in ["png", "pdf"]
    }


class Targets:
    def __init__(self, sources: Sources) -> None:
        self.sources, self.driver, self.graph = sources, sources.driver, sources.graph
        self.statuses, self.paper = cache(self._statuses), cache(self._paper)
        self.report, self.claims = (
            f"{self.graph.results}/{n}" for n in ["report.html", "claims.csv"]
        )
        settings = self.graph.settings
        studies = (study for study in STUDIES if study in settings.studies)
        self.reported = [*[SCORECARD] * bool(settings.scorecard.models), *studies]
        """The parts of the report."""
        self.manuals = [ROOT / f"docs/{name}.md" for name in self.reported if name != SCORECARD]
        self.terms = ROOT / "docs/terms.md"
        self.templates = list(map(self.driver.resource, TEMPLATES))
        self.cited_rows = list(filter(None, map(cited_rows_module, self.reported)))
        self.announced: dict[str, None] = {}
        self.evidence: dict[str, dict[str, list[str]]] = {}
        """For each study, the files of each table that its claims.py reads."""
        self._asked_for: dict[str, None] = {}

    def deliver(self, paths: Iterable[str]) -> None:
        """Add outputs of a rule with wildcards. Those of other rules are found by their folder."""
        self._asked_for |= dict.fromkeys(map(str, paths))

    def check_data(self, *rules: str, before: Mapping[str, Gate] | None = None) -> None:
        """Name the rules that read or check the user's data, so that `rashisa check` runs them.

        `before` gives other rules files to wait for, which stay out of their keys.
        """
        self.graph.readers.update(rules)
        self.graph.gates |= before or {}

    def retire(self, sheets: Iterable[str], is_filled: Callable[[], bool]) -> None:
        """Never write these sheets again once people have filled them in."""

        def if_filled() -> None:
            if is_filled():
                self.graph.given.update(map(str, sheets))

        self.driver.before_planning.append(if_filled)

    def node(self, path: str) -> Node:
        node = self.graph.producer(path)
        assert node is not None
        return node

    def is_current(self, path: str) -> bool:
        try:
            return not self.graph.is_stale(self.node(path))
        except InputError:  # One of its inputs is gone.
            return False

    def _drawn_from(self, figure: Node) -> list[str]:
        """The tables and lists that a figure's job writes, or else those that it reads."""
        written, read = (
            [
                path
                for path in paths
                if path.endswith(".csv") and Path(path).parent.name in DELIVERED
            ]
            for paths in (sorted(figure.outputs), figure.job.input_paths)
        )
        return written or read

    def _status(self, path: str) -> TableStatus:
        result = self.node(path)
        without = {message for node in result.ancestry() for message in node.goes_without}
        drawn_from = self._drawn_from(result) if path.endswith(".png") else []
        return TableStatus(path, result.waits_for, sorted(without), drawn_from=drawn_from)

    def _announce(self, effect: str, messages: list[str]) -> None:
        for message in messages:
            logger.warning(f"{effect}: {message}", extra={IS_REPEAT: message in self.announced})
            self.announced[message] = None

    def _statuses(self, study: str) -> list[TableStatus]:
        folders = tuple(f"{self.graph.results}/{study}/{kind}/" for kind in DELIVERED)
        rules = self.graph.rules.values()
        fixed = [output for rule in rules if not rule.has_wildcards for output in rule.outputs]
        paths = [path for path in [*fixed, *self._asked_for] if path.startswith(folders)]
        statuses = [self._status(path) for path in paths if path not in self.graph.given]
        for status in statuses if self.driver.workflow.is_main_process else []:
            if self.driver.announces:
                self._announce(f"{status.path} waits", status.waits_for)
                self._announce(f"{status.path} lacks some rows", status.goes_without)
            # This is no job, since there may be none to run. A sheet stays, as it may be in use.
            if status.waits_for and self.driver.is_real_run and not is_sheet(Path(status.path)):
                set_aside(Path(status.path))
        if self.driver.is_real_run:
            self._set_aside_unasked(study, paths)
        return statuses

    def _set_aside_unasked(self, study: str, asked: list[str]) -> None:
        """Move only what our jobs wrote, since the user's rules may use the same folders."""
        folder = Path(self.graph.results, study)
        records = map(read_record, record_files(folder))
        written = {path for record in records for path in record.get("wrote", [])}
        written |= {f"{folder}/tables/{name}.csv" for name in self.paper(study).tables}
        for result in map(Path, written - set(asked)):
            # The records of a run's folder that was copied still name the original's files.
            if result.parent in {folder / kind for kind in DELIVERED} and not is_sheet(result):
                set_aside(result)

    def evidence_for(self, wildcards: Wildcards) -> dict[str, list[str]]:
        tables = self.evidence.get(wildcards.study, {}).items()
        return {name: self.graph.available(paths, needed=False) for name, paths in tables}

    def verdicts(self, study: str) -> str:
        return f"{self.graph.results}/{study}/verdicts.json"

    def tables(self, *studies: str) -> Callable[[Wildcards], list[str]]:
        """An input function: what these studies can deliver now."""

        def buildable(_wildcards: Wildcards) -> list[str]:
            self.driver.prepare()
            ready = [s.path for study in studies for s in self.statuses(study) if not s.waits_for]
            beside = [path for result in ready for path in companions(result)]
            return [*ready, *beside, *(self.verdicts(s) for s in studies if s != SCORECARD)]

        return buildable

    @cached_property
    def criteria(self) -> Criteria:
        return read_yaml(self.driver.resource("claims.yaml"), Criteria, keep_order=True)

    def _paper(self, study: str) -> Paper:
        return read_yaml(self.driver.resource(f"papers/{study}.yaml"), Paper, keep_order=True)

    def lineage(self, result: str) -> Lineage:
        nodes = list(self.node(result).ancestry())
        jobs = [node.job for node in nodes]
        pins = {n.wildcards["model"]: min(n.outputs) for n in nodes if n.job.rule == "fetch_model"}
        used: dict[str, list[str]] = {}
        for path in (path for job in jobs for path in job.input_paths if path in self.sources.used):
            used.setdefault(self.sources.used[path], []).append(path)
        return Lineage(
            records=sorted(job.record for job in jobs),
            pins=dict(sorted(pins.items())),
            sources={name: self.sources.terms(name, used[name]) for name in sorted(used)},
        )

    def _study(self, name: str) -> StudyStatus:
        paper, settings = self.paper(name), self.graph.settings
        if name == SCORECARD:
            return StudyStatus(name, self.statuses(name), [], in_order(paper), verdicts=None)
        return StudyStatus(
            name=name,
            results=self.statuses(name),
            differences=differences(settings, name, paper),
            paper=in_order(paper),
            verdicts=self.verdicts(name),
            settings=settings_used(settings, name, paper),
            lacks=lacking(self.sources, name, self.criteria.studies[name]),
        )

    def studies(self, _wildcards: Wildcards = None) -> list[StudyStatus]:
        return list(map(self._study, self.reported))
