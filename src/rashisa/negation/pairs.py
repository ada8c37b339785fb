"""Minimal pairs: the same question without a negation cue and with it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import TypeAdapter

from rashisa.negation.settings import Edit

TaskKind = Literal["inference", "classification", "choice"]
"""In `choice`, each pair has options of its own. In the others, all pairs have the same options."""


@dataclass(frozen=True)
class Side:
    texts: tuple[tuple[str, str], ...]
    """The name and the text of each field."""
    options: tuple[str, ...]
    labels: tuple[str, ...] = ()
    """The options that are right. There may be none, or several."""
    agreement: float | None = None
    """The share of the annotators who voted for the label, where the votes are known."""


@dataclass(frozen=True)
class Pair:
    affirmative: Side
    negated: Side
    changes_label: bool
    group: str
    """Pairs that were made from the same original share a group. Intervals resample the groups."""
    position: str | None = None

    @property
    def sides(self) -> dict[str, Side]:
        return {"affirmative": self.affirmative, "negated": self.negated}


@dataclass(frozen=True)
class PairSet:
    pairs: list[Pair]
    task: TaskKind
    edit: Edit
    instruction: str | None = None
    unlabelled: int = 0
    """The number of pairs that were left out because a side has no label."""
    sampled_from: int | None = None
    """If this set is a sample, the number of pairs in the whole set."""

    def label_changing(self) -> "PairSet":
        return replace(self, pairs=[pair for pair in self.pairs if pair.changes_label])

    def sample(self, most_groups: int | None, seed: int) -> "PairSet":
        """Whole groups are drawn, and a larger sample contains every smaller one."""
        groups = sorted({pair.group for pair in self.pairs})
        if most_groups is None or most_groups >= len(groups):
            return self
        drawn = set(np.random.default_rng(seed).permutation(groups)[:most_groups])
        pairs = [pair for pair in self.pairs if pair.group in drawn]
        return replace(self, pairs=pairs, sampled_from=len(self.pairs))


_PAIR_SET = TypeAdapter(PairSet)


def read_pairs(path: Path) -> PairSet:
    return _PAIR_SET.validate_json(path.read_bytes())


def write_pairs(pairs: PairSet, path: Path) -> None:
    path.write_bytes(_PAIR_SET.dump_json(pairs))
