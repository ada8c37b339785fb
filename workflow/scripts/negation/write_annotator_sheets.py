import shutil
from pathlib import Path

import numpy as np
import polars as pl

from rashisa.files.sheets import keep_issued, write_sheet
from rashisa.negation.annotation import allowed_answers
from rashisa.negation.items import read_items
from rashisa.negation.prompts import read_prompts
from rashisa.negation.settings import Task


def main(
    mixed: Path, prompts: Path, task: Task, issued: Path, seed: int, key: Path, **sheets: Path
) -> None:
    texts = read_prompts(prompts)
    rows = pl.DataFrame(
        [(item.id, item.question) for item in read_items(mixed)], ["id", "question"], orient="row"
    )
    instructions = f"{texts.for_task(task)}\n{texts.annotation_sheet}"
    to_fill = {"answer": allowed_answers(task.type, len(task.choices))}
    for number, sheet in enumerate(sheets.values()):
        own_order = rows[np.random.default_rng([seed, number]).permutation(len(rows))]
        write_sheet(
            own_order, sheet, instructions, to_fill, only_listed=task.type not in {"choice", "span"}
        )
    shutil.copyfile(mixed, key)
    keep_issued(key, issued)
