"""Which claims a planned run cannot decide, and what each of them lacks."""

from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from rashisa.app.graph import Node
from rashisa.app.sources import Sources
from rashisa.app.status import Lacking
from rashisa.files.documents import read_yaml
from rashisa.report.lacks import MORE_SEEDS, Lacks
from rashisa.report.papers import Criteria, StudyClaims


@dataclass
class Inputs:
    """What the jobs of one study wait for."""

    sources: Sources
    study: str
    _absent: dict[Node, list[str]] = field(default_factory=dict)

    def _blank_sheet(self, filled: str) -> tuple[Path, Node | None]:
        """The file that people fill in to get this one, and the job that writes it."""
        blank = f"{self.sources.graph.results}/{self.study}/tasks/{Path(filled).name}"
        return Path(blank), self.sources.graph.producer(blank)

    def _missing(self, job: Node) -> list[str]:
        """The absent inputs behind a job. Many jobs share ancestors, so each is visited once."""
        if job.waits_for and job not in self._absent:
            own = [path for path in job.job.input_paths if path in self.sources.graph.missing]
            # The graph has no edge through people, who cannot start before their sheet exists.
            blanks = map(self._blank_sheet, own)
            writers = [writer for blank, writer in blanks if writer and not blank.exists()]
            earlier = [path for other in job.parents + writers for path in self._missing(other)]
            self._absent[job] = list(dict.fromkeys(own + earlier))
        return self._absent.get(job, [])

    def _is_sheet(self, path: str) -> bool:
        return path.endswith(".xlsx") and self._blank_sheet(path)[1] is not None

    def _phrase(self, path: str, missing: list[str]) -> str:
        graph, folder = self.sources.graph, Path(path).parent
        if (fetch := graph.producer(path)) and fetch.job.rule == "fetch_model":
            model = fetch.job.settings["source"]
            if " is gated" in graph.missing[path]:
                return f"access to the gated model {model} (hf auth login)"
            return f"the model {model}, which cannot be fetched (models.{Path(path).stem})"
        if folder == Path():  # An API key waits under its variable's name.
            return f"an API key ({path})"
        if (source := self.sources.catalogue.get(folder.name)) and source.licensed:
            return f"licensed data ({path})"
        if any(self._is_sheet(other) for other in missing if Path(other).parent == folder):
            return f"people to fill in sheets ({folder}/)"
        return f"the file {path}"

    def is_masked(self, model: str) -> bool:
        return self.sources.graph.settings.models[model].masked

    def of(self, rule: str, **wildcards: str) -> Lacks:
        graph = self.sources.graph
        missing = self._missing(graph.node(graph.rules[rule], wildcards))
        return list(dict.fromkeys(self._phrase(path, missing) for path in missing))


class _AllPresent(Inputs):
    """With these inputs, a claim lacks only what the config leaves out."""

    def of(self, rule: str, **wildcards: str) -> Lacks:
        return []


def lacking(sources: Sources, study: str, fixed: StudyClaims) -> dict[str, Lacking]:
    """For each claim of a study that lacks anything."""
    own, section = import_module(f"rashisa.{study}.claims"), getattr(sources.driver.settings, study)
    everything, in_config = (
        own.lacks(section, fixed.scope, inputs(sources, study)) for inputs in (Inputs, _AllPresent)
    )
    return {
        claim: Lacking(
            list(dict.fromkeys(everything[claim])),
            is_left_out=any(not lack.startswith(MORE_SEEDS) for lack in in_config.get(claim, [])),
        )
        for claim in fixed.claims
        if everything.get(claim)
    }


def undecided(sources: Sources) -> list[str]:
    """One line for each such claim, in the studies whose verdicts the targets ask for."""
    driver = sources.driver
    criteria = read_yaml(driver.resource("claims.yaml"), Criteria, keep_order=True)
    asked = {n.job.settings["study"] for n in driver.requested if n.job.rule == "judge_claims"}
    return [
        f"{study}: {claim} lacks {'; '.join(lacks.phrases)}."
        for study, fixed in criteria.studies.items()
        if study in asked
        for claim, lacks in lacking(sources, study, fixed).items()
    ]
