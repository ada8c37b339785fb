"""The report: one page that needs nothing else, and the table of claims."""

import operator
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import DictLoader, Environment, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from rashisa.app.page_claims import COLUMNS, ShownClaim, is_made_up, shown_claims
from rashisa.app.page_results import Figure, Table, shown_results
from rashisa.app.status import SCORECARD, StudyStatus
from rashisa.app.tally import duration
from rashisa.report.papers import Criteria, Paper
from rashisa.report.tables import write_csv
from rashisa.report.terms import EVERY_STUDY, Terms, read_terms, section


@dataclass(frozen=True)
class Study:
    """All that the page shows of one study, or of the scorecard."""

    status: StudyStatus
    paper: Paper
    terms: Terms
    results: list[Table | Figure]
    claims: list[ShownClaim]
    manual: str

    @property
    def name(self) -> str:
        return self.status.name

    @property
    def lists(self) -> list[str]:
        """Its lists and sheets, as paths from the page's folder."""
        paths = (Path(result.path) for result in self.status.results if result.is_current)
        return ["/".join(p.parts[-3:]) for p in paths if p.parent.name in {"lists", "tasks"}]

    def from_manual(self, heading: str) -> Markup:
        """A section of its page in the manual. Links become text, since the manual is elsewhere."""
        text = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", section(self.manual, heading))
        return Markup(MarkdownIt("commonmark", {"html": False}).enable("table").render(text))

    def what_ran(self) -> dict[str, Any]:
        merged: dict[str, Any] = {"sources": {}, "models": {}, "jobs": {}}
        for provenance in (r.provenance() for r in self.results if r.status.is_current):
            for name, entries in merged.items():
                entries |= provenance[name]
        seconds: Counter[str] = Counter()
        for job in merged["jobs"].values():
            seconds[job["device"]] += job["seconds"]
        versions = sorted({job.get("version", "unknown") for job in merged["jobs"].values()})
        return merged | {"seconds": seconds, "versions": versions}

    def claim_rows(self) -> list[list[Any]]:
        lacks_rows = any(result.goes_without for result in self.status.results)
        differences = self.status.differences + ["some inputs are missing"] * lacks_rows
        return [claim.row(differences) for claim in self.claims]


def _study(status: StudyStatus, criteria: Criteria, all_terms: str, manual: str) -> Study:
    paper, terms = Paper.model_validate_json(status.paper), read_terms(all_terms, status.name)
    results = shown_results(status.results, paper, terms)
    return Study(status, paper, terms, results, shown_claims(status, criteria, results), manual)


def _held_up(statuses: list[StudyStatus]) -> dict[str, list[str]]:
    """The message of each missing input and failed job, with the results that it holds up."""
    held_up: dict[str, dict[str, None]] = {}
    for study in statuses:
        for status in study.results:
            for message in [*status.waits_for, *status.goes_without, status.absent]:
                if message:
                    held_up.setdefault(message, {})[f"{study.name}/{Path(status.path).stem}"] = None
    return {message: list(names) for message, names in held_up.items()}


def _render(templates: list[Path], **content: Any) -> str:
    """The first template is the page, which includes the others by their names."""
    environment = Environment(
        loader=DictLoader({file.name: file.read_text("utf-8") for file in templates}),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:z.3f}".format, "duration": duration}
    environment.tests |= {"made_up": is_made_up, "contains": operator.contains}
    return environment.get_template(templates[0].name).render(content)


def write_report(
    templates: list[Path],
    terms: Path,
    manuals: list[Path],
    criteria: Criteria,
    run: str,
    statuses: list[StudyStatus],
    page: Path,
    claims: Path,
) -> None:
    manual = {file.stem: file.read_text("utf-8") for file in manuals}
    all_terms = terms.read_text("utf-8")
    parts = [_study(each, criteria, all_terms, manual.get(each.name, "")) for each in statuses]
    rows = [row for study in parts for row in study.claim_rows()]
    write_csv(pl.DataFrame(rows, COLUMNS, orient="row", infer_schema_length=None), claims)
    html = _render(
        templates,
        run=run,
        scorecard=next((part for part in parts if part.name == SCORECARD), None),
        studies=[part for part in parts if part.name != SCORECARD],
        held_up=_held_up(statuses),
        terms=read_terms(all_terms, EVERY_STUDY),
    )
    page.write_text(html, "utf-8")
