"""From evidence to a verdict, by criteria that are fixed beforehand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rashisa.report.papers import Claim, Criteria
from rashisa.stats.intervals import student_quantile
from rashisa.stats.shares import wilson

FEWEST_REPLICATES = 2
"""A trained model needs this many runs, since one run says nothing about how runs vary."""
NUMBERS = ["estimate", "low", "high", "margin"]
"""Of a part. `margin` is how far its interval reaches from the estimate towards the bound."""
ONE_SEED = "The models were trained with one seed, and a verdict needs at least two."


@dataclass(frozen=True)
class Part:
    """One comparison that a claim needs to hold. With no estimates, its data is absent."""

    label: str
    estimates: Sequence[float] = ()
    """One for each replicate, which is usually a training seed."""
    error: float = 0
    """The standard error of their mean that comes from having only so many `items`."""
    items: float = math.inf
    trained: bool = False
    is_share: bool = False
    """Whether it is a share of `items` independent trials. It then needs no `error`."""
    doubt: str | None = None
    """Why no verdict can rest on it."""
    remark: str | None = None
    """Something that a reader must know about it. It does not change the verdict."""

    def interval(self, error_rate: float) -> tuple[float, float]:
        """Banerjee's interval, which adds Student's margins over items and seeds in quadrature.

        Satterthwaite's pooled degrees of freedom give too narrow an interval whenever a few seeds
        happen to agree. This one holds its level however much seeds really differ.
        """
        mean, seeds = float(np.mean(self.estimates)), len(self.estimates)
        if self.is_share:
            return wilson(mean * self.items, self.items, error_rate)
        if self.items < 2 or math.isnan(self.error):
            return -math.inf, math.inf
        level = 1 - error_rate / 2
        half = student_quantile(self.items - 1, level) * self.error
        if seeds > 1:
            by_seed = float(np.std(self.estimates, ddof=1)) / math.sqrt(seeds)
            half = math.hypot(half, student_quantile(seeds - 1, level) * by_seed)
        return mean - half, mean + half


def paired(label: str, differences: np.ndarray, doubt: str | None = None) -> Part:
    """The mean of differences between trained models: (seeds, items)."""
    means, items = differences.mean(0), differences.shape[1]
    error = means.std(ddof=1) / math.sqrt(items) if items > 1 else math.nan
    return Part(label, list(differences.mean(1)), error, items, trained=True, doubt=doubt)


def _judge_part(claim: Claim, part: Part, error_rate: float) -> dict[str, Any]:
    row: dict[str, Any] = {"part": part.label} | dict.fromkeys(NUMBERS)
    if not len(part.estimates):
        return row | {"verdict": "waiting", "notes": [f"There is no result for {part.label}."]}
    if not np.isfinite(part.estimates).all():
        notes = list(filter(None, ["The estimate is undefined.", part.doubt]))
        return row | {"verdict": "inconclusive", "notes": notes}
    estimate, (low, high) = float(np.mean(part.estimates)), part.interval(error_rate)
    margin = estimate - low if claim.below is None else high - estimate
    if claim.within and math.isfinite(low):
        low, high = map(float, np.clip([low, high], *claim.within))
    # How far each end of the interval lies on the claim's side of its bound.
    sign, bound = (1, claim.above) if claim.below is None else (-1, claim.below)
    worst, best = sorted(sign * (end - (bound or 0)) for end in (low, high))
    is_unreplicated = part.trained and len(part.estimates) < FEWEST_REPLICATES
    doubt = part.doubt or (ONE_SEED if is_unreplicated else None)
    verdict = "supported" if worst > 0 else "contradicted" if best < 0 else "inconclusive"
    row |= {"estimate": estimate, "room": worst, "notes": list(filter(None, [doubt, part.remark]))}
    row |= {"low": low, "high": high, "margin": margin} if math.isfinite(low) else {}
    return row | {"verdict": "inconclusive" if doubt else verdict}


def judge(claim: Claim, parts: Sequence[Part], error_rate: float) -> dict[str, Any]:
    """Supported if every part is, and contradicted if any is. The weakest part is shown."""
    rows = [_judge_part(claim, part, error_rate) for part in parts]
    order = ["contradicted", "inconclusive", "supported", "waiting"]
    weakest = min(rows, key=lambda row: (order.index(row["verdict"]), row.get("room", math.inf)))
    verdict, notes = weakest["verdict"], [note for row in rows for note in row["notes"]]
    if verdict == "supported" and any(row["verdict"] == "waiting" for row in rows):
        verdict = "inconclusive"
    shown = [{name: value for name, value in row.items() if name != "room"} for row in rows]
    return shown[rows.index(weakest)] | {
        "verdict": verdict,
        "note": " ".join(dict.fromkeys(notes)),
        "confidence": 1 - error_rate,
        "parts": shown,
    }


def judge_study(
    criteria: Criteria, study: str, evidence: dict[str, list[Part]]
) -> list[dict[str, Any]]:
    """Bonferroni's correction splits the error rate among the claims, then among their parts.

    Our own claims are a family apart, so that they do not weaken the paper's.
    """
    claims, rows = criteria.studies[study].claims, []
    for name, claim in claims.items():
        parts = evidence.get(name) or [Part("this claim")]
        family = sum(other.ours == claim.ours for other in claims.values())
        comparisons = family * len(parts) if criteria.correction == "bonferroni" else 1
        found = judge(claim, parts, criteria.error_rate / comparisons)
        described = claim.model_dump(exclude={"estimate"}) | {"meaning": claim.estimate}
        rows.append({"study": study, "claim": name} | found | described)
    return rows
