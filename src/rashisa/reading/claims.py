"""Evidence for the reading paper's claims: out-of-fold ΔLogLik, article by article."""

from typing import Any

import numpy as np
import polars as pl

from rashisa.reading.settings import Reading
from rashisa.report.claims import Part, paired
from rashisa.report.lacks import Inputs, Lacks, left_out, too_few

COMPARISONS = {
    "tuning_beats_untuned": [(c, "untuned") for c in ["text_only", "eye_track", "multi_task"]],
    "multi_task_beats_text_only": [("multi_task", "text_only")],
    "real_beats_random": [(c, f"{c}_random") for c in ["eye_track", "multi_task"]],
}


def _part(fits: pl.DataFrame, measure: str, better: str, worse: str) -> Part:
    label = f"{better} - {worse}, {measure}"
    first, second = (
        np.array(fits.filter(measure=measure, condition=name).sort("seed")["by_article"].to_list())
        for name in (better, worse)
    )
    if not len(first) or not len(second):
        return Part(label)
    return paired(label, (first - second) * first.shape[1])  # so that the mean is the corpus's sum


def evidence(
    tables: dict[str, pl.DataFrame], scope: dict[str, Any], seed: int
) -> dict[str, list[Part]]:
    return {
        claim: [_part(tables["fits"], m, *pair) for pair in pairs for m in scope["measures"]]
        for claim, pairs in COMPARISONS.items()
    }


def lacks(reading: Reading, scope: dict[str, Any], inputs: Inputs) -> dict[str, Lacks]:
    shared = [
        *inputs.of("fit_conditions"),
        *left_out("reading.measures", scope["measures"], reading.measures),
        *too_few("reading.seeds", len(reading.seeds)),
    ]
    conditions = ["untuned", *reading.conditions]  # The untuned model is always evaluated.
    return {
        claim: shared + left_out("reading.conditions", (c for p in pairs for c in p), conditions)
        for claim, pairs in COMPARISONS.items()
    }
