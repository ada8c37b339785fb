"""What is known of a study and its results before anything runs."""

from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from rashisa.jobs.digests import of_bytes
from rashisa.jobs.outputs import OUTDATED

SCORECARD = "scorecard"
"""It has tables and figures as a study does, but no paper and no claims."""
DECIDED = {"supported", "contradicted"}
ON_STAND_INS = "It rests on samples or stand-ins, which judge no paper."
# The files that are written beside a result, by the result's folder and suffix.
COMPANIONS = {
    ("tables", ".csv"): [".md", ".tex", ".provenance.json"],
    ("figures", ".png"): [".provenance.json"],
}


def companions(result: str) -> list[str]:
    path = Path(result)
    return [str(path.with_suffix(s)) for s in COMPANIONS.get((path.parent.name, path.suffix), [])]


def cited_rows_module(study: str) -> str | None:
    """The module that says which rows each claim of a study rests on, if the study has one."""
    return name if find_spec(name := f"rashisa.{study}.cited_rows") else None


def set_aside(result: Path) -> None:
    """Move an old table or figure away, so that nobody takes it for a result of this run."""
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

    drawn_from: list[str] = field(default_factory=list)
    """For a figure, the CSV files that hold its data."""

    @property
    def is_current(self) -> bool:
        return not self.waits_for and not self.absent


@dataclass(frozen=True)
class Lacking:
    """What a claim needs before it can be decided."""

    phrases: list[str] = field(default_factory=list)
    is_left_out: bool = False
    """Whether the config leaves out something that the claim compares."""


@dataclass(frozen=True)
class Setting:
    name: str
    ours: str
    papers: str | None
    """Its value in the paper's config. None for a setting that is shown but not compared."""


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
    settings: list[Setting] = field(default_factory=list)
    lacks: dict[str, Lacking] = field(default_factory=dict)
