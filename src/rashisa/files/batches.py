"""Process Parquet files in batches, so that they need not fit in memory."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from rashisa.jobs.progress import Progress

ROWS = 20_000


def count_rows(path: Path) -> int:
    return int(pl.scan_parquet(path, glob=False).select(pl.len()).collect().item())


def _join(parts: list[Path], target: Path) -> None:
    pl.scan_parquet(parts, glob=False).sink_parquet(target, row_group_size=ROWS)


def in_frames(rows: Iterator[Any], schema: Any) -> Iterator[pl.DataFrame]:
    """Yield the rows as frames, since Python objects take far more memory. The first is empty."""
    yield pl.DataFrame(schema=schema)
    while batch := list(islice(rows, ROWS)):
        yield pl.DataFrame(batch, schema, orient="row")


def write_batches(batches: Iterable[pl.DataFrame], target: Path) -> None:
    """There must be at least one batch, even if it is empty."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".parts-") as folder:
        parts = []
        for number, batch in enumerate(batches):
            parts.append(Path(folder, f"{number}.parquet"))
            batch.write_parquet(parts[-1])
        _join(parts, target)


def map_batches(
    function: Callable[[pl.DataFrame], pl.DataFrame],
    source: Path,
    target: Path,
    work: Path | None = None,
    rows: int = ROWS,
) -> None:
    """Apply `function` to each batch. A batch has its row numbers in the column `row`.

    If `work` is given, finished batches are kept there, so that a killed job can resume.
    """
    table, total = pl.scan_parquet(source, glob=False), count_rows(source)
    parts, progress = [], Progress("rows", total)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".parts-") as folder:
        for start in range(0, max(1, total), rows):
            parts.append(part := Path(work or folder, f"{start}+{rows}.parquet"))
            if not part.exists():
                batch = table.slice(start, rows).collect().with_row_index("row", start)
                function(batch).write_parquet(part.with_suffix(".partial"))
                part.with_suffix(".partial").replace(part)
            progress.advance(min(rows, total - start))
        _join(parts, target)
