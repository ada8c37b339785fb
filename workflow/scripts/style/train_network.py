import json
from pathlib import Path

import polars as pl

from rashisa.style.actions import read_vocabulary
from rashisa.style.networks import save_network
from rashisa.style.settings import NetworkSettings
from rashisa.style.training import train_network


def main(
    human: Path,
    vocabulary: Path,
    architecture: str,
    network: NetworkSettings,
    seed: int,
    work: Path,
    folder: Path,
    figures: Path,
) -> None:
    corpus, (pieces, labels) = pl.read_parquet(human), read_vocabulary(vocabulary)
    training, validation = (corpus.filter(validation=v)["actions"].to_list() for v in (False, True))
    sizes = len(pieces), len(labels)
    trained, found = train_network(architecture, (training, validation), sizes, network, seed, work)
    save_network(trained, folder)
    figures.write_text(json.dumps(found))
