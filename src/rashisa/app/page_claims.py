"""A study's claims as the report gives them: the final verdict, its reasons, and its rows."""

import json
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from rashisa.app.page_results import Figure, Table
from rashisa.app.status import DECIDED, ON_STAND_INS, Lacking, StudyStatus, cited_rows_module
from rashisa.files.settings import OTHER_VERSION, UNSTATED
from rashisa.report.cited import Cited
from rashisa.report.claims import judge_study
from rashisa.report.papers import Criteria
from rashisa.report.plots import Axis, axis_around
from rashisa.report.tables import ORIGIN

COLUMNS = ["study", "claim", "estimate", "low", "high", "verdict"]
COLUMNS += ["part", "confidence", "note", "basis", "ours"]
AS_PUBLISHED = "The paper's data and models."
MADE_UP = ["model-written", "model-labelled", "simulated"]
# People's answers about a word pair stay people's, whoever wrote the sentence around the pair.
ONLY_THE_SENTENCES = "in model-written sentences"


@dataclass
class ShownClaim:
    number: int
    judged: dict[str, Any]
    """As `judge_study` gives it, from the intervals alone."""
    lacking: Lacking
    held_up_by: list[str]
    """The failed jobs, and the like, that kept it from being judged."""
    table: Table | None = None
    figure: Figure | None = None
    origins: list[str] = field(default_factory=list)
    """Of the rows that it rests on."""
    is_on_stand_ins: bool = False

    @property
    def has_result(self) -> bool:
        return bool(self.judged["verdict"] != "waiting")

    @property
    def verdict(self) -> str:
        if not self.has_result:
            return "not run" if self.lacking.is_left_out else "waiting"
        return "inconclusive" if self.is_on_stand_ins else str(self.judged["verdict"])

    @property
    def bound(self) -> float:
        return float(self.judged["above" if self.judged["below"] is None else "below"])

    @property
    def side(self) -> str:
        """Where an interval must lie to support the claim."""
        return "above" if self.judged["below"] is None else "below"

    @property
    def axis(self) -> Axis:
        parts = self.judged["parts"]
        return axis_around(self.bound, (p[n] for p in parts for n in ["estimate", "low", "high"]))

    @property
    def reach(self) -> str | None:
        """How large an effect an inconclusive claim could have shown, by its widest interval."""
        margins = [part["margin"] for part in self.judged["parts"] if part["estimate"] is not None]
        if self.verdict != "inconclusive" or not margins:
            return None
        if None in margins:
            return "It has too few items for an interval, so it could have shown no effect."
        if not (margin := max(margins)):
            return None
        needed = self.bound + (margin if self.side == "above" else -margin)
        lowest, highest = self.judged["within"] or (needed, needed)
        size = (
            f"An interval this wide can show only an effect of {margin:.3g} or more past the bound"
        )
        if not lowest <= needed <= highest:
            return f"{size}, and no estimate can lie that far."
        return f"{size}, that is, an estimate {self.side} {needed:z.3g}."

    def _reasons(self, notes: list[str]) -> list[str]:
        needs = "To run" if self.verdict == "not run" else "To be decided"
        lacks = self.lacking.phrases if self.verdict not in DECIDED else []
        found = [
            *[ON_STAND_INS] * self.is_on_stand_ins,
            *self.held_up_by,
            *(notes if self.has_result or not (lacks or self.held_up_by) else []),
            f"{needs}, it needs {'; '.join(lacks)}." if lacks else None,
            self.reach,
        ]
        return list(dict.fromkeys(filter(None, found)))

    @property
    def reasons_on_page(self) -> list[str]:
        """The page says beside each comparison whether it has a result."""
        parts = self.judged["parts"]
        judged = [part for part in parts if part["verdict"] != "waiting"] or parts
        return self._reasons([note for part in judged for note in part["notes"]])

    def row(self, differences: list[str]) -> list[Any]:
        """Its row of claims.csv."""
        data = " ".join(self.origins)
        made_up = " or ".join(kind for kind in MADE_UP if kind in data)
        differences = differences + [f"some data is {made_up}"] * bool(made_up)
        differences += ["a public source is in another version"] * (OTHER_VERSION in data)
        differences += ["the origin of some data is not stated"] * (UNSTATED in data)
        basis = f"Not as in the paper: {'; '.join(differences)}." if differences else AS_PUBLISHED
        note = " ".join(self._reasons([self.judged["note"]]))
        final = {"verdict": self.verdict, "note": note, "basis": basis}
        return [(self.judged | final)[name] for name in COLUMNS]


def is_made_up(origin: str) -> bool:
    return any(kind in origin.replace(ONLY_THE_SENTENCES, "") for kind in MADE_UP)


def _cite(claim: ShownClaim, cited: Cited, table: Table, figure: Figure | None) -> None:
    assert table.rows is not None
    rows = table.rows.with_row_index("_index").filter(cited.rows)
    claim.origins = (
        (table.rows if rows.is_empty() else rows)[ORIGIN].unique(maintain_order=True).to_list()
    )
    sources = table.provenance()["sources"].values()
    is_method = cited.is_simulated_in_paper and all(s["origin"] != "simulated" for s in sources)
    stand_ins = [origin for origin in claim.origins if not (is_method and origin == "simulated")]
    claim.is_on_stand_ins = any(map(is_made_up, stand_ins))
    if rows.is_empty():
        return
    claim.table, claim.figure = table, figure
    for result in filter(None, [table, figure]):
        result.claims.append(claim.number)
    for index in rows["_index"]:
        for column in cited.columns:
            table.cited_cells[index, column].append(claim.number)


def _citations(study: str, criteria: Criteria, tables: dict[str, Table]) -> dict[str, Cited]:
    if not (module := cited_rows_module(study)):
        return {}
    rows = {name: table.rows for name, table in tables.items() if table.grid}
    return dict(import_module(module).cited(rows, criteria.studies[study].scope))


def shown_claims(
    status: StudyStatus, criteria: Criteria, results: list[Table | Figure]
) -> list[ShownClaim]:
    """It also marks the cells of `results` that each claim rests on."""
    if status.name not in criteria.studies:
        return []
    tables = {r.path.stem: r for r in results if isinstance(r, Table)}
    figures = {r.path.stem: r for r in results if isinstance(r, Figure) and r.image}
    citations, unjudged = (
        _citations(status.name, criteria, tables),
        judge_study(criteria, status.name, {}),
    )
    judged = json.loads(Path(status.verdicts).read_bytes()) if status.verdicts else unjudged
    claims = []
    for number, (found, without_result) in enumerate(zip(judged, unjudged, strict=True), 1):
        cited, lacking = citations.get(found["claim"]), status.lacks.get(found["claim"], Lacking())
        table = tables.get(cited.table) if cited else None
        # A verdict is given only together with its rows, since they say whose data it rests on.
        needed = status.results if not status.verdicts else [table.status] if table else []
        held_up_by = list(dict.fromkeys(result.absent for result in needed if result.absent))
        claim = ShownClaim(number, without_result if held_up_by else found, lacking, held_up_by)
        if claim.has_result and cited and table and table.grid:
            _cite(claim, cited, table, figures.get(cited.figure or ""))
        elif claim.has_result:
            # Its rows are not known, so any data that the study has used could be behind it.
            claim.origins = list(dict.fromkeys(o for t in tables.values() for o in t.origins))
            claim.is_on_stand_ins = any(map(is_made_up, claim.origins))
        claims.append(claim)
    return claims
