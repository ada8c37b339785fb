"""`rashisa.probe_negation`: ask a model the same questions without a negation cue and with it."""

import os
import tempfile
import warnings
from pathlib import Path
from typing import Any

import polars as pl

from rashisa import ROOT
from rashisa.files.frames import frame_of
from rashisa.jobs.errors import InputError
from rashisa.jobs.settings import checked
from rashisa.lm.model import loaded
from rashisa.negation.answers import Answer, answers_to, prompt_problems
from rashisa.negation.contrast_scoring import score_options
from rashisa.negation.contrast_sets import read_contrast_set
from rashisa.negation.pairs import PairSet
from rashisa.negation.questions import Questions, questions_of
from rashisa.negation.settings import ContrastSet, ContrastTask, with_built_in

TUPLE = ["text", "negated_text", "label", "negated_label"]
TYPES: dict[str, Any] = {"label": pl.String, "answer": pl.String, "correct": pl.Boolean}
TYPES |= {"position": pl.String}


def _read(pairs: Any, settings: ContrastSet) -> PairSet:
    """A frame goes through the reader of files, so that it gets the same checks."""
    how = settings.part(ContrastTask), settings.parsing("")
    if isinstance(pairs, str | os.PathLike):
        return read_contrast_set(Path(pairs), *how, needs_labels=False)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pairs.jsonl")
        frame_of(pairs, "pairs", TUPLE, optional=TUPLE).write_ndjson(path)
        try:
            return read_contrast_set(path, *how, needs_labels=False)
        except InputError as error:
            message = str(error).replace(f"{path}, line", "pairs, row").replace(str(path), "pairs")
            raise InputError(message) from None


def _columns(answer: Answer) -> dict[str, Any]:
    side = answer.side
    return dict(side.texts) | {
        "label": next(iter(side.labels), None),
        "answer": answer.option,
        "correct": answer.is_right if side.labels else None,
        "options": list(side.options),
        "probabilities": list(answer.probabilities.values()),
        "same_in_every_order": answer.is_same_in_every_order,
    }


def probe_negation(model: Any, pairs: Any, **settings: Any) -> pl.DataFrame:
    """Return a model's answer to each side of each pair, and its probability for each option.

    `model` is a name, a folder or a loaded model. `pairs` is a file, a polars or pandas frame, a
    dict of columns, or a list of dicts or tuples. `settings` are those of a contrast set in the
    config, and `source="jnli-neg"` gives that set's own. The result has two rows for each pair.
    The workflow passes the `Questions` that an earlier step made, and gets their raw scores.
    """
    read = None
    if not isinstance(pairs, Questions):
        given = with_built_in(settings.get("source", ""), {"source": "pairs"} | settings)
        read = _read(pairs, checked(ContrastSet, given, "probe_negation"))
        folder = ROOT / "resources/negation"
        pairs = questions_of(read, folder / "prompts.yaml", folder / "contrast.yaml")
    scores = score_options(loaded(model), pairs)
    if read is None:
        return scores
    answers = answers_to(read, scores)
    for problem in prompt_problems(list(answers.values())):
        warnings.warn(problem, stacklevel=2)
    rows = [
        {"pair": at, "side": name, "position": pair.position} | _columns(answers[side])
        for at, pair in enumerate(read.pairs)
        for name, side in pair.sides.items()
    ]
    return pl.DataFrame(rows, schema_overrides=TYPES, infer_schema_length=None)
