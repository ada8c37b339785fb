"""Compute the evidence for the negation paper's claims from each document's counts."""

import math
from typing import Any, NamedTuple

import polars as pl

from rashisa.negation.settings import Negation
from rashisa.report.claims import Part
from rashisa.report.lacks import Inputs, Lacks, left_out, nearest_way, none_of
from rashisa.stats.jackknife import ratio_without_each, standard_error
from rashisa.stats.shares import share_variance

Counts = dict[tuple[str, ...], pl.DataFrame]
"""Each document's counts, by detector and data set."""


class Share(NamedTuple):
    value: float
    error: float
    documents: float
    """Kish's effective number of documents. It is small if a few of them hold most of the text."""


def _share(counts: pl.DataFrame, part: str, whole: str) -> Share:
    """The standard error is the jackknife's over documents, and at least the binomial one.

    The bootstrap underestimates it for JCoLA, where three of 37 sources hold most of the sentences.
    """
    hits, trials = counts.filter(pl.col(whole) > 0).select(part, whole).to_numpy().T.astype(float)
    value, documents = hits.sum() / trials.sum(), trials.sum() ** 2 / (trials**2).sum()
    if len(trials) < 2:
        return Share(value, math.inf, documents)
    # A share of 0 or 1 cannot show the correlation within a document, so a document is one trial.
    binomial = share_variance(value, len(trials) if value in {0, 1} else trials.sum())
    error = standard_error(ratio_without_each(hits, trials))
    return Share(value, max(error, math.sqrt(binomial)), documents)


def _first_with_counts(
    tables: Counts, datasets: list[str], detectors: list[str]
) -> tuple[str, str] | None:
    """Return (detector, data set) for the first data set with counts, and its first detector."""
    pairs = ((detector, dataset) for dataset in datasets for detector in detectors)
    return next((pair for pair in pairs if pair in tables), None)


def _gaps_to_general_text(tables: Counts, scope: dict[str, Any]) -> list[Part]:
    if not (reference := _first_with_counts(tables, scope["general_text"], scope["detectors"])):
        return [Part(" or ".join(scope["general_text"]))]
    detector, general_text = reference
    general = _share(tables[reference], "negated", "sentences")

    def part(dataset: str) -> Part:
        label = f"{general_text} - {dataset}"
        if (counts := tables.get((detector, dataset))) is None:
            return Part(label)
        own = _share(counts, "negated", "sentences")
        error, gap = math.hypot(general.error, own.error), general.value - own.value
        return Part(label, [gap], error, min(general.documents, own.documents))

    return list(map(part, scope["jglue"]))


def _share_of_auxiliaries(tables: Counts, dataset: str, scope: dict[str, Any]) -> Part:
    if not (name := _first_with_counts(tables, [dataset], scope["detectors"])):
        return Part(dataset)
    share, cues = _share(tables[name], "助動詞", "cues"), float(tables[name]["cues"].sum())
    # Sentences are repeated, so there are fewer independent cues than were counted.
    independent = max(share.value * (1 - share.value), 1 / cues) / share.error**2
    return Part(dataset, [share.value], items=max(1, min(cues, independent)), is_share=True)


def evidence(
    tables: dict[str, pl.DataFrame], scope: dict[str, Any], seed: int
) -> dict[str, list[Part]]:
    counts: Counts = {}
    if "counts" in tables:
        counts = tables["counts"].partition_by("detector", "dataset", as_dict=True)
    with_cues = {name: table for name, table in counts.items() if table["cues"].sum()}
    found = {}
    if counts:
        found["less_than_general_text"] = _gaps_to_general_text(counts, scope)
        found["auxiliaries_dominate"] = [
            _share_of_auxiliaries(with_cues, n, scope) for n in scope["jglue"]
        ]
    if "importance" in tables:
        judged = {r["dataset"]: r for r in tables["importance"].filter(pl.col("n") > 0).to_dicts()}
        found["most_cues_matter"] = [
            Part(name, [row["important"]], items=row["n"], is_share=True)
            if (row := judged.get(name))
            else Part(name)
            for name in scope["judged"]
        ]
    return found


def lacks(negation: Negation, scope: dict[str, Any], inputs: Inputs) -> dict[str, Lacks]:
    judged = negation.importance.datasets

    def counted(dataset: str) -> Lacks:
        return nearest_way(
            inputs.of("count_cues", detector=detector, dataset=dataset)
            for detector in (negation.detectors if dataset in negation.datasets else [])
        )

    jglue = left_out("negation.datasets", scope["jglue"], negation.datasets)
    jglue += [lack for dataset in scope["jglue"] for lack in counted(dataset)]
    general = none_of("negation.datasets", scope["general_text"], negation.datasets)
    general += nearest_way(counted(d) for d in scope["general_text"] if d in negation.datasets)
    importance = left_out("negation.importance.datasets", scope["judged"], judged)
    for dataset in scope["judged"]:
        importance += inputs.of("judge_importance", dataset=dataset) if dataset in judged else []
    return {
        "less_than_general_text": jglue + general,
        "auxiliaries_dominate": jglue,
        "most_cues_matter": importance,
    }
