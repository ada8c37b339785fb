"""Ask chat models to remove cues, and to fill in the sheets in place of people."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from rashisa.files.normal_form import plain
from rashisa.files.sheets import write_sheet
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import logger
from rashisa.jobs.settings import Limits
from rashisa.lm.chat import ChatClient
from rashisa.lm.replies import ReplyCache, cache_folder
from rashisa.negation.annotation import read_answer
from rashisa.negation.items import Item
from rashisa.negation.prompts import read_prompts
from rashisa.negation.review import is_rewritten, review_rows
from rashisa.negation.settings import ChatModel, Task

Access = tuple[Limits, Path]
"""The endpoint's limits, and the folder of cached replies. Neither can change a reply."""


class Chat:
    def __init__(self, model: ChatModel, prompts: Path, access: Access) -> None:
        limits, replies = access
        cache = ReplyCache(cache_folder(replies, model.base_url))
        self.client = ChatClient(model.base_url, model.name, cache, **limits.model_dump())
        self.model, self.prompts = model, read_prompts(prompts)

    def _ask(self, instruction: str, texts: Sequence[str], seed: int | None = None) -> list[str]:
        """A failed request gives an empty string. The log counts the failures by their cause."""
        chats = [
            [{"role": "user", "content": f"{instruction.strip()}\n\n{text}"}] for text in texts
        ]
        options: dict[str, Any] = {"temperature": self.model.temperature, "seed": seed}
        given = {name: value for name, value in options.items() if value is not None}
        answers = self.client.ask(chats, **given)
        if answers and not any(answer.text for answer in answers):
            raise InputError(f"Every request to {self.model.base_url} failed: {answers[0].failure}")
        return [(answer.text or "").strip() for answer in answers]

    def _write(self, rows: pl.DataFrame, answer_column: str, sheet: Path) -> None:
        logger.info("%d replies could not be read", rows[answer_column].null_count())
        write_sheet(rows, sheet, f"Model-labelled by {self.model.name}.", {})

    def remove_cues(self, items: list[Item]) -> list[Item]:
        """If a request fails, its item has no edit, and the reviewer can write one."""
        replies = self._ask(self.prompts.removal, [item.marked for item in items])
        return [replace(item, edited=new or None) for item, new in zip(items, replies, strict=True)]

    def review(self, items: list[Item], sheet: Path) -> None:
        """Fill in the review sheet. A row stays blank if its reply cannot be read."""
        texts = [f"元の文: {item.marked}\n書き換え: {item.edited or ''}" for item in items]
        replies = self._ask(f"{self.prompts.review}\n{self.prompts.review_reply}", texts)
        filled: list[tuple[str | None, str | None]] = []
        for item, reply in zip(items, replies, strict=True):
            first, _, rest = reply.partition("\n")
            decision, sentence = plain(first), rest.strip() or None
            result = {"keep": item.edited, "edit": sentence}.get(decision)
            readable = decision == "exclude" or is_rewritten(item, result)
            filled.append(
                (decision, sentence if decision == "edit" else None) if readable else (None, None)
            )
        columns = pl.DataFrame(filled, {"decision": pl.String, "edited": pl.String}, orient="row")
        self._write(review_rows(items).with_columns(columns), "decision", sheet)

    def annotate(self, items: list[Item], task: Task, number: int, sheet: Path) -> None:
        """Fill in one annotator's sheet.

        The annotator's number is the seed, so that a model that is named three times gives three
        separate samples.
        """
        instruction = f"{self.prompts.for_task(task)}\n{self.prompts.annotation_reply}"
        replies = self._ask(instruction, [item.question for item in items], seed=number)
        rows = [
            (item.id, reply if read_answer(reply, task.type, item) else None)
            for item, reply in zip(items, replies, strict=True)
        ]
        schema = {"id": pl.String, "answer": pl.String}
        self._write(pl.DataFrame(rows, schema, orient="row"), "answer", sheet)
