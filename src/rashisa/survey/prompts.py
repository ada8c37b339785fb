"""The text of a tuned model's prompts and answers."""

import re
import unicodedata
from collections.abc import Sequence
from string import Template
from typing import Any

import numpy as np

ANSWER_HEADING = re.compile(r"^ *## *回答 *[0-9]+ *\r?$", re.MULTILINE)

Row = dict[str, Any]
"""A row of the survey's table, for one cell and one question."""


def random_id(random: np.random.Generator) -> str:
    return f"ID: {random.integers(16**8):08x}"


def write_prompt(template: str, rows: Sequence[Row], identity: str | None = None) -> str:
    """Ask one cell these questions. The id comes last, so that prompts share a long prefix."""
    blocks = [
        f"## 設問 {number}\n{row['question']}\n選択肢: {' / '.join(row['options'])}"
        for number, row in enumerate(rows, 1)
    ]
    questions = "\n".join([*blocks, identity] if identity else blocks)
    return Template(template).substitute(profile=rows[0]["profile"], questions=questions)


def write_answer(number: int, answer: str) -> str:
    """The final line break tells an option apart from a longer one that begins the same way."""
    return f"## 回答 {number}\n{answer}\n"


def first_answer(reply: str, finished: bool) -> str:
    """The text after the first heading, or the whole reply if it has no heading.

    An answer that was cut off by the token limit gives the empty string.
    """
    parts = ANSWER_HEADING.split(unicodedata.normalize("NFKC", reply))
    return parts[min(1, len(parts) - 1)] if finished or len(parts) > 2 else ""
