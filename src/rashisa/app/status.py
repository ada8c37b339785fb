"""What is known of a table before anything runs."""

import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class TableStatus:
    study: str
    path: str
    waits_for: list[str]
    goes_without: list[str]
    may_be_kept: dict[str, str]
    """For each costly job behind it that survives code changes: its record, and today's code."""

    def from_earlier_code(self) -> list[str]:
        """Ask once the jobs have run, since one may have taken its result from a work folder."""
        records = {path: json.loads(Path(path).read_bytes()) for path in self.may_be_kept}
        return sorted(
            {r["rule"] for path, r in records.items() if r["code"] != self.may_be_kept[path]}
        )
