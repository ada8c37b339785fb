from pathlib import Path

import numpy as np
import polars as pl

from rashisa.files.batches import count_rows, map_batches
from rashisa.negation.bert import load_detector
from rashisa.negation.cues import cue_column


def main(
    sentences: Path,
    detector: Path,
    most_sentences: int | None,
    trust_remote_code: bool,
    seed: int,
    work: Path,
    cues: Path,
) -> None:
    model = load_detector(detector, trust_remote_code=trust_remote_code)
    total = count_rows(sentences)
    is_read = np.random.default_rng(seed).permutation(total) < (most_sentences or total)

    def detect(batch: pl.DataFrame) -> pl.DataFrame:
        """A sentence outside the sample gets null. An empty list would mean that it has no cue."""
        chosen = batch.filter(is_read[batch["row"].to_numpy()])
        found = chosen.select("row").with_columns(
            cue_column(model.find_cues(chosen["text"].to_list()))
        )
        return batch.join(found, "row", "left", maintain_order="left").select("cues")

    map_batches(detect, sentences, cues, work)
