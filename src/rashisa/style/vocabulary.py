"""The pieces and phrase labels that all four networks share."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rashisa.style.actions import only_pieces


class Vocabulary(NamedTuple):
    pieces: list[str]
    labels: list[str]

    def words(self, actions: Sequence[int]) -> list[str]:
        joined = "".join(self.pieces[piece] for piece in only_pieces(actions))
        return [word for word in joined.split("▁") if word]

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(self))


def read_vocabulary(path: Path) -> Vocabulary:
    return Vocabulary(*json.loads(path.read_bytes()))
