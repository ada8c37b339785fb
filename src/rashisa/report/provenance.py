"""One file that says all that went into a table or a figure."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rashisa.jobs import digests

FORMAT = 1


@dataclass(frozen=True)
class Lineage:
    records: list[str]
    """Of every job behind the result."""
    pins: dict[str, str]
    """By the model's name."""
    sources: dict[str, dict[str, Any]]


def write_provenance(result: Path, lineage: Lineage, target: Path) -> None:
    jobs = {path: json.loads(Path(path).read_bytes()) for path in lineage.records}
    provenance = {
        "format": FORMAT,
        "sha256": digests.of_bytes(result),
        "sources": lineage.sources,
        "models": {name: json.loads(Path(pin).read_bytes()) for name, pin in lineage.pins.items()},
        "seconds": round(sum(record["seconds"] for record in jobs.values()), 1),
        "jobs": jobs,
    }
    target.write_text(json.dumps(provenance, indent=2, ensure_ascii=False), "utf-8")
