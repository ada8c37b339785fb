"""The sheet on which a reviewer keeps, edits or excludes each rewritten sentence."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from rashisa.files.sheets import read_sheet, with_choices
from rashisa.files.tables import ROW, plain, refuse
from rashisa.jobs.errors import InputError
from rashisa.negation.items import Item, parse_item

DECISIONS = ["keep", "edit", "exclude"]
COLUMNS = dict.fromkeys(["original", "proposed", "decision", "edited", "item"], pl.String)


def review_rows(items: list[Item]) -> pl.DataFrame:
    """Each row carries its whole item, so a filled sheet needs nothing upstream."""
    rows = [(item.marked, item.edited, None, None, item.to_json()) for item in items]
    return pl.DataFrame(rows, COLUMNS, orient="row")


def read_review(path: Path, dataset: str) -> tuple[list[Item], dict[str, int]]:
    """The items that go on, and a row of Table 6. As in the paper, `kept` includes `edited`."""
    columns = {name: COLUMNS[name] for name in ["item", "proposed", "decision", "edited"]}
    rows = read_sheet(
        path, dataset, columns, "item", may_be_blank=["proposed", "decision", "edited"]
    )
    rows = with_choices(path, rows, "decision", DECISIONS)
    stray = rows.filter(pl.col("edited").is_not_null(), pl.col("decision").ne_missing("edit"))
    refuse(path, stray, "edited is filled in, so the decision must be edit")
    kept = []
    going_on = rows.filter(pl.col("decision").is_in(["keep", "edit"]))
    for row in going_on.iter_rows(named=True):
        item = parse_item(row["item"], f"{path}, row {row[ROW]}")
        if row["decision"] == "keep" and plain(row["proposed"]) != plain(item.edited):
            raise InputError(
                f"{path}, row {row[ROW]}: proposed was changed. Choose edit, and use edited"
            )
        kept.append(replace(item, edited=row["edited"]) if row["decision"] == "edit" else item)
    unchanged = pl.Series(
        [item.edited in {None, item.sentence, item.marked} for item in kept], dtype=pl.Boolean
    )
    refuse(
        path,
        going_on.filter(unchanged),
        "the sentence is missing or still the original. Choose edit, and write it in edited",
    )
    decisions = rows["decision"].to_list()
    counts = {"edited": decisions.count("edit"), "excluded": decisions.count("exclude")}
    return sorted(kept, key=lambda item: item.id), counts | {
        "kept": len(kept),
        "unreviewed": decisions.count(None),
    }
