"""The report: one page that needs nothing else."""

from base64 import b64encode
from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import Environment, StrictUndefined

from rashisa.app.status import TableStatus


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) >= 0.01 or value == 0 else f"{value:.2g}"
    return "–" if value is None else str(value)


def render(template: str, run: str, statuses: list[TableStatus], files: list[Path]) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {"cell": _cell, "title": lambda path: "/".join(Path(path).parts[-2:])}
    images = {str(f): b64encode(f.read_bytes()).decode() for f in files if f.suffix == ".png"}
    tables = {
        str(file): pl.read_csv(file, infer_schema_length=None)
        for file in files
        if file.parent.name == "tables"
    }
    return environment.from_string(template).render(
        run=run, statuses=statuses, tables=tables, images=images
    )
