"""MeCab with UniDic, with offsets into the original text."""

import re
import shlex
import threading
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import unidic_lite
from fugashi import Tagger

from rashisa.files.normal_form import FORM, composed

# MeCab stops at a NUL, and fails on very long input. So the text is split into pieces, which end
# after 。 where possible.
PIECE = re.compile(r"[^\0]{1,10000}(?=\0|\Z)|[^\0]{0,9999}。|[^\0]{1,10000}")
HALF_WIDTH_KANA = re.compile("[\uff61-\uff9f]")
_THREAD = threading.local()


class Morpheme(NamedTuple):
    surface: str
    start: int
    end: int
    lemma: str
    """The lemma without UniDic's gloss (私, not 私-代名詞).

    For an unknown word, it is the surface form.
    """
    pos: tuple[str, str, str]
    """UniDic's first three levels, with `*` for one that does not apply."""
    conjugation: str
    form: str
    """UniDic's type and form of conjugation, such as 五段-カ行 and 未然形-一般."""


def _tagger() -> Any:
    """Return this thread's tagger. A tagger's next call overwrites its previous result."""
    if not hasattr(_THREAD, "tagger"):
        # Name the dictionary, because fugashi would prefer any other installed UniDic.
        folder = Path(unidic_lite.DICDIR)
        _THREAD.tagger = Tagger(shlex.join(["-d", str(folder), "-r", str(folder / "mecabrc")]))
    return _THREAD.tagger


@lru_cache(maxsize=200_000)
def _features(raw: str) -> tuple[str, tuple[str, str, str], str, str]:
    fields = raw.split(",", 8)
    lemma = fields[7].partition("-")[0] if len(fields) > 7 else ""
    return lemma, (fields[0], fields[1], fields[2]), fields[4], fields[5]


def as_in_dictionary(text: str) -> tuple[str, list[int] | None]:
    """Return the text in NFC with full-width kana, and the offsets of its characters in `text`.

    The last offset is the end of `text`. The offsets are None if the text needed no change.

    text        ﾊ  ﾞ  ス
    result      バ    ス
    places      0     2   3
    """
    if unicodedata.is_normalized(FORM, text) and not HALF_WIDTH_KANA.search(text):
        return text, None
    wide = HALF_WIDTH_KANA.sub(lambda kana: unicodedata.normalize("NFKC", kana[0]), text)
    parts: list[str] = []
    places: list[int] = []
    start = 0
    for end in range(1, len(wide) + 1):
        # A combining mark belongs to the character before it, as does a Hangul vowel or final.
        if end == len(wide) or not (
            unicodedata.combining(wide[end]) or "\u1161" <= wide[end] <= "\u11c2"
        ):
            parts.append(composed(wide[start:end]))
            places += [min(start + at, end) for at in range(len(parts[-1]))]
            start = end
    return "".join(parts), [*places, len(text)]


def analyse(text: str) -> list[Morpheme]:
    """Split a text into morphemes. Spaces, tabs, line breaks and NULs are skipped."""
    read, places = as_in_dictionary(text)
    morphemes = []
    for piece in PIECE.finditer(read):
        end = piece.start()
        for node in _tagger()(piece[0]):
            surface = node.surface
            start = read.index(surface, end)
            end = start + len(surface)
            lemma, pos, conjugation, form = _features(node.feature_raw)
            morphemes.append(
                Morpheme(surface, start, end, lemma or surface, pos, conjugation, form)
            )
    if places is None:
        return morphemes
    spans = ((m, places[m.start], places[m.end]) for m in morphemes)
    return [m._replace(surface=text[start:end], start=start, end=end) for m, start, end in spans]


def count_morphemes(text: str) -> int:
    """Return `len(analyse(text))`, but several times faster."""
    return sum(len(_tagger()(piece)) for piece in PIECE.findall(as_in_dictionary(text)[0]))
