"""The words in which a study says what its claims lack, before anything has run.

A claim lacks something if one of its parts would have no result or too few seeds, since it could
then never come out `supported`.
"""

from collections.abc import Iterable, Sequence
from typing import Protocol

from rashisa.report.claims import FEWEST_REPLICATES

MORE_SEEDS = "more seeds"
Lacks = list[str]
"""Phrases that follow the word "lacks". Each names the setting or file that would supply it."""


class Inputs(Protocol):
    def of(self, rule: str, **wildcards: str) -> Lacks:
        """What that job waits for."""

    def is_masked(self, model: str) -> bool: ...


def left_out(setting: str, needed: Iterable[str], listed: Sequence[str]) -> Lacks:
    absent = [name for name in dict.fromkeys(needed) if name not in listed]
    return [f"{', '.join(absent)} in {setting}"] if absent else []


def none_of(setting: str, choices: Sequence[str], listed: Sequence[str]) -> Lacks:
    return [f"{' or '.join(choices)} in {setting}"] if set(choices).isdisjoint(listed) else []


def too_few(setting: str, replicates: int) -> Lacks:
    return [f"{MORE_SEEDS} ({setting})"] if replicates < FEWEST_REPLICATES else []


def nearest_way(ways: Iterable[Lacks]) -> Lacks:
    """Where there are several ways to decide a claim, this gives the one that lacks least."""
    return min(ways, key=len, default=[])
