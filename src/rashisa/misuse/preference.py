"""How far a model prefers the correct form, in each sentence."""

import os
from typing import Any

import numpy as np
import polars as pl

from rashisa.files.frames import frame_of
from rashisa.files.normal_form import FORM
from rashisa.jobs.errors import InputError
from rashisa.lm.checkpoint import Checkpoint
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.masked import MaskedModel, load_masked, pseudo_logliks
from rashisa.lm.model import load
from rashisa.lm.scoring import ItemScores, score_items

FORMS, AROUND = ["correct", "misuse"], ["context", "after"]
OF_SENTENCES = ["log_odds", "nested", "cut_tokens", "unknown_tokens"]


def _masked_scores(model: MaskedModel, items: list[tuple[str, list[str]]]) -> list[ItemScores]:
    """The pseudo-log-likelihood of each whole sentence."""
    texts = [context + ending for context, endings in items for ending in endings]
    scores = pseudo_logliks(model, texts)
    tokens = model.tokenizer(texts, add_special_tokens=False)["input_ids"]
    return [
        ItemScores(
            scores=scores[at : at + 2],
            scored_tokens=[len(tokens[at]), len(tokens[at + 1])],
            cut_tokens=0,
            unknown_tokens=max(t.count(model.tokenizer.unk_token_id) for t in tokens[at : at + 2]),
            nested=tokens[at] == tokens[at + 1],
        )
        for at in range(0, len(texts), 2)
    ]


def _scored(model: LanguageModel | MaskedModel, texts: pl.DataFrame) -> dict[str, Any]:
    """`texts` has the columns context, correct, misuse and after, in that order."""
    items = [(left, [good + right, bad + right]) for left, good, bad, right in texts.iter_rows()]
    results = (
        _masked_scores(model, items)
        if isinstance(model, MaskedModel)
        else score_items(model, items)
    )
    scores = np.array([result.scores for result in results])
    per_token = scores / np.maximum(1, [result.scored_tokens for result in results])
    return {
        "log_odds": scores[:, 0] - scores[:, 1],
        "log_odds_per_token": per_token[:, 0] - per_token[:, 1],
        **{name: pl.Series([getattr(each, name) for each in results]) for name in OF_SENTENCES[1:]},
    }


def measure_preference(model: Any, pairs: Any) -> pl.DataFrame:
    """Add to each pair `q`, which is P(correct) / (P(correct) + P(misuse)).

    `model` is a name, a folder or a loaded model, causal or masked. `pairs` has the columns
    `correct` and `misuse`, and optionally the text before them (`context`) and the text after
    them (`after`). A row that is a tuple holds context, correct, misuse and optionally after.
    """
    rows = frame_of(pairs, "pairs", ["context", *FORMS, "after"], optional=AROUND)
    texts = rows.with_columns(pl.lit("").alias(n) for n in AROUND if n not in rows.columns).select(
        pl.col("context", *FORMS, "after").cast(pl.String).fill_null("").str.normalize(FORM)
    )
    if (same := (texts["correct"] == texts["misuse"]).arg_true()).len():
        raise InputError(f"pairs, row {same[0] + 1}: the two forms are the same")
    if isinstance(model, str | os.PathLike):
        name = os.fspath(model)
        model = load_masked(name) if Checkpoint(name).is_masked() else load(name)
    return rows.with_columns(**_scored(model, texts)).with_columns(
        q=1 / (1 + (-pl.col("log_odds")).exp()),
        q_per_token=1 / (1 + (-pl.col("log_odds_per_token")).exp()),
    )


def score_sentences(model: LanguageModel | MaskedModel, sentences: pl.DataFrame) -> pl.DataFrame:
    """Add the log-odds of the correct form. With `both`, the rest of the sentence is scored too.

    A masked model has no score for the left side alone, so those rows are left out.
    """
    rows = sentences.filter(context="both") if isinstance(model, MaskedModel) else sentences
    after = pl.when(context="both").then("right").otherwise(pl.lit(""))
    scored = measure_preference(model, rows.select(*FORMS, context="left", after=after))
    return rows.with_columns(scored.select(OF_SENTENCES))
