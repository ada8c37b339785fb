"""Save and load the study's networks."""

import json
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_model, save_model

from rashisa.style.lstm import Lstm

SIZES, WEIGHTS = "sizes.json", "model.safetensors"


def save_network(network: Lstm, sizes: dict[str, Any], folder: Path) -> None:
    folder.mkdir()
    (folder / SIZES).write_text(json.dumps(sizes))
    save_model(network.cpu(), str(folder / WEIGHTS))


def load_network(folder: Path) -> Lstm:
    network = Lstm(**json.loads((folder / SIZES).read_bytes()))
    load_model(network, folder / WEIGHTS)
    return network.to("cuda" if torch.cuda.is_available() else "cpu").eval()
