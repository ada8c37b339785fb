"""What is known of a table before anything runs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TableStatus:
    study: str
    path: str
    waits_for: list[str]
    goes_without: list[str]
    from_earlier_code: list[str]
    """The costly rules behind it whose results were kept across a change of their code."""
