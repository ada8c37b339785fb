import json
import shutil
from pathlib import Path

import polars as pl

from rashisa.misuse.prompts import write_prompt


def main(
    corrections: Path,
    prompts: Path,
    choice: Path,
    pin: Path,
    shard: int,
    shards: int,
    sentences: Path,
    prompt: Path,
    model: Path,
) -> None:
    pl.read_parquet(corrections)[shard::shards].select("id", "sentence").write_parquet(sentences)
    write_prompt(prompts, json.loads(choice.read_bytes())["format"], prompt)
    shutil.copyfile(pin, model)
