"""MeCab with UniDic, with offsets into the original text."""

import re
import shlex
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import unidic_lite
from fugashi import Tagger

# MeCab stops at a NUL, and gives up on very long input. Pieces end after 。 where they can.
PIECE = re.compile(r"[^\0]{1,10000}(?=\0|\Z)|[^\0]{0,9999}。|[^\0]{1,10000}")


class Morpheme(NamedTuple):
    surface: str
    start: int
    end: int
    lemma: str
    """Without UniDic's gloss (私-代名詞). An unknown word's is its surface."""
    pos: tuple[str, str, str]
    """UniDic's first three levels, with `*` for one that does not apply."""


@cache
def _tagger() -> Any:
    # By name, because fugashi would prefer any other UniDic that is installed.
    folder = Path(unidic_lite.DICDIR)
    return Tagger(shlex.join(["-d", str(folder), "-r", str(folder / "mecabrc")]))


@lru_cache(maxsize=200_000)
def _features(raw: str) -> tuple[str, tuple[str, str, str]]:
    fields = raw.split(",", 8)
    lemma = fields[7].partition("-")[0] if len(fields) > 7 else ""
    return lemma, (fields[0], fields[1], fields[2])


def analyse(text: str) -> list[Morpheme]:
    """Spaces, tabs, line breaks and NULs make no morpheme."""
    morphemes = []
    for piece in PIECE.finditer(text):
        end = piece.start()
        for node in _tagger()(piece[0]):
            surface = node.surface
            start = text.index(surface, end)
            end = start + len(surface)
            lemma, pos = _features(node.feature_raw)
            morphemes.append(Morpheme(surface, start, end, lemma or surface, pos))
    return morphemes


def count_morphemes(text: str) -> int:
    """`len(analyse(text))`, several times as fast."""
    return sum(len(_tagger()(piece)) for piece in PIECE.findall(text))
