"""A detector's findings, as one row per sentence."""

from collections.abc import Callable, Iterable

import polars as pl

from rashisa.jobs.progress import logger
from rashisa.negation.rules import Cue

CUE = pl.Struct({"start": pl.Int64, "end": pl.Int64, "pos": pl.String, "final": pl.Boolean})


def detect(sentences: Iterable[str], find_cues: Callable[[str], list[Cue]]) -> pl.DataFrame:
    texts = list(sentences)
    kept = [text for text in texts if text]
    logger.info("%d sentences; %d empty fields left out", len(kept), len(texts) - len(kept))
    cues = [[cue._asdict() for cue in find_cues(text)] for text in kept]
    return pl.DataFrame({"text": kept, "cues": cues}, {"text": pl.String, "cues": pl.List(CUE)})
