"""A tree as the top-down actions that build it, each one integer.

A piece of a word is its id, REDUCE is -1, and opening the nth label is -2 - n. The models without
syntax see pieces alone, and end a sentence with piece 0.
"""

import json
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from rashisa.text.treebank import Tree

END, REDUCE, FIRST_LABEL = 0, -1, -2


class Limits(NamedTuple):
    """The largest values among the corpus's sentences."""

    actions: int
    opened_in_a_row: int
    depth: int
    """The depth of the stack, without its start element."""


def to_actions(
    tree: "Tree", labels: dict[str, int], pieces: Callable[[str], list[int]]
) -> list[int]:
    """A word's pieces become sibling leaves."""
    actions: list[int] = []
    pending: list[Tree | str | None] = [tree]
    while pending:
        if (node := pending.pop()) is None:
            actions.append(REDUCE)
        elif isinstance(node, str):
            actions += pieces(node)
        else:
            actions.append(FIRST_LABEL - labels[node.label])
            pending += [None, *reversed(node.children)]
    return actions


def to_brackets(actions: Sequence[int], labels: Sequence[str], pieces: Sequence[str]) -> str:
    """The tree in the treebanks' own notation. A piece that starts with ▁ starts a word."""
    parts = []
    for is_piece, run in groupby(actions, key=lambda action: action > END):
        if is_piece:
            words = "".join(pieces[piece] for piece in run).split("▁")
            parts += [f"(W {word})" for word in words if word]
        else:
            parts += [
                ")" if action == REDUCE else f"({labels[FIRST_LABEL - action]}" for action in run
            ]
    return f"( {' '.join(parts)})"


def only_pieces(actions: Sequence[int]) -> list[int]:
    return [action for action in actions if action > END]


def limits_of(sentences: Sequence[Sequence[int]]) -> Limits:
    in_a_row = depth = 0
    for actions in sentences:
        opened, height, run = [], 0, 0
        for action in actions:
            run = run + 1 if action <= FIRST_LABEL else 0
            opened += [height] * bool(run)
            height = (opened.pop() if action == REDUCE else height) + 1
            in_a_row, depth = max(in_a_row, run), max(depth, height)
    return Limits(max(map(len, sentences)), in_a_row, depth)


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
