"""How a study says which rows of its tables a claim rests on."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

Tables = dict[str, pl.DataFrame]
"""A study's current tables by name, with every column as text."""


@dataclass(frozen=True)
class Cited:
    table: str
    rows: pl.Expr
    columns: Sequence[str]
    """Those that hold the figures which the claim compares."""
    figure: str | None = None
    is_simulated_in_paper: bool = False
    """Whether simulation is the paper's own method, and so is no stand-in for its data."""
