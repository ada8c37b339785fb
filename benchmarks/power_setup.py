"""What every study's simulation is given: the truth, the config's sizes and the paper's figures."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
import polars as pl

from rashisa.app.settings import check
from rashisa.files.documents import read_yaml
from rashisa.report.papers import Criteria

ROOT = Path(__file__).parents[1]
SETTINGS = check(read_yaml(ROOT / "config/config.yaml", dict))
CRITERIA = read_yaml(ROOT / "resources/claims.yaml", Criteria, keep_order=True)
Tables = dict[str, pl.DataFrame]


@dataclass(frozen=True)
class World:
    truth: Literal["paper", "bound", "inside"]
    """The true effects: the paper's, exactly on each claim's bound, or clearly within the claim."""
    random: np.random.Generator
    seed_scale: float = 1
    """Multiplies the assumed standard deviation between training seeds."""

    def true_value(self, study: str, claim: str, paper: float, far: float) -> float:
        """`far` is the distance from the bound at which the claim can hardly fail."""
        fixed = CRITERIA.studies[study].claims[claim]
        bound, side = (fixed.above, 1) if fixed.below is None else (fixed.below, -1)
        return {"paper": paper, "bound": bound, "inside": bound + side * far}[self.truth]


@cache
def published(study: str, table: str) -> list[dict[str, str]]:
    """The rows of one of the paper's tables, as it prints them."""
    paper = read_yaml(ROOT / f"resources/papers/{study}.yaml", dict)
    names, *rows = paper["tables"][table]["published"]
    return [dict(zip(names, row, strict=True)) for row in rows]
