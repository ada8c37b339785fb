"""Evidence for the reading study's claims: the out-of-fold gain across words, unit by unit."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from rashisa.reading.runs import CONTROLS
from rashisa.reading.settings import Reading
from rashisa.report.claims import Part, paired
from rashisa.report.lacks import Inputs, Lacks, left_out, too_few

COMPARISONS = {
    "tuning_beats_untuned": [(c, "untuned") for c in ["text_only", "eye_track", "multi_task"]],
    "multi_task_beats_text_only": [("multi_task", "text_only")],
    "real_beats_random": [(c, CONTROLS[c]) for c in ["eye_track", "multi_task"]],
}
OURS = {f"{name}_beats_shuffled": [(name, CONTROLS[name])] for name in ["warm_head", "direct"]}
"""They are about whichever measures were tuned on."""


def _part(fits: pl.DataFrame, measure: str, better: str, worse: str) -> Part:
    label = f"{better} - {worse}, {measure}"
    first, second = (
        fits.filter(measure=measure, condition=c).sort("seed") for c in (better, worse)
    )
    if first.is_empty() or second.is_empty():
        return Part(label)
    part = paired(label, np.subtract(first["by_unit"].to_list(), second["by_unit"].to_list()))
    ratio = first.select(pl.mean("head_mse") / pl.mean("mean_mse")).item()
    if ratio and ratio > 1:
        worse_head = (
            f"has {ratio:.2g} times the error of the mean, so it has not learned the times."
        )
        return replace(part, remark=f"On {measure}, the head of {better} {worse_head}")
    return part


def evidence(
    tables: dict[str, pl.DataFrame], scope: dict[str, Any], seed: int
) -> dict[str, list[Part]]:
    fits = tables["fits"]
    tuned = fits["measure"].unique(maintain_order=True).to_list()
    return {
        claim: [_part(fits, measure, *pair) for pair in pairs for measure in measures]
        for comparisons, measures in [(COMPARISONS, scope["measures"]), (OURS, tuned)]
        for claim, pairs in comparisons.items()
    }


def lacks(reading: Reading, scope: dict[str, Any], inputs: Inputs) -> dict[str, Lacks]:
    shared = inputs.of("fit_conditions") + too_few("reading.seeds", len(reading.seeds))
    setting = "reading.tuned_measures" if reading.tuned_measures else "reading.measures"
    measures = left_out(setting, scope["measures"], reading.tuned)
    conditions = ["untuned", *reading.conditions]  # The untuned model is always evaluated.
    return {
        claim: shared
        + measures * (claim not in OURS)
        + left_out("reading.conditions", (name for pair in pairs for name in pair), conditions)
        for claim, pairs in (COMPARISONS | OURS).items()
    }
