import shutil
from pathlib import Path

import polars as pl

from rashisa.files.sheets import keep_issued, write_sheet
from rashisa.negation.annotation import allowed_answers
from rashisa.negation.items import read_items
from rashisa.negation.prompts import read_prompts
from rashisa.negation.settings import Task


def main(mixed: Path, prompts: Path, task: Task, issued: Path, key: Path, **sheets: Path) -> None:
    texts = read_prompts(prompts)
    rows = pl.DataFrame(
        [(item.id, item.question) for item in read_items(mixed)], ["id", "question"], orient="row"
    )
    instructions = f"{texts.for_task(task)}\n{texts.annotation_sheet}"
    to_fill = {"answer": allowed_answers(task.type, len(task.choices))}
    # All sheets have the same order, so that partly filled sheets cover the same items.
    for sheet in sheets.values():
        write_sheet(rows, sheet, instructions, to_fill, task.type not in {"choice", "span"})
    shutil.copyfile(mixed, key)
    keep_issued(key, issued)
