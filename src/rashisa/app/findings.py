"""The output format of `rashisa check` and `rashisa check-site`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

GIGABYTE = 1e9


class Findings(NamedTuple):
    lines: Sequence[str]
    problems: Sequence[str] = ()
    """Problems that would make a run fail or wait. They are printed together at the end."""


def show(sections: dict[str, Findings], last_title: str, problems: Iterable[str] = ()) -> bool:
    """Print each section, and then every problem once. Return True if there is no problem."""
    found = dict.fromkeys([*problems, *(p for each in sections.values() for p in each.problems)])
    for title, (lines, _) in sections.items():
        print(f"{title}:", *lines or ["None."], sep="\n  ", end="\n\n")
    print(f"{last_title}:", *found or ["Nothing."], sep="\n  ")
    return not found
