import json
from pathlib import Path

import polars as pl

from rashisa.report.tables import with_origin, write_table
from rashisa.style.baselines import unigram_loss
from rashisa.style.tables import by_model, copy_table
from rashisa.style.vocabulary import read_vocabulary


def main(
    human: Path,
    vocabulary: Path,
    figures: list[Path],
    sentences: list[Path],
    origin: str,
    networks: Path,
    copies: Path,
) -> None:
    training, validation = (pl.read_parquet(human).filter(validation=v) for v in (False, True))
    texts, rows = by_model(sentences), []
    for file in figures:
        model, seed = file.stem.split("@")
        redrawn = texts.filter(corpus=file.stem)["redrawn_in_all"][0]
        rows.append(
            {"model": model, "seed": seed, **json.loads(file.read_bytes()), "redrawn": redrawn}
        )
    pieces = len(read_vocabulary(vocabulary).pieces)
    loss = unigram_loss(training["actions"].to_list(), validation["actions"].to_list(), pieces)
    rows.append({"model": "unigram", "parameters": pieces, "piece_loss": loss, "joint_loss": loss})
    write_table(with_origin(pl.DataFrame(rows), origin), networks)
    write_table(with_origin(copy_table(texts, training["text"]), origin), copies)
