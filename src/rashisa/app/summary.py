"""A run's results in a few lines, for the terminal."""

import csv
from pathlib import Path

from rashisa.app.settings import STUDIES
from rashisa.app.status import DECIDED, ON_STAND_INS, SCORECARD
from rashisa.app.targets import Targets
from rashisa.report.plain_text import scorecard_lines

IS_SUMMARY = "is_summary"
"""The field that marks the summary among Snakemake's messages."""


def _rows(path: str) -> list[dict[str, str]]:
    """A file that someone has deleted has no rows."""
    if not Path(path).exists():
        return []
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _verdict_lines(claims: list[dict[str, str]]) -> list[str]:
    """Each study gets one line, which names the claims that were decided and counts the others."""
    found: dict[str, dict[str, list[str]]] = {}
    for claim in claims:
        found.setdefault(claim["study"], {}).setdefault(claim["verdict"], []).append(claim["claim"])
    lines = []
    for study, by_verdict in found.items():
        counts = (
            f"{len(names)} {verdict}" + f" ({', '.join(names)})" * (verdict in DECIDED)
            for verdict, names in by_verdict.items()
        )
        lines.append(f"  {study:9} {', '.join(counts)}")
    if on_stand_ins := sum(ON_STAND_INS in claim["note"] for claim in claims):
        lines.append(
            f"Samples and stand-ins judge no paper. Claims that rest on them: {on_stand_ins}."
        )
    return lines


def summary(targets: Targets) -> list[str]:
    """It gives only results that are current, and that the run's targets asked for."""
    asked = {path for node in targets.driver.requested for path in node.outputs}
    lines, scorecard = [], f"{targets.graph.results}/{SCORECARD}/tables/{SCORECARD}.csv"
    if scorecard in asked and targets.is_current(scorecard):
        lines += ["", *scorecard_lines(_rows(scorecard)), "", f"The table is {scorecard}"]
    studies = [study for study in STUDIES if targets.verdicts(study) in asked]
    if not Path(targets.report).exists():
        return lines + [f"The tables are in {targets.graph.results}/{s}/tables" for s in studies]
    if claims := [claim for claim in _rows(targets.claims) if claim["study"] in studies]:
        lines += ["", "Claims:", *_verdict_lines(claims), ""]
    return [*lines, f"The report is {Path(targets.report).absolute()}"]
