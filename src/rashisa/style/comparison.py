"""`rashisa.compare_styles`: how well two collections of texts can be told apart."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from rashisa.files.normal_form import composed
from rashisa.jobs.errors import InputError
from rashisa.jobs.settings import checked
from rashisa.style.features import FEATURES, corpus_features
from rashisa.style.own_texts import split_documents
from rashisa.style.settings import Stylometry
from rashisa.style.stylometry import classify, feature_importances
from rashisa.style.tables import accuracy_table

USUAL = {"features": ["all"], "sentences_per_sample": [1], "trees": 200, "folds": 5, "repeats": 5}


@dataclass(frozen=True)
class StyleComparison:
    accuracy: float
    """Where 0.5 is guessing. It is for the first of `features` and of `sentences_per_sample`."""
    low: float
    high: float
    features: pl.DataFrame
    """Each value of each feature with its importance and its two shares, most important first."""
    runs: pl.DataFrame
    """The accuracy of each cross-validation."""


def _features(texts: Any, name: str) -> pl.DataFrame:
    if isinstance(texts, pl.DataFrame) and set(FEATURES) <= set(texts.columns):
        return texts
    if isinstance(texts, str):
        raise InputError(f"{name} must be a list of texts, and not one string.")
    if isinstance(texts, dict) or hasattr(texts, "columns"):
        if "text" not in texts:
            raise InputError(f"{name} has no column text.")
        texts = texts["text"]
    documents = list(pl.Series(texts) if hasattr(texts, "isna") else texts)  # NaN becomes None.
    if odd := [at for at, text in enumerate(documents, 1) if not isinstance(text, str | None)]:
        raise InputError(f"{name}, row {odd[0]}: this is not a string.")
    return corpus_features(split_documents((t and composed(t) for t in documents), name)[0])


def compare_styles(
    texts_a: Any, texts_b: Any, seed: int = 0, most_sentences: int | None = None, **settings: Any
) -> StyleComparison:
    """Each string is a document of one or more sentences. A frame gives its column `text`.

    With None for `texts_b`, one half of `texts_a` is set against the other, as a control.
    `settings` are those of `style.stylometry`, and a single value may stand for a list.
    The workflow gives each side as the table of features that an earlier step made of it.
    """
    for name in ["features", "sentences_per_sample"]:
        if isinstance(settings.get(name), str | int):
            settings[name] = [settings[name]]
    stylometry = checked(Stylometry, USUAL | settings, "compare_styles")
    sides = (
        _features(texts_a, "texts_a"),
        None if texts_b is None else _features(texts_b, "texts_b"),
    )
    runs = classify(*sides, most_sentences, stylometry, seed)
    first = accuracy_table(runs).select("accuracy", "accuracy_low", "accuracy_high").row(0)
    features = feature_importances(*sides, most_sentences, stylometry, seed)
    ordered = features.sort("importance", descending=True, maintain_order=True)
    return StyleComparison(first[0], first[1], first[2], ordered, runs)
