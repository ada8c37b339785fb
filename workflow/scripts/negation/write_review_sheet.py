from pathlib import Path

import polars as pl

from rashisa.files.sheets import write_sheet
from rashisa.negation.items import read_items
from rashisa.negation.prompts import read_prompts
from rashisa.negation.review import DECISIONS, review_rows


def main(removed: Path, prompts: Path, dataset: str, sheet: Path) -> None:
    texts = read_prompts(prompts)
    to_fill = {"decision": DECISIONS, "edited": []}
    rows = review_rows(read_items(removed)).with_columns(task=pl.lit(dataset))
    write_sheet(rows, sheet, f"{texts.review}\n{texts.review_sheet}", to_fill)
