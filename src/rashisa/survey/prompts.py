"""What the model reads and writes."""

import re
from collections.abc import Sequence
from string import Template
from typing import Any

ANSWER_HEADING = re.compile(r"^## 回答 *[0-9]+ *$", re.MULTILINE)

Row = dict[str, Any]
"""One cell and question of the survey's table."""


def write_prompt(template: str, rows: Sequence[Row]) -> str:
    """Ask one cell these questions. The template holds $profile and $questions."""
    questions = "\n".join(
        f"## 設問 {number}\n{row['question']}\n選択肢: {' / '.join(row['options'])}"
        for number, row in enumerate(rows, 1)
    )
    return Template(template).substitute(profile=rows[0]["profile"], questions=questions)


def write_reply(answers: Sequence[str]) -> str:
    return "\n".join(f"## 回答 {number}\n{answer}" for number, answer in enumerate(answers, 1))


def first_answer(reply: str) -> str:
    """What follows the first heading, or the whole reply if it has none."""
    parts = ANSWER_HEADING.split(reply)
    return parts[min(1, len(parts) - 1)]
