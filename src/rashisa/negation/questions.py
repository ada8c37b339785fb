"""The distinct questions of a contrast set, and the prompts in which a model reads them."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import polars as pl

from rashisa.files.documents import read_yaml
from rashisa.files.normal_form import composed
from rashisa.negation.pairs import PairSet, Side
from rashisa.negation.prompts import read_prompts

SCHEMA: dict[str, Any] = dict.fromkeys(["id", "before", "after"], pl.String)
SCHEMA |= {"options": pl.List(pl.String)}


@dataclass(frozen=True)
class Wording:
    """The contents of resources/negation/contrast.yaml."""

    headings: dict[str, str]
    before_answer: str
    inference_instruction: str
    inference_options: dict[str, str]


@dataclass(frozen=True)
class Questions:
    table: pl.DataFrame
    """A prompt is the column `before`, the numbered `options` in some order, and `after`."""


def question_id(side: Side) -> str:
    return sha256(ascii((side.texts, side.options)).encode()).hexdigest()[:16]


def questions_of(pairs: PairSet, prompts: Path, wording: Path) -> Questions:
    """An item that stands in several pairs is asked once.

    Options that all items share come before the text, so that a model reads them once for each
    order, and not once for each item. An item's own options come after its text.
    """
    words, is_inference = read_yaml(wording, Wording), pairs.task == "inference"
    usual = words.inference_instruction if is_inference else read_prompts(prompts).contrast
    instruction, rows = (pairs.instruction or usual).strip(), {}
    for side in (side for pair in pairs.pairs for side in pair.sides.values()):
        text = "".join(
            f"{words.headings.get(field, field)}：{text}\n" for field, text in side.texts
        )
        before, after = (f"\n{text}", "") if pairs.task == "choice" else ("", f"\n{text}")
        shown = (words.inference_options[o] if is_inference else o for o in side.options)
        rows[question_id(side)] = (
            composed(f"{instruction}\n{before}"),
            composed(after + words.before_answer),
            list(map(composed, shown)),
        )
    table = pl.DataFrame([(id_, *row) for id_, row in rows.items()], SCHEMA, orient="row")
    return Questions(table.sort("id"))
