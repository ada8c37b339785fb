"""`rashisa.fit_reading_times`: from a model and a long table to the evidence for its surprisal."""

import os
import tempfile
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import polars as pl

from rashisa.jobs.errors import InputError
from rashisa.jobs.settings import checked
from rashisa.reading.corpus import read_long
from rashisa.reading.evidence import GAIN, SHARE, Evidence, weigh
from rashisa.reading.formats import texts_of
from rashisa.reading.preparation import Prepared, prepare
from rashisa.reading.settings import Corpus
from rashisa.reading.untuned import summary, word_list


@dataclass(frozen=True)
class ReadingFit:
    summary: dict[str, Any]
    """A row of the table `untuned`, with every interval."""
    evidence: Evidence
    words: pl.DataFrame
    """Each word with its predictors, its mean time, its surprisal and its number of tokens."""

    @property
    def delta_loglik(self) -> float:
        return self.evidence.delta_loglik

    @property
    def by_word_delta_loglik(self) -> float:
        return self.evidence.estimates[GAIN]

    @property
    def word_variance_explained(self) -> float:
        return self.evidence.estimates[SHARE]


def _prepared(times: Any, corpus: Corpus) -> Prepared:
    """Read the times. A frame is first written to a CSV file, so that it gets a file's checks."""
    with tempfile.TemporaryDirectory() as folder:
        path, parsing = Path(folder, "times.csv"), corpus.parsing("times")
        if isinstance(times, str | os.PathLike):
            path = Path(times)
        elif hasattr(times, "to_csv"):
            times.to_csv(path, index=False)
        else:
            pl.DataFrame(times, infer_schema_length=None).write_csv(path)
        try:
            tables = read_long(path, corpus, parsing)
            texts_of(str(path), tables[0], corpus)  # This raises if the context is impossible.
            return prepare(str(path), tables, corpus, corpus.skips)
        except InputError as error:
            as_csv = str(Path(folder, "times.csv"))
            raise InputError(str(error).replace(as_csv, "times (its header is row 1)")) from None


def _surprisal(model: Any, words: pl.DataFrame, corpus: Corpus) -> pl.DataFrame:
    texts = texts_of("times", words, corpus)
    # These modules import torch. They are imported here, by name, because the workflow's rule
    # passes in surprisal that is already computed, and does not need them.
    if isinstance(model, str | os.PathLike):
        model = import_module("rashisa.lm.model").load(model)
    score = import_module("rashisa.reading.surprisal").word_surprisal
    found: pl.DataFrame = score(model, texts, corpus.separator, corpus.word_boundary_correction)
    return found


def fit_reading_times(model: Any, times: Any, measure: str, **settings: Any) -> ReadingFit:
    """Measure how well a model's surprisal predicts one measure in a long table of reading times.

    `model` is a name, a folder or a loaded model. `times` is a file, a polars or pandas frame, or a
    list or dict that polars accepts. `settings` are the settings of a corpus in the config.

    The workflow passes the results of its earlier steps instead: a frame of each word's surprisal
    as `model`, and a `Prepared` as `times`.
    """
    corpus = checked(Corpus, settings | {"measures": [measure]}, "fit_reading_times")
    read = times if isinstance(times, Prepared) else _prepared(times, corpus)
    surprisal = model if isinstance(model, pl.DataFrame) else _surprisal(model, read.words, corpus)
    found = weigh(regression := read.regression(measure), surprisal)
    words = word_list(read.words, {"": surprisal}, corpus.licensed)
    return ReadingFit(summary(regression, surprisal, found), found, words)
