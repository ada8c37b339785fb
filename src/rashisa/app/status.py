"""What is known of a study and its results before anything runs."""

from dataclasses import dataclass
from pathlib import Path

from rashisa.jobs.digests import of_bytes
from rashisa.jobs.outputs import OUTDATED

SCORECARD = "scorecard"
"""It has tables and figures as a study does, but no paper and no claims."""
# What stands beside a result, by the result's folder and suffix.
COMPANIONS = {
    ("tables", ".csv"): [".md", ".tex", ".provenance.json"],
    ("figures", ".png"): [".provenance.json"],
}


def companions(result: str) -> list[str]:
    path = Path(result)
    return [str(path.with_suffix(s)) for s in COMPANIONS.get((path.parent.name, path.suffix), [])]


def set_aside(result: Path) -> None:
    """Where it lies, an old table or figure would pass as this run's."""
    for file in result.parent.glob(f"{result.stem}.*"):
        (folder := file.parents[1] / OUTDATED).mkdir(exist_ok=True)
        if (earlier := folder / file.name).exists():  # It may have been edited.
            earlier.replace(earlier.with_stem(f"{file.stem}.earlier-{of_bytes(earlier)[:8]}"))
        file.replace(earlier)


@dataclass(frozen=True)
class TableStatus:
    path: str
    waits_for: list[str]
    goes_without: list[str]
    absent: str | None = None
    """Why a result that does not wait is not current, after a run that ended without it."""

    @property
    def is_current(self) -> bool:
        return not self.waits_for and not self.absent


@dataclass(frozen=True)
class StudyStatus:
    name: str
    results: list[TableStatus]
    differences: list[str]
    """From the paper's data, models and sizes."""
    paper: str
    """Its file under resources/papers, as JSON."""
    verdicts: str | None
    """None while the claims are not judged on current results."""
