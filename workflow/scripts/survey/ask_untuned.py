import json
from pathlib import Path

import polars as pl

from rashisa.lm.pinned import load_pinned
from rashisa.survey.cells import group_name
from rashisa.survey.untuned import ask_survey


def main(model: Path, asked: Path, template: Path, replies: Path) -> None:
    rows, prompt = pl.read_parquet(asked), json.loads(template.read_bytes())
    questions = rows.unique("question").sort("question")
    groups = rows.select(group_name()).unique().sort("group")
    found = ask_survey(load_pinned(model), questions, groups, prompt=prompt, by_order=True)
    found.write_parquet(replies)
