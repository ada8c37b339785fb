"""The study's four networks, which differ in two things only.

              no attention   attention
no syntax     lstm           transformer
syntax        rnng           cag
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_model, save_model
from torch import nn

from rashisa.style.actions import END, FIRST_LABEL, Limits, only_pieces
from rashisa.style.cells import last_states
from rashisa.style.readers import StackLstm, StackTransformer

SIZES, WEIGHTS = "sizes.json", "model.safetensors"
SHIFT_CLASS = 0
"""The class of SHIFT. The class of any other action is its number with the sign reversed."""


@dataclass(frozen=True)
class Sizes:
    architecture: str
    pieces: int
    labels: int
    width: int
    layers: int
    heads: int
    dropout: float
    limits: Limits

    @property
    def syntax(self) -> bool:
        return has_syntax(self.architecture)

    @property
    def attention(self) -> bool:
        return self.architecture in {"transformer", "cag"}


def has_syntax(architecture: str) -> bool:
    return architecture in {"rnng", "cag"}


def as_read_by(architecture: str, actions: list[int]) -> list[int]:
    return actions if has_syntax(architecture) else [*only_pieces(actions), END]


class Network(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.sizes, width = sizes, sizes.width
        self.pieces = nn.Embedding(sizes.pieces, width)
        # The embeddings are also the output layer, which PyTorch's N(0, 1) would saturate.
        nn.init.normal_(self.pieces.weight, std=0.1)
        self.piece_bias = nn.Parameter(torch.zeros(sizes.pieces))
        self.start = nn.Parameter(0.1 * torch.randn(width))
        self.head = nn.Sequential(nn.Dropout(sizes.dropout), nn.Linear(width, width), nn.ReLU())
        self.reader: StackLstm | StackTransformer = (
            StackTransformer(width, sizes.layers, sizes.dropout, sizes.heads, sizes.limits.depth)
            if sizes.attention
            else StackLstm(width, sizes.layers, sizes.dropout)
        )
        if sizes.syntax:
            self.labels = nn.Embedding(sizes.labels, width)
            nn.init.normal_(self.labels.weight, std=0.1)
            self.forwards, self.backwards = nn.LSTM(width, width), nn.LSTM(width, width)
            self.join = nn.Sequential(
                nn.Dropout(sizes.dropout), nn.Linear(2 * width, width), nn.ReLU()
            )
            self.action = nn.Linear(width, 2 + sizes.labels)

    def embed(self, actions: torch.Tensor) -> torch.Tensor:
        """The vector that each action pushes onto the stack. A REDUCE gets a placeholder."""
        vectors: torch.Tensor = self.pieces(actions.clamp(min=END))
        if not self.sizes.syntax:
            return vectors
        return torch.where(
            actions[:, None] > END, vectors, self.labels((FIRST_LABEL - actions).clamp(min=0))
        )

    def compose(self, vectors: torch.Tensor, phrases: dict[str, Any]) -> torch.Tensor:
        """One vector for each phrase of `pack_phrases`."""
        states = []
        for lstm, order in [(self.forwards, "forwards"), (self.backwards, "backwards")]:
            inputs = vectors.index_select(0, phrases[order].to(vectors.device))
            states.append(last_states(lstm, inputs, phrases["sizes"]))
        composed: torch.Tensor = self.join(torch.cat(states, -1))
        return composed

    def piece_logits(self, summary: torch.Tensor) -> torch.Tensor:
        return nn.functional.linear(summary, self.pieces.weight, self.piece_bias)

    def forward(self, batch: dict[str, Any]) -> torch.Tensor:
        """The summed loss of the pieces, and that of the actions, on a collated batch."""
        labels = batch["labels"]
        vectors = torch.where(batch["depth"][:, None] == 0, self.start, self.embed(labels.roll(1)))
        for phrases in batch["phrases"]:  # lowest first, so that the children are ready
            vectors = vectors.index_copy(0, phrases["elements"], self.compose(vectors, phrases))
        summary, is_piece = self.head(self.reader(vectors, batch)), labels >= END
        pieces = nn.functional.cross_entropy(
            self.piece_logits(summary[is_piece]), labels[is_piece], reduction="sum"
        )
        actions = pieces.new_zeros(())
        if self.sizes.syntax:
            classes = (-labels).clamp(min=SHIFT_CLASS)
            actions = nn.functional.cross_entropy(self.action(summary), classes, reduction="sum")
        return torch.stack([pieces, actions])


def save_network(network: Network, folder: Path) -> None:
    folder.mkdir()
    (folder / SIZES).write_text(json.dumps(asdict(network.sizes)))
    save_model(network.cpu(), str(folder / WEIGHTS))


def load_network(folder: Path) -> Network:
    sizes = json.loads((folder / SIZES).read_bytes())
    network = Network(Sizes(**sizes | {"limits": Limits(*sizes["limits"])}))
    load_model(network, folder / WEIGHTS)
    return network.to("cuda" if torch.cuda.is_available() else "cpu").eval()
