"""A run's results in a few lines, for the terminal."""

import csv
from collections import Counter
from pathlib import Path

from rashisa.app.status import SCORECARD
from rashisa.app.targets import Targets
from rashisa.report.plain_text import scorecard_lines

IS_SUMMARY = "is_summary"
"""The field that marks the summary among Snakemake's messages."""


def _rows(path: str) -> list[dict[str, str]]:
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _verdict_lines(claims: list[dict[str, str]]) -> list[str]:
    counts: dict[str, Counter[str]] = {}
    for claim in claims:
        counts.setdefault(claim["study"], Counter())[claim["verdict"]] += 1
    return [
        f"  {study:10}{', '.join(f'{n} {verdict}' for verdict, n in found.items())}"
        for study, found in counts.items()
    ]


def summary(targets: Targets) -> list[str]:
    """It gives only results that are current, and that the run's targets asked for."""
    asked = {path for node in targets.driver.requested for path in node.outputs}
    lines, scorecard = [], f"{targets.graph.results}/{SCORECARD}/tables/{SCORECARD}.csv"
    if scorecard in asked and targets.is_current(scorecard):
        lines += ["", *scorecard_lines(_rows(scorecard)), "", f"The table is {scorecard}"]
    if Path(targets.report).exists():
        if targets.report in asked and (verdicts := _verdict_lines(_rows(targets.claims))):
            lines += ["", "Claims:", *verdicts, ""]
        lines.append(f"The report is {Path(targets.report).absolute()}")
    return lines
