"""What a classifier gives for each sentence, and how it is asked through an endpoint."""

from collections.abc import Callable

import polars as pl

from rashisa.lm.chat import Answer, ChatClient
from rashisa.lm.templates import with_system_message
from rashisa.misuse.prompts import Prompt

SCHEMA = {"log_odds": pl.Float64, "reply": pl.String, "failure": pl.String}

Classify = Callable[[list[str]], pl.DataFrame]
"""For each sentence, it gives the log-odds of a cognitive error, a reply, or a failure."""


def answered(answers: list[Answer]) -> pl.DataFrame:
    return pl.DataFrame([(None, *answer) for answer in answers], SCHEMA, orient="row")


def through(
    client: ChatClient, prompt: Prompt, new_tokens: int, system_message: str | None = None
) -> Classify:
    def classify(sentences: list[str]) -> pl.DataFrame:
        chats = [
            with_system_message(prompt.chat(sentence), system_message) for sentence in sentences
        ]
        return answered(client.ask(chats, temperature=0, max_completion_tokens=new_tokens))

    return classify
