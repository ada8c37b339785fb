import json
from pathlib import Path

import polars as pl

from rashisa.misuse.prompts import write_prompt
from rashisa.misuse.settings import Format


def main(
    labels: Path,
    prompts: Path,
    pin: list[Path],
    answer_format: Format,
    unpinned: dict[str, str],
    sentences: Path,
    prompt: Path,
    model: Path,
) -> None:
    # Models get the sentences without their labels, so correcting one costs no GPU time.
    pl.read_parquet(labels, columns=["id", "sentence"]).write_parquet(sentences)
    write_prompt(prompts, answer_format, prompt)
    model.write_text(pin[0].read_text() if pin else json.dumps(unpinned))
