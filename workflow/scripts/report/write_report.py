from pathlib import Path

from pydantic import Json

from rashisa.app.page import write_report
from rashisa.app.status import StudyStatus
from rashisa.report.papers import Criteria


def main(
    template: Path,
    criteria: Json[Criteria],
    results: list[Path],
    manuals: list[Path],
    run: str,
    studies: list[StudyStatus],
    page: Path,
    claims: Path,
) -> None:
    write_report(template, criteria, run, studies, manuals, page, claims)
