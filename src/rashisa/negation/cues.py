"""The form of a negation cue that both detectors share, and tables of sentences with cues."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from rashisa.text.morphology import Morpheme

CUES = pl.List(
    pl.Struct({"start": pl.Int64, "end": pl.Int64, "pos": pl.String, "final": pl.Boolean})
)
PAPERS_KIND = "paper"
"""The `kind` of every cue that the paper counts. A column of type `CUES` holds only those."""
CONTENT_WORDS = {"名詞", "形状詞", "副詞", "動詞", "形容詞"}
# UniDic classifies よう and そう as 形状詞, but they function as auxiliaries.
AUXILIARY_STEM = "助動詞語幹"


class Cue(NamedTuple):
    start: int
    end: int
    pos: str
    """The first level of UniDic's part of speech, such as 助動詞."""
    final: bool
    """True if no content word follows the cue."""
    kind: str = PAPERS_KIND


def _is_content_word(morpheme: Morpheme) -> bool:
    return morpheme.pos[0] in CONTENT_WORDS and morpheme.pos[1] != AUXILIARY_STEM


def as_cues(found: Sequence[Morpheme], sentence: Sequence[Morpheme]) -> list[Cue]:
    last_content = max((m.start for m in sentence if _is_content_word(m)), default=-1)
    return [Cue(m.start, m.end, m.pos[0], final=m.start >= last_content) for m in found]


def cue_column(cues: Sequence[list[Cue]]) -> pl.Series:
    rows = [[cue._asdict() for cue in each if cue.kind == PAPERS_KIND] for each in cues]
    return pl.Series("cues", rows, CUES)


def in_braces(text: str, cues: Sequence[Mapping[str, int]]) -> str:
    for cue in reversed(cues):
        text = f"{text[: cue['start']]}{{{text[cue['start'] : cue['end']]}}}{text[cue['end'] :]}"
    return text


def with_cues(sentences: list[Path], cues: list[Path]) -> pl.LazyFrame:
    """Join each shard's sentences with its cues, and keep the sentences that the detector read."""
    shards = (
        pl.concat([pl.scan_parquet(file, glob=False) for file in files], how="horizontal")
        for files in zip(sentences, cues, strict=True)
    )
    return pl.concat(shards).filter(pl.col("cues").is_not_null())


def disagreements(sentences: Path, rules: Path, bert: Path) -> pl.DataFrame:
    """List each sentence on which the detectors differ once, with each one's cues in braces."""
    rows = pl.concat(
        [
            pl.scan_parquet(sentences).select("text"),
            pl.scan_parquet(rules).select(rules="cues"),
            pl.scan_parquet(bert).select(bert="cues"),
        ],
        how="horizontal",
    )
    differing = (
        rows.drop_nulls()
        .filter(pl.col("rules") != pl.col("bert"))
        .unique("text", maintain_order=True)
    )
    marked = [
        [in_braces(text, cues) for cues in both] for text, *both in differing.collect().iter_rows()
    ]
    return pl.DataFrame(marked, {"rules": pl.String, "bert": pl.String}, orient="row")
