from functools import partial
from pathlib import Path

import polars as pl

from rashisa.negation.benchmarks import read_sentences
from rashisa.negation.detection import detect
from rashisa.negation.rules import find_cues, read_rules
from rashisa.negation.settings import Texts


def main(
    files: list[Path], rules: Path, dataset: str, texts: Texts, origin: str, cues: Path
) -> None:
    sentences = (sentence for file in files for sentence in read_sentences(file, texts))
    found = detect(sentences, partial(find_cues, rules=read_rules(rules)))
    labels = {"detector": pl.lit("rules"), "dataset": pl.lit(dataset), "origin": pl.lit(origin)}
    found.with_columns(**labels).write_parquet(cues)
