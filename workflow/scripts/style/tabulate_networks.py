import json
from pathlib import Path

import polars as pl

from rashisa.jobs.job import Labels
from rashisa.report.tables import with_origin, write_table
from rashisa.style.actions import read_vocabulary
from rashisa.style.baselines import unigram_loss
from rashisa.style.tables import by_model, copy_table, with_origins


def main(
    human: Path,
    vocabulary: Path,
    figures: list[Path],
    sentences: list[Path],
    labels: Labels,
    corpora: list[str],
    models: dict[str, str],
    origins: dict[str, str | None],
    networks: Path,
    copies: Path,
) -> None:
    training, validation = (pl.read_parquet(human).filter(validation=v) for v in (False, True))
    named = {file: {"corpus": name} for file, name in zip(sentences, corpora, strict=True)}
    texts, rows = by_model(sentences, named, models), []
    for file, corpus in zip(figures, models, strict=True):
        run = {name: labels[file][name] for name in ["model", "seed"]}
        redrawn = texts.filter(corpus=corpus)["redrawn_in_all"][0]
        rows.append(run | json.loads(file.read_bytes()) | {"redrawn": redrawn})
    pieces = len(read_vocabulary(vocabulary).pieces)
    loss = unigram_loss(training["actions"].to_list(), validation["actions"].to_list(), pieces)
    rows.append({"model": "unigram", "parameters": pieces, "piece_loss": loss, "joint_loss": loss})
    write_table(with_origin(pl.DataFrame(rows), str(origins["human"])), networks)
    write_table(with_origins(copy_table(texts, training["text"]), origins, "human"), copies)
