"""How often each claim is judged `supported` on simulated results of the papers' sizes.

No model runs. Each power_STUDY.py simulates the tables that the study's real `evidence` reads, and
docs/claims.md gives their assumptions.
"""

import argparse
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from importlib import import_module

import numpy as np
from power_setup import CRITERIA, World
from scipy.stats import binom

from rashisa.report.claims import Part, judge_study

Evidence = dict[str, list[Part]]
# Most papers have one seed, so the error rate must also hold if seeds differ more than we assume.
SEED_SCALES = [1, 3]
UNTRAINED = {"negation"}
FALSE_ALARMS = 0.001


def _papers_claims(study: str) -> list[str]:
    return [name for name, claim in CRITERIA.studies[study].claims.items() if not claim.ours]


def _draws(study: str, truth: str, count: int, seed: int, scale: float = 1) -> Iterator[Evidence]:
    simulate = import_module(f"power_{study}").simulate
    evidence = import_module(f"rashisa.{study}.claims").evidence
    random = np.random.default_rng([seed, zlib.crc32(f"{study} {truth} {scale}".encode())])
    for _ in range(count):
        found = evidence(simulate(World(truth, random, scale)), CRITERIA.studies[study].scope, seed)
        yield {claim: found[claim] for claim in _papers_claims(study)}


def _supported(study: str, evidence: Evidence) -> list[str]:
    rows = judge_study(CRITERIA, study, evidence)
    return [row["claim"] for row in rows if row["verdict"] == "supported"]


def power(study: str, simulations: int, seed: int) -> dict[str, int]:
    """How many simulations support each claim, with the effects that the paper reports."""
    draws = _draws(study, "paper", simulations, seed)
    counts = Counter(claim for evidence in draws for claim in _supported(study, evidence))
    return {claim: counts[claim] for claim in _papers_claims(study)}


def false_support(study: str, simulations: int, seed: int, scale: float = 1) -> dict[str, int]:
    """Count false supports, with one part of a claim on its bound and the others clearly true.

    Each claim gets the count of its worst part. One simulation puts every part on its bound. Each
    of those parts is then judged together with the other parts from a clearly true simulation, so
    that no part needs a simulation of its own.
    """
    (inside,) = _draws(study, "inside", 1, seed)
    if _supported(study, inside) != list(inside):
        raise RuntimeError(f"The {study} study's claims are not supported even far inside.")
    counts: Counter[tuple[str, int]] = Counter()
    for on_bound in _draws(study, "bound", simulations, seed, scale):
        for claim, parts in inside.items():
            for at, part in enumerate(on_bound[claim]):
                mixed = {claim: [*parts[:at], part, *parts[at + 1 :]]}
                counts[claim, at] += claim in _supported(study, mixed)
    return {c: max(counts[c, at] for at in range(len(parts))) for c, parts in inside.items()}


def most_allowed(study: str, simulations: int) -> int:
    """The most false supports that a claim's share of the error rate can explain."""
    share = CRITERIA.error_rate / len(_papers_claims(study))
    return int(binom.isf(FALSE_ALARMS, simulations, share))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--simulations", type=int, default=1000, help="for each figure")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--studies", nargs="+", choices=CRITERIA.studies, default=CRITERIA.studies)
    options = parser.parse_args()
    if (simulations := options.simulations) < 1:
        parser.error("--simulations must be at least 1")
    bounds = " | ".join(f"On the bound, seeds × {scale}" for scale in SEED_SCALES)
    print(f"| Study | Claim | With the paper's effects | {bounds} |")
    print("|---" * (3 + len(SEED_SCALES)) + "|")
    too_often = []
    for study in options.studies:
        scales = SEED_SCALES[:1] if study in UNTRAINED else SEED_SCALES
        false = [false_support(study, simulations, options.seed, scale) for scale in scales]
        for claim, count in power(study, simulations, options.seed).items():
            counts = [column[claim] for column in false]
            cells = [f"{each / simulations:.1%}" for each in [count, *counts]]
            cells += [""] * (len(SEED_SCALES) - len(scales))
            print(f"| {study} | `{claim}` | {' | '.join(cells)} |", flush=True)
            too_often += [claim] * (max(counts) > most_allowed(study, simulations))
    if too_often:
        sys.exit(f"Supported too often with the truth on the bound: {', '.join(too_often)}.")


if __name__ == "__main__":
    main()
