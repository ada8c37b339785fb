"""Write a chat as its model's template does, up to where the final answer begins."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from jinja2 import TemplateError

Messages = Sequence[Mapping[str, str]]

FIXED_DAY = datetime(2025, 1, 1)
TODAY = re.compile(r"""strftime_now\(\s*(["'])(?P<format>.*?)\1\s*\)""")
WITHOUT_THINKING = {"enable_thinking": False, "thinking": False}
"""Templates use either name for this switch, and ignore the name that they do not know."""
THOUGHT_OPENS, THOUGHT_CLOSES = "<think>", "</think>"
QUESTION: Messages = [{"role": "user", "content": "Which?"}]
ANSWER = "This one."


def with_system_message(chat: Messages, system_message: str | None) -> Messages:
    """Put the system message first, unless the chat already has one."""
    if system_message is None or any(message["role"] == "system" for message in chat):
        return chat
    return [{"role": "system", "content": system_message}, *chat]


class Template:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer

    @cached_property
    def _undated(self) -> str:
        """The template with a fixed date. Some print today's date, which would change scores daily.

        transformers cannot pass a function to a template, so the call is replaced in its source.
        """
        source = self._tokenizer.get_chat_template()
        return TODAY.sub(lambda call: json.dumps(FIXED_DAY.strftime(call["format"])), source)

    def _apply(self, chat: Messages, prompts: bool, **switches: bool) -> str:
        text: str = self._tokenizer.apply_chat_template(
            list(chat),
            chat_template=self._undated,
            tokenize=False,
            add_generation_prompt=prompts,
            **switches,
        )
        return text

    @cached_property
    def _before_answer(self) -> str:
        """The text between the prompt and the answer, such as the name of gpt-oss's channel.

        We find it by applying the template to a chat that already has an answer.
        """
        prompt = self._apply(QUESTION, prompts=True, **WITHOUT_THINKING)
        if prompt == self._apply(QUESTION, prompts=False, **WITHOUT_THINKING):
            return ""  # the template writes nothing to open an answer
        finished = [*QUESTION, {"role": "assistant", "content": ANSWER}]
        try:
            written = self._apply(finished, prompts=False, **WITHOUT_THINKING)
        except TemplateError:
            written = ""
        head, found, _ = written.rpartition(ANSWER)
        # A space alone belongs to the answer's first token.
        if found and head.startswith(prompt) and head[len(prompt) :].strip():
            return head[len(prompt) :]
        # Some templates always end the prompt with <think>, but omit it from a finished chat.
        if prompt.rstrip().endswith(THOUGHT_OPENS):
            return f"\n{THOUGHT_CLOSES}\n\n"
        return ""

    def render(self, chat: Messages) -> str:
        return self._apply(chat, prompts=True, **WITHOUT_THINKING) + self._before_answer

    @property
    def thinks(self) -> bool:
        """Whether the template's usual prompt ends somewhere other than at the final answer."""
        return self.render(QUESTION) != self._apply(QUESTION, prompts=True)

    def heeds(self, system_message: str) -> bool:
        try:
            given = self.render(with_system_message(QUESTION, system_message))
        except TemplateError:
            return False
        return system_message in given or given != self.render(QUESTION)
