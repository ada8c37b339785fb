"""What chat models do here: remove cues, and stand in for people if asked to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from rashisa.files.normal_form import plain
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import logger
from rashisa.jobs.settings import Limits
from rashisa.lm.chat import ChatClient
from rashisa.lm.replies import ReplyCache, cache_folder
from rashisa.negation.annotation import read_answer
from rashisa.negation.items import Item
from rashisa.negation.prompts import Prompts
from rashisa.negation.review import is_rewritten, review_rows
from rashisa.negation.settings import Task


@dataclass(frozen=True)
class Chat:
    base_url: str
    limits: Limits
    replies: Path

    def ask(self, model: str, instruction: str, texts: Sequence[str], **options: Any) -> list[str]:
        """An empty string for each failure. The log counts them by cause."""
        cache = ReplyCache(cache_folder(self.replies, self.base_url))
        client = ChatClient(self.base_url, model, cache, **self.limits.model_dump())
        chats = [
            [{"role": "user", "content": f"{instruction.strip()}\n\n{text}"}] for text in texts
        ]
        given = {name: value for name, value in options.items() if value is not None}
        answers = client.ask(chats, **given)
        if answers and not any(answer.text for answer in answers):
            raise InputError(f"Every request to {self.base_url} failed: {answers[0].failure}")
        return [(answer.text or "").strip() for answer in answers]


def remove_cues(
    chat: Chat, model: str, prompts: Prompts, items: list[Item], temperature: float | None
) -> list[Item]:
    """An item whose request failed stays without an edit, for the reviewer to write."""
    replies = chat.ask(
        model, prompts.removal, [item.marked for item in items], temperature=temperature
    )
    return [replace(item, edited=reply or None) for item, reply in zip(items, replies, strict=True)]


def review(
    chat: Chat, model: str, prompts: Prompts, items: list[Item], temperature: float | None
) -> pl.DataFrame:
    """The review sheet as a model fills it in. A row stays blank if its reply cannot be read."""
    texts = [f"元の文: {item.marked}\n書き換え: {item.edited or ''}" for item in items]
    replies = chat.ask(
        model, f"{prompts.review}\n{prompts.review_reply}", texts, temperature=temperature
    )
    filled: list[tuple[str | None, str | None]] = []
    for item, reply in zip(items, replies, strict=True):
        first, _, rest = reply.partition("\n")
        decision, sentence = plain(first), rest.strip() or None
        result = {"keep": item.edited, "edit": sentence}.get(decision)
        readable = decision == "exclude" or is_rewritten(item, result)
        filled.append(
            (decision, sentence if decision == "edit" else None) if readable else (None, None)
        )
    logger.info("%d replies could not be read", filled.count((None, None)))
    schema = {"decision": pl.String, "edited": pl.String}
    return review_rows(items).with_columns(pl.DataFrame(filled, schema, orient="row"))


def annotate(
    chat: Chat, model: str, number: int, prompts: Prompts, task: Task, items: list[Item]
) -> pl.DataFrame:
    """One annotator's sheet. Each has its own seed, so that one model thrice is not one voice."""
    instruction = f"{prompts.for_task(task)}\n{prompts.annotation_reply}"
    replies = chat.ask(model, instruction, [item.question for item in items], seed=number)
    answers = [
        reply if read_answer(reply, task.type, item) else None
        for item, reply in zip(items, replies, strict=True)
    ]
    logger.info("%d replies could not be read", answers.count(None))
    return pl.DataFrame(
        {"id": [item.id for item in items], "answer": answers},
        {"id": pl.String, "answer": pl.String},
    )
