from pathlib import Path

from pydantic import Json

from rashisa.app.page import write_report
from rashisa.app.status import StudyStatus
from rashisa.report.papers import Criteria


def main(
    templates: list[Path],
    terms: Path,
    criteria: Json[Criteria],
    results: list[Path],
    manuals: list[Path],
    run: str,
    studies: list[StudyStatus],
    module: list[str],
    page: Path,
    claims: Path,
) -> None:
    write_report(templates, terms, manuals, criteria, run, studies, page, claims)
