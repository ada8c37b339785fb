"""Places in running text, each with the text before it and the author's next sentence."""

import math
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import understood
from rashisa.style.next_sentence import FULL_STOP, LONGEST_SENTENCE, first_sentence
from rashisa.text.treebank import read_trees

LONGEST_CONTEXT = 100
"""In characters, so that every model reads the same text."""
FEWEST_DOCUMENTS = 20


def as_compared(sentence: str) -> str:
    """Some vocabularies cannot write full-width or capital letters, so neither side keeps them."""
    return unicodedata.normalize("NFKC", sentence).lower()


def _places(sentences: list[str]) -> list[tuple[str, str]]:
    """The context and the next sentence after each full stop. A heading ends in a line break."""
    written = [text if text.endswith(FULL_STOP) else f"{text}\n" for text in sentences]
    places, before = [], list[str]()
    for text in written:
        if before and before[-1].endswith(FULL_STOP):
            places.append(("".join(before)[-LONGEST_CONTEXT:], first_sentence(text)))
        before.append(text)
        while len(before) > 1 and len("".join(before)) > LONGEST_CONTEXT:
            before.pop(0)
    return places


def _unigram_sentences(words: list[str], count: int, random: np.random.Generator) -> list[str]:
    draws = random.integers(len(words), size=(count, LONGEST_SENTENCE))
    return [first_sentence("".join(words[at] for at in row)) for row in draws]


def _documents(files: list[Path]) -> Iterator[tuple[str, list[list[str]]]]:
    """Each file's sentences as lists of words. Where files are few, each is cut into parts."""
    parts = math.ceil(FEWEST_DOCUMENTS / len(files))
    for number, file in enumerate(files):
        trees = [tree.words for tree in read_trees(file)]
        for part in range(parts):
            start, stop = (len(trees) * edge // parts for edge in (part, part + 1))
            yield f"{number}:{part}", trees[start:stop]


def draw_contexts(files: list[Path], most: int | None, folds: int, seed: int) -> pl.DataFrame:
    """Each row has a context, and three sentences that could follow it.

    `author` really follows it. `elsewhere` is from another place of the same document.
    `unigram` is drawn from the words' frequencies. Half of the places serve as `elsewhere`.
    """
    random, rows, words = np.random.default_rng(seed), [], []
    for name, trees in _documents(files):
        words += [word for tree in trees for word in tree]
        places = _places(["".join(tree) for tree in trees])
        shuffled = [places[at] for at in random.permutation(len(places))]
        pairs = zip(shuffled[0::2], shuffled[1::2], strict=False)
        rows += [(name, *place, elsewhere) for place, (_, elsewhere) in pairs]
    chosen = [rows[at] for at in sorted(random.permutation(len(rows))[:most])]
    names = sorted({name for name, *_ in chosen})
    if len(names) < folds:
        raise InputError(
            f"style.scorecard: the contexts come from {len(names)} documents, which are too few "
            f"for {folds} folds. A context must end in {FULL_STOP}"
        )
    understood.info("%d of %d contexts, in %d documents", len(chosen), len(rows), len(names))
    fold_of = dict(zip(names, (random.permutation(len(names)) % folds).tolist(), strict=True))
    return pl.DataFrame(
        chosen, ["document", "context", "author", "elsewhere"], orient="row"
    ).with_columns(
        unigram=pl.Series(_unigram_sentences(words, len(chosen), random)),
        fold=pl.col("document").replace_strict(fold_of),
        out_of=len(rows),
    )
