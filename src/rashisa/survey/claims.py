"""Evidence for the survey paper's claims: differences in L2 distance, paired by test cell."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from rashisa.report.claims import Part, paired
from rashisa.report.lacks import Inputs, Lacks, left_out, none_of, too_few
from rashisa.survey.estimates import exact_if_available
from rashisa.survey.settings import Survey
from rashisa.survey.tables import MOST_UNREADABLE, RUN, at_picked_steps

AGAINST_INDIVIDUAL = {
    "written_beats_individual": ["categorical", "moments"],
    "id_does_not_help": ["with_id"],
}


def _paired_difference(
    label: str,
    worse: pl.DataFrame,
    better: pl.DataFrame,
    replicate: list[str],
    most_unparsed: float,
) -> Part:
    """One difference for each test cell and each value of the `replicate` columns.

    Runs with the same seed start from the same weights and see the same respondents. This shared
    effect cancels only if both sides have the seed, so we use only the seeds that all runs have.
    """
    if worse.is_empty() or better.is_empty():
        return Part(label)
    both = pl.concat([worse, better])
    seeds = both.group_by("representation", "noise").agg(pl.col("seed").unique())["seed"]
    is_shared = pl.col("seed").is_in(set.intersection(*map(set, seeds.to_list())))
    key = [*replicate, "cell"]
    sides = [
        side.filter(is_shared).group_by(key).agg(pl.mean("l2")).sort(key)
        for side in (worse, better)
    ]
    gaps = (sides[0]["l2"] - sides[1]["l2"]).to_numpy()
    unparsed = max(both.filter(is_shared).group_by(RUN).agg(pl.mean("unparsed"))["unparsed"])
    doubt = f"Up to {unparsed:.0%} of the output cannot be read."
    differences = np.reshape(gaps, (sides[0].n_unique(replicate), -1))
    if unparsed > MOST_UNREADABLE:  # Such a run has no distance, so there is no difference either.
        differences = np.full(differences.shape, np.nan)
    return paired(label, differences, doubt if unparsed > most_unparsed else None)


def evidence(
    tables: dict[str, pl.DataFrame], scope: dict[str, Any], seed: int
) -> dict[str, list[Part]]:
    # We prefer exact estimates, because sampling error is larger than the differences we test.
    cells = exact_if_available(at_picked_steps(tables["distances"]), "representation")
    seen, unseen = cells.filter(questions="seen", noise="none"), cells.filter(questions="unseen")

    def against_individual(name: str) -> Part:
        sides = seen.filter(representation="individual"), seen.filter(representation=name)
        return _paired_difference(f"individual - {name}", *sides, ["seed"], scope["most_unparsed"])

    levels = [level for level in scope["some_noise"] if level in unseen["noise"]]
    # Each representation is tuned separately, so it counts as one replicate of the noise effect.
    # Real differences between representations then count as error, which only widens the interval.
    noise = _paired_difference(
        f"none - {' and '.join(levels or scope['some_noise'])}",
        unseen.filter(noise="none"),
        unseen.filter(pl.col("noise").is_in(levels)),
        ["representation", "seed"],
        scope["most_unparsed"],
    )
    compared = {
        claim: list(map(against_individual, names)) for claim, names in AGAINST_INDIVIDUAL.items()
    }
    return compared | {"noise_helps_unseen": [noise]}


def lacks(survey: Survey, scope: dict[str, Any], inputs: Inputs) -> dict[str, Lacks]:
    shared = inputs.of("measure_distances") + left_out("survey.noise", ["none"], survey.noise)

    def seeds_in_common(representations: Sequence[str], levels: Sequence[str]) -> int:
        seeds = (set(survey.seeds_of(name, level)) for name in representations for level in levels)
        return len(set.intersection(*seeds)) if representations else 0

    found = {}
    for claim, others in AGAINST_INDIVIDUAL.items():
        compared = ["individual", *others]
        found[claim] = [
            *shared,
            *left_out("survey.representations", compared, survey.representations),
            *too_few("survey.replicated or survey.seeds", seeds_in_common(compared, ["none"])),
        ]
    levels = ["none", *(level for level in scope["some_noise"] if level in survey.noise)]
    replicates = len(survey.representations) * seeds_in_common(survey.representations, levels)
    found["noise_helps_unseen"] = [
        *shared,
        *none_of("survey.noise", scope["some_noise"], survey.noise),
        *too_few("survey.seeds, or a second of survey.representations", replicates),
    ]
    return found
