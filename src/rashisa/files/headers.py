"""Match the columns that we ask for with those in a file's header."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from rashisa.files.normal_form import plain

WHERE, ROW = "@where", "@row"
"""The added columns that hold each row's file and row number, for error messages."""
SOUGHT = "@sought "
"""The prefix of the name of each column that was found by `Request.sought`."""
NAMES_IN_A_MESSAGE = 40


def listed(names: Sequence[str]) -> str:
    """List a header's names for a message, unless they look like data that may identify someone."""
    if any("@" in name or name.strip().isdigit() for name in names):
        return f"{len(names)} names that look like data, and may be no header"
    return ", ".join(name[:30] for name in names[:NAMES_IN_A_MESSAGE] if name)


@dataclass(frozen=True)
class Request:
    names: Mapping[str, str]
    """Maps our column names to the file's."""
    required: Sequence[str]
    nested: Sequence[str] = ()
    """The columns that may hold a list or an object, which is then returned as JSON."""
    words: Sequence[str] = ()
    """The columns that hold a text's words. There, "total" is a word and marks no row of totals."""
    sought: re.Pattern[str] | None = None
    """Any other column whose header matches is read too."""

    def with_sought(self, header: Sequence[str]) -> dict[str, str]:
        found = (name for name in header if self.sought and self.sought.search(name))
        return {**self.names, **{SOUGHT + name: name for name in found}}

    def lack(self, absent: Sequence[str], header: Sequence[str]) -> str:
        theirs = ", ".join(self.names[name] for name in absent)
        advice = f"If it has another name, set columns: {{{absent[0]}: THAT_NAME}}"
        return f"has no column {theirs}. It has: {listed(header)}. {advice}"


@dataclass(frozen=True)
class Cells:
    """Some rows of one file, with each column that was found as text."""

    rows: pl.DataFrame
    header: Sequence[str]
    separator: str | None = None
    is_typed: bool = False
    """True for JSON and Parquet, whose strings are exact. Other cells may have stray spaces."""
    is_worksheet: bool = False
    left_out: Sequence[str] = ()


def _loose(name: str) -> str:
    """Remove spaces and punctuation, except between digits, so that Q1_2 differs from Q12."""
    return re.sub(r"(?<!\d)-|-(?!\d)", "", re.sub(r"[\W_]+", "-", plain(name)))


def places(name: str, header: Sequence[str]) -> list[int]:
    """Return the indices of the header's columns that match `name`, ignoring case and width.

    If none matches, spaces and punctuation are ignored too. R replaces each of those with a dot,
    and puts an X before a name that begins with a digit.
    """
    exact = [at for at, theirs in enumerate(header) if plain(theirs) == plain(name)]
    if exact or not (loose := _loose(name)):
        return exact
    spellings = {loose, f"x{loose}"} if loose[0].isdigit() else {loose}
    return [at for at, theirs in enumerate(header) if _loose(theirs) in spellings]
