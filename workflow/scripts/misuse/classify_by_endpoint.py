import json
from pathlib import Path

import polars as pl

from rashisa.jobs.settings import Limits
from rashisa.lm.chat import ChatClient
from rashisa.lm.replies import ReplyCache, cache_folder
from rashisa.misuse.prompts import Prompt
from rashisa.misuse.verdicts import through


def main(
    sentences: Path,
    prompt: Path,
    model: Path,
    key: list[str],
    base_url: str,
    new_tokens: int,
    unkeyed: tuple[Limits, Path],
    verdicts: Path,
) -> None:
    limits, replies = unkeyed
    entry, cache = json.loads(model.read_bytes()), ReplyCache(cache_folder(replies, base_url))
    client = ChatClient(base_url, entry["source"], cache, **limits.model_dump())
    asked = Prompt(**json.loads(prompt.read_bytes()))
    classify = through(client, asked, new_tokens, entry.get("system_message"))
    rows = pl.read_parquet(sentences)
    rows.select("id").hstack(classify(rows["sentence"].to_list())).write_parquet(verdicts)
