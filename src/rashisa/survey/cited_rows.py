"""The rows of the survey study's tables that each claim rests on."""

from typing import Any

import polars as pl

from rashisa.report.cited import Cited, Tables
from rashisa.survey.claims import AGAINST_INDIVIDUAL


def cited(_tables: Tables, scope: dict[str, Any]) -> dict[str, Cited]:
    estimate, noise, questions = map(pl.col, ["estimate", "noise", "questions"])
    # The claims use the exact estimate of every representation that has one.
    used = (estimate != "sampled") | ~(estimate == "exact").any().over("representation")
    seen = used & (questions == "seen") & (noise == "none")
    rows = {
        claim: seen & pl.col("representation").is_in(["individual", *others])
        for claim, others in AGAINST_INDIVIDUAL.items()
    }
    some_noise = noise.is_in(["none", *scope["some_noise"]])
    rows["noise_helps_unseen"] = used & (questions == "unseen") & some_noise
    return {
        claim: Cited("distance", own, ["l2"], "noise", is_simulated_in_paper=True)
        for claim, own in rows.items()
    }
