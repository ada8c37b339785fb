from pathlib import Path

import polars as pl

from rashisa.negation.bert_training import train_detector
from rashisa.negation.cues import cue_column
from rashisa.negation.settings import BertTraining


def main(
    labels: Path,
    model: Path,
    fold: int,
    training: BertTraining,
    seed: int,
    work: Path,
    predictions: Path,
) -> None:
    rows = pl.read_parquet(labels)
    detector = train_detector(model, rows.filter(pl.col("fold") != fold), training, seed, work)
    held_out = rows.filter(fold=fold)
    found = cue_column(detector.find_cues(held_out["text"].to_list()))
    held_out.with_columns(found=found).write_parquet(predictions)
