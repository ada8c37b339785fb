"""The sheets on which people label corrections."""

from pathlib import Path

import numpy as np
import polars as pl

from rashisa.files.cells import AS_GIVEN, ID, with_choices
from rashisa.files.documents import read_yaml
from rashisa.files.settings import AS_DOCUMENTED, Parsing
from rashisa.files.sheets import read_sheet, write_sheet
from rashisa.files.tables import PLACE, Files, named
from rashisa.jobs import digests
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import understood
from rashisa.misuse.prompts import COGNITIVE, KEYSTROKE, PromptFile

HOW_TO_FILL = (
    "task シートの label 列で分類を選んでください。判断できない行は空欄のままで構いません。"
)


def set_name(ids: pl.Series) -> str:
    return "s" + digests.of_value(ids.sort().to_list())[:8]


def write_label_sheet(
    corrections: Path, prompts: Path, task: str, count: int, seed: int, sheet: Path
) -> None:
    """Write a random sample. People get the same instruction as the models."""
    rows = pl.read_parquet(corrections).select("id", "sentence")
    drawn = rows[np.random.default_rng(seed).permutation(len(rows))[:count]]
    drawn = drawn.with_columns(drawn_from=pl.lit(set_name(rows["id"])), task=pl.lit(task))
    instructions = f"{HOW_TO_FILL}\n\n{read_yaml(prompts, PromptFile).instruction}"
    write_sheet(drawn, sheet, instructions, {"label": [COGNITIVE, KEYSTROKE]})


def read_labels(files: Files, task: str, parsing: Parsing = AS_DOCUMENTED) -> pl.DataFrame:
    """Read the labelled rows. The sheet holds their sentences, so no earlier output is needed."""
    choices = [COGNITIVE, KEYSTROKE]
    columns = {"id": ID, "sentence": AS_GIVEN, "label": ID.or_missing().coded(choices)}
    columns["drawn_from"] = ID.or_missing().optional()
    rows = read_sheet(files, task, columns, "id", parsing)
    labelled = with_choices(rows, "label", choices).drop_nulls("label")
    if labelled.is_empty():
        raise InputError(f"{named(files)} has no label yet. Fill some in, or move the file away.")
    truth = labelled["label"] == COGNITIVE
    understood.info(
        "%d of %d rows labelled, %d as %s", len(truth), len(rows), truth.sum(), COGNITIVE
    )
    return labelled.with_columns(truth=truth).drop(*PLACE, "label").sort("id")
