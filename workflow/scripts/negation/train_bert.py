from pathlib import Path

import polars as pl

from rashisa.negation.bert_training import train_detector
from rashisa.negation.settings import BertTraining


def main(
    labels: Path, model: Path, training: BertTraining, seed: int, work: Path, folder: Path
) -> None:
    detector = train_detector(model, pl.read_parquet(labels), training, seed, work)
    detector.network.save_pretrained(folder)
    detector.tokenizer.save_pretrained(folder)
