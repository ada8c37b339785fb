from pathlib import Path

from rashisa.files.sheets import write_sheet
from rashisa.negation.item_files import read_items
from rashisa.negation.prompts import read_prompts
from rashisa.negation.review import DECISIONS, review_rows


def main(removed: Path, prompts: Path, sheet: Path) -> None:
    texts = read_prompts(prompts)
    to_fill = {"decision": DECISIONS, "edited": []}
    write_sheet(
        review_rows(read_items(removed)), sheet, f"{texts.review}\n{texts.review_sheet}", to_fill
    )
