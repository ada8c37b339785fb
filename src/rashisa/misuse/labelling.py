"""The sheets on which people label corrections."""

from pathlib import Path

import numpy as np
import polars as pl

from rashisa.files.documents import read_yaml
from rashisa.files.sheets import read_sheet, with_choices, write_sheet
from rashisa.files.tables import ROW
from rashisa.jobs import digests
from rashisa.jobs.errors import InputError
from rashisa.misuse.items import MARKED
from rashisa.misuse.prompts import COGNITIVE, KEYSTROKE, PromptFile

HOW_TO_FILL = (
    "task シートの label 列で分類を選んでください。判断できない行は空欄のままで構いません。"
)


def set_name(ids: pl.Series) -> str:
    return "s" + digests.of_value(ids.sort().to_list())[:8]


def write_label_sheet(
    corrections: Path, prompts: Path, task: str, count: int, seed: int, sheet: Path
) -> None:
    """A random sample. People get the instruction that the models get."""
    rows = pl.read_parquet(corrections).select("id", MARKED)
    drawn = rows[np.random.default_rng(seed).permutation(len(rows))[:count]]
    drawn = drawn.with_columns(drawn_from=pl.lit(set_name(rows["id"])), task=pl.lit(task))
    instructions = f"{HOW_TO_FILL}\n\n{read_yaml(prompts, PromptFile).instruction}"
    write_sheet(drawn, sheet, instructions, {"label": [COGNITIVE, KEYSTROKE]})


def read_labels(path: Path, task: str) -> pl.DataFrame:
    """The labelled rows of a sheet. It holds their sentences, so it needs nothing upstream."""
    columns = dict.fromkeys(["id", "sentence", "label", "drawn_from"], pl.String)
    rows = read_sheet(
        path,
        task,
        columns,
        "id",
        may_be_blank=["label", "drawn_from"],
        optional=["drawn_from"],
        codes=["id"],
    )
    labelled = with_choices(path, rows, "label", [COGNITIVE, KEYSTROKE]).drop_nulls("label")
    if labelled.is_empty():
        raise InputError(f"{path} has no label yet. Fill some in, or move the file away.")
    return labelled.with_columns(truth=pl.col("label") == COGNITIVE).drop(ROW, "label").sort("id")
