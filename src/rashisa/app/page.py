"""The report: one page that needs nothing else, and the table of claims."""

import json
import re
from base64 import b64encode
from collections import Counter
from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import Environment, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from rashisa.app.status import StudyStatus, TableStatus, companions
from rashisa.files.settings import ORIGINS, OTHER_VERSION, UNSTATED
from rashisa.report.claims import judge_study
from rashisa.report.layout import as_it_is, lay_out
from rashisa.report.papers import Criteria, Paper
from rashisa.report.tables import read_result, write_csv

CLAIM_COLUMNS = ["study", "claim", "estimate", "low", "high", "verdict"]
CLAIM_COLUMNS += ["part", "confidence", "note", "basis", "ours"]
AS_PUBLISHED = "The paper's data and models."


def _section(manual: str, heading: str) -> Markup:
    """One section of a study's page in the manual, so that it is written once."""
    found = re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", manual, re.MULTILINE | re.DOTALL)
    return Markup(MarkdownIt("commonmark", {"html": False}).render(found[1]) if found else "")


def _result(status: TableStatus, paper: Paper) -> dict[str, Any]:
    path = Path(status.path)
    layout, kind = paper.tables.get(path.stem), path.parent.name
    titles = {"tables": layout and layout.title, "figures": paper.figures.get(path.stem)}
    shown: dict[str, Any] = {"status": status, "kind": kind, "title": titles.get(kind) or path.name}
    if status.is_current and kind == "tables":
        table = read_result(path)
        shown["grid"] = lay_out(table, layout or as_it_is(path.stem, table), with_published=True)
    elif status.is_current and kind == "figures":
        shown["image"] = b64encode(path.read_bytes()).decode()
    return shown


def _what_ran(results: list[TableStatus]) -> dict[str, Any]:
    merged: dict[str, Any] = {"sources": {}, "models": {}, "jobs": {}}
    for status in results:
        for file in companions(status.path)[-1:] if status.is_current else []:
            provenance = json.loads(Path(file).read_bytes())
            for name, entries in merged.items():
                entries |= provenance[name]
    seconds: Counter[str] = Counter()
    for job in merged["jobs"].values():
        seconds[job["device"]] += job["seconds"]
    versions = sorted({job.get("version", "unknown") for job in merged["jobs"].values()})
    return merged | {"seconds": seconds, "versions": versions}


def _study(status: StudyStatus, manual: str, criteria: Criteria) -> dict[str, Any]:
    paper = Paper.model_validate_json(status.paper)
    order = [*paper.tables, *paper.figures]
    results = [_result(each, paper) for each in status.results if not each.path.endswith(".pdf")]
    results.sort(
        key=lambda r: (
            ["tables", "figures", "lists", "tasks"].index(r["kind"]),
            [*order, stem := Path(r["status"].path).stem].index(stem),
        )
    )
    claims = judge_study(criteria, status.name, {})
    if status.verdicts:
        claims = json.loads(Path(status.verdicts).read_bytes())
    origins = " ".join(o for result in results if "grid" in result for o in result["grid"].origins)
    lacking = any(each.goes_without for each in status.results)
    kinds = [kind for kind in ORIGINS if kind in origins]
    differences = status.differences + ["some inputs are missing"] * lacking
    if made_up := [kind for kind in kinds if kind not in {"people", OTHER_VERSION, UNSTATED}]:
        differences.append(f"some data is {' or '.join(made_up)}")
    differences += ["a public source is in another version"] * (OTHER_VERSION in kinds)
    differences += ["the origin of some data is not stated"] * (UNSTATED in kinds)
    basis = f"Not as in the paper: {'; '.join(differences)}." if differences else AS_PUBLISHED
    return _what_ran(status.results) | {
        "name": status.name,
        "paper": paper,
        "results": results,
        "origins": kinds,
        "basis": basis,
        "differs": bool(differences),
        "claims": [claim | {"basis": basis} for claim in claims],
        "deviations": _section(manual, "Deviations from the paper"),
        "errata": _section(manual, "Errata"),
    }


def _waiting(statuses: list[StudyStatus]) -> dict[str, list[str]]:
    """Each missing input's message, with the results that it holds up."""
    held_up: dict[str, dict[str, None]] = {}
    for study in statuses:
        for status in study.results:
            for message in [*status.waits_for, *status.goes_without, status.absent]:
                if message:
                    held_up.setdefault(message, {})[f"{study.name}/{Path(status.path).stem}"] = None
    return {message: list(names) for message, names in held_up.items()}


def _duration(seconds: float) -> str:
    return f"{seconds / 3600:.1f} h" if seconds > 5400 else f"{seconds / 60:.1f} min"


def write_report(
    template: Path,
    criteria: Criteria,
    run: str,
    statuses: list[StudyStatus],
    manuals: list[Path],
    page: Path,
    claims: Path,
) -> None:
    manual = {file.stem: file.read_text("utf-8") for file in manuals}
    studies = [_study(status, manual[status.name], criteria) for status in statuses]
    rows = [[claim[name] for name in CLAIM_COLUMNS] for s in studies for claim in s["claims"]]
    write_csv(pl.DataFrame(rows, CLAIM_COLUMNS, orient="row", infer_schema_length=None), claims)
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "number": lambda value: "–" if value is None else f"{value:z.3f}",
        "duration": _duration,
    }
    html = environment.from_string(template.read_text("utf-8")).render(
        run=run, studies=studies, waiting=_waiting(statuses)
    )
    page.write_text(html, "utf-8")
