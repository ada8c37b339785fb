"""The sheet on which a reviewer keeps, edits or excludes each rewritten sentence."""

from dataclasses import replace

import polars as pl

from rashisa.files.cells import AS_GIVEN, ID, refuse, with_choices
from rashisa.files.headers import ROW, WHERE
from rashisa.files.normal_form import composed, plain
from rashisa.files.settings import AS_DOCUMENTED, Parsing
from rashisa.files.sheets import read_sheet
from rashisa.files.tables import Files
from rashisa.jobs.errors import InputError
from rashisa.negation.items import Item, parse_item

DECISIONS = ["keep", "edit", "exclude"]
COLUMNS = dict.fromkeys(["original", "proposed", "decision", "edited", "item"], pl.String)


def is_rewritten(item: Item, sentence: str | None) -> bool:
    return composed(sentence or item.sentence) not in map(composed, [item.sentence, item.marked])


def review_rows(items: list[Item]) -> pl.DataFrame:
    """Each row holds its whole item, so a filled sheet can be read without any earlier step."""
    rows = [(item.marked, item.edited, None, None, item.to_json()) for item in items]
    return pl.DataFrame(rows, COLUMNS, orient="row")


def read_review(
    files: Files, dataset: str, parsing: Parsing = AS_DOCUMENTED
) -> tuple[list[Item], dict[str, int]]:
    """Return the kept items and a row of Table 6. As in the paper, `kept` includes `edited`."""
    columns = {"item": AS_GIVEN, "decision": ID.or_missing().coded(DECISIONS)}
    columns |= dict.fromkeys(["proposed", "edited"], AS_GIVEN.or_missing())
    rows = read_sheet(files, dataset, columns, "item", parsing, others=["id", "answer"])
    rows = with_choices(rows, "decision", DECISIONS)
    stray = rows.filter(pl.col("edited").is_not_null(), pl.col("decision").ne_missing("edit"))
    refuse(stray, "edited is filled in, so the decision must be edit")
    kept = []
    accepted = rows.filter(pl.col("decision").is_in(["keep", "edit"]))
    for row in accepted.iter_rows(named=True):
        item = parse_item(row["item"], where := f"{row[WHERE]} {row[ROW]}")
        if row["decision"] == "keep" and plain(row["proposed"]) != plain(item.edited):
            raise InputError(f"{where}: proposed was changed. Choose edit, and use edited")
        kept.append(replace(item, edited=row["edited"]) if row["decision"] == "edit" else item)
    refuse(
        accepted.filter(pl.Series([not is_rewritten(i, i.edited) for i in kept], dtype=pl.Boolean)),
        "the sentence is missing or still the original. Choose edit, and write it in edited",
    )
    decisions = rows["decision"].to_list()
    counts = {"edited": decisions.count("edit"), "excluded": decisions.count("exclude")}
    return sorted(kept, key=lambda item: item.id), counts | {
        "kept": len(kept),
        "unreviewed": decisions.count(None),
    }
