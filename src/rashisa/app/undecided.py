"""Which claims a planned run cannot decide, and what each of them lacks.

Each study's function here follows that study's `evidence`. A claim is listed if one of its parts
would have no result or too few seeds, since it could then never come out `supported`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from rashisa.app.driver import Driver
from rashisa.app.graph import Node
from rashisa.app.settings import Settings
from rashisa.app.sources import Sources
from rashisa.files.documents import read_yaml
from rashisa.misuse import variants
from rashisa.misuse.claims import METHODS
from rashisa.reading.claims import COMPARISONS
from rashisa.report.claims import FEWEST_REPLICATES, Criteria
from rashisa.style.claims import MODELS
from rashisa.survey.claims import AGAINST_INDIVIDUAL

Lacks = list[str]
"""Phrases that follow the word "lacks". Each names the setting or file that would supply it."""


@dataclass
class Inputs:
    """What the jobs of one study wait for."""

    driver: Driver
    study: str
    _absent: dict[Node, list[str]] = field(default_factory=dict)

    @cached_property
    def _sources(self) -> Sources:
        return Sources(self.driver)

    def _blank_sheet(self, filled: str) -> tuple[Path, Node | None]:
        """The file that people fill in to get this one, and the job that writes it."""
        blank = f"{self.driver.graph.results}/{self.study}/tasks/{Path(filled).name}"
        return Path(blank), self.driver.graph.producer(blank)

    def _missing(self, job: Node) -> list[str]:
        """The absent inputs behind a job. Many jobs share ancestors, so each is visited once."""
        if job.waits_for and job not in self._absent:
            own = [path for path in job.job.input_paths if path in self.driver.graph.missing]
            # The graph has no edge through people, who cannot start before their sheet exists.
            blanks = map(self._blank_sheet, own)
            writers = [writer for blank, writer in blanks if writer and not blank.exists()]
            earlier = [path for other in job.parents + writers for path in self._missing(other)]
            self._absent[job] = list(dict.fromkeys(own + earlier))
        return self._absent.get(job, [])

    def _is_sheet(self, path: str) -> bool:
        return path.endswith(".xlsx") and self._blank_sheet(path)[1] is not None

    def _phrase(self, path: str, missing: list[str]) -> str:
        graph, folder = self.driver.graph, Path(path).parent
        if (fetch := graph.producer(path)) and fetch.job.rule == "fetch_model":
            model = fetch.job.settings["source"]
            if " is gated" in graph.missing[path]:
                return f"access to the gated model {model} (hf auth login)"
            return f"the model {model}, which cannot be fetched (models.{Path(path).stem})"
        if folder == Path():  # An API key waits under its variable's name.
            return f"an API key ({path})"
        if (source := self._sources.catalogue.get(folder.name)) and source.licensed:
            return f"licensed data ({path})"
        if any(self._is_sheet(other) for other in missing if Path(other).parent == folder):
            return f"people to fill in sheets ({folder}/)"
        return f"the file {path}"

    def of(self, rule: str, **wildcards: str) -> Lacks:
        graph = self.driver.graph
        declared = next(each for each in graph.rules if each.name == rule)
        missing = self._missing(graph.node(declared, wildcards))
        return list(dict.fromkeys(self._phrase(path, missing) for path in missing))


def _left_out(setting: str, needed: Iterable[str], listed: Sequence[str]) -> Lacks:
    absent = [name for name in dict.fromkeys(needed) if name not in listed]
    return [f"{', '.join(absent)} in {setting}"] if absent else []


def _none_of(setting: str, choices: Sequence[str], listed: Sequence[str]) -> Lacks:
    return [f"{' or '.join(choices)} in {setting}"] if set(choices).isdisjoint(listed) else []


def _seeds(setting: str, replicates: int) -> Lacks:
    return [f"more seeds ({setting})"] if replicates < FEWEST_REPLICATES else []


def _nearest(ways: Iterable[Lacks]) -> Lacks:
    """Where any one way is enough, the one that lacks least."""
    return min(ways, key=len, default=[])


def _misuse(settings: Settings, scope: dict[str, Any], inputs: Inputs) -> dict[str, Lacks]:
    misuse, tuning = settings.misuse, settings.misuse.tuning
    people = [
        *_left_out("misuse.item_sets", [scope["item_set"]], misuse.item_sets),
        *_left_out("misuse.contexts", [scope["context"]], misuse.contexts),
        *(inputs.of("count_answers") if scope["item_set"] == "survey" else []),
    ]
    # A masked model is scored only with both sides of the context.
    models = [
        m for m in misuse.models if scope["context"] == "both" or not settings.models[m].masked
    ]
    untuned = _nearest(inputs.of("score_sentences", model=model) for model in models)
    untuned += [] if models else ["a causal model in misuse.models"]

    def tuned(model: str) -> Lacks:
        runs = (run.split("@") for run in variants.of(tuning, settings.models[model].dtype))
        # Every seed of a variant has the same inputs, so one stands for all.
        each = (
            inputs.of("score_tuned", model=model, variant=variant, seed=seed)
            for variant, seed in dict(runs).items()
        )
        return list(dict.fromkeys(lack for lacks in each for lack in lacks))

    return {
        "models_prefer_correct": people + untuned,
        "correlation_is_low": people + untuned,
        "tuning_raises_correlation": [
            *people,
            *_nearest(map(tuned, misuse.tuned_models)),
            *([] if misuse.tuned_models else ["one of misuse.models in misuse.tuning.models"]),
            *_left_out("misuse.tuning.methods", METHODS, tuning.methods),
            *_seeds("misuse.tuning.seeds", len(tuning.seeds)),
        ],
    }


def _style(settings: Settings, _scope: dict[str, Any], inputs: Inputs) -> dict[str, Lacks]:
    style, features = settings.style, settings.style.stylometry.features
    shared = inputs.of("read_treebank") + _seeds("style.seeds", len(style.seeds))
    together = _left_out("style.stylometry.features", ["all"], features)
    alone = ["a single feature in style.stylometry.features"] if features == ["all"] else []
    every_model = _left_out("style.models", MODELS, style.models)
    two_models = _left_out("style.models", ["transformer", "rnng"], style.models)
    return {
        "models_are_told_apart": shared + every_model + together,
        "cag_is_hardest": shared + every_model + alone,
        "syntax_over_attention": shared + two_models + alone,
    }


def _survey(settings: Settings, scope: dict[str, Any], inputs: Inputs) -> dict[str, Lacks]:
    survey = settings.survey
    shared = inputs.of("measure_distances") + _left_out("survey.noise", ["none"], survey.noise)

    def seeds_in_common(representations: Sequence[str], levels: Sequence[str]) -> int:
        seeds = (set(survey.seeds_of(name, level)) for name in representations for level in levels)
        return len(set.intersection(*seeds))

    found = {}
    for claim, others in AGAINST_INDIVIDUAL.items():
        compared = ["individual", *others]
        found[claim] = [
            *shared,
            *_left_out("survey.representations", compared, survey.representations),
            *_seeds("survey.replicated or survey.seeds", seeds_in_common(compared, ["none"])),
        ]
    levels = ["none", *(level for level in scope["some_noise"] if level in survey.noise)]
    replicates = len(survey.representations) * seeds_in_common(survey.representations, levels)
    found["noise_helps_unseen"] = [
        *shared,
        *_none_of("survey.noise", scope["some_noise"], survey.noise),
        *_seeds("survey.seeds, or a second of survey.representations", replicates),
    ]
    return found


def _reading(settings: Settings, scope: dict[str, Any], inputs: Inputs) -> dict[str, Lacks]:
    reading = settings.reading
    shared = [
        *inputs.of("fit_conditions"),
        *_left_out("reading.measures", scope["measures"], reading.measures),
        *_seeds("reading.seeds", len(reading.seeds)),
    ]
    conditions = ["untuned", *reading.conditions]  # The untuned model is always evaluated.
    return {
        claim: shared + _left_out("reading.conditions", (c for p in pairs for c in p), conditions)
        for claim, pairs in COMPARISONS.items()
    }


def _negation(settings: Settings, scope: dict[str, Any], inputs: Inputs) -> dict[str, Lacks]:
    negation, judged = settings.negation, settings.negation.importance.datasets

    def counted(dataset: str) -> Lacks:
        return _nearest(
            inputs.of("count_cues", detector=detector, dataset=dataset)
            for detector in (negation.detectors if dataset in negation.datasets else [])
        )

    jglue = _left_out("negation.datasets", scope["jglue"], negation.datasets)
    jglue += [lack for dataset in scope["jglue"] for lack in counted(dataset)]
    general = _none_of("negation.datasets", scope["general_text"], negation.datasets)
    general += _nearest(counted(d) for d in scope["general_text"] if d in negation.datasets)
    importance = _left_out("negation.importance.datasets", scope["judged"], judged)
    for dataset in scope["judged"]:
        importance += inputs.of("judge_importance", dataset=dataset) if dataset in judged else []
    return {
        "less_than_general_text": jglue + general,
        "auxiliaries_dominate": jglue,
        "most_cues_matter": importance,
    }


LACKS = {
    "misuse": _misuse,
    "style": _style,
    "survey": _survey,
    "reading": _reading,
    "negation": _negation,
}


def undecided(driver: Driver) -> list[str]:
    """One line for each such claim, in the studies whose verdicts the targets ask for."""
    criteria = read_yaml(driver.root / "resources/claims.yaml", Criteria, keep_order=True)
    asked = {n.job.settings["study"] for n in driver.requested if n.job.rule == "judge_claims"}
    lines = []
    for study, fixed in criteria.studies.items():
        if study in asked:
            lacks = LACKS[study](driver.settings, fixed.scope, Inputs(driver, study))
            lines += [
                f"{study}: {claim} lacks {'; '.join(dict.fromkeys(lacks[claim]))}."
                for claim in fixed.claims
                if lacks.get(claim)
            ]
    return lines
