from pathlib import Path

import polars as pl

from rashisa.files.batches import map_batches
from rashisa.negation.cues import cue_column
from rashisa.negation.rules import find_cues, read_rules


def main(sentences: Path, rules: Path, cues: Path) -> None:
    loaded = read_rules(rules)

    def detect(batch: pl.DataFrame) -> pl.DataFrame:
        found = [find_cues(text, loaded) for text in batch["text"]]
        kinds = [[cue.kind for cue in each] for each in found]
        return pl.DataFrame([cue_column(found), pl.Series("kinds", kinds, pl.List(pl.String))])

    map_batches(detect, sentences, cues)
