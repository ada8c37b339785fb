"""The one client for OpenAI-compatible endpoints."""

import ipaddress
import os
import ssl
import threading
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import openai

from rashisa.files.normal_form import composed
from rashisa.jobs import digests
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import Progress, logger
from rashisa.lm.replies import ReplyCache
from rashisa.lm.templates import Messages as Messages

TRANSIENT_STATUSES = {408, 409, 429}
TRANSIENT_FAILURE = r"^(no answer|HTTP (408|409|429|5))"
"""Matches the temporary failures, which may not happen in another run."""
# These mean that the API key, the model's name or the account is wrong, so all requests would fail.
FATAL_STATUSES = {401, 402, 403, 404}


class Answer(NamedTuple):
    """Either a reply's text or the cause of a failure. The other field is None."""

    text: str | None
    failure: str | None = None


def composed_chat(chat: Messages) -> Messages:
    return [{**message, "content": composed(message["content"])} for message in chat]


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        # Servers print 0.0.0.0 as their address, and a connection to it stays on this machine.
        return address.is_loopback or address.is_unspecified
    return host.rstrip(".").rpartition(".")[2] == "localhost"


def _read(completion: Any) -> Answer:
    try:
        choice = completion.choices[0]
        text, refused = choice.message.content, choice.message.refusal
    except (AttributeError, IndexError, TypeError):
        return Answer(None, "not a chat completion")
    if refused or choice.finish_reason == "content_filter":
        return Answer(None, "refused")
    if choice.finish_reason == "length":
        return Answer(None, "cut off")
    return Answer(text) if isinstance(text, str) and text.strip() else Answer(None, "empty")


@dataclass
class ChatClient:
    base_url: str
    model: str
    cache: ReplyCache
    api_key_variable: str | None = None
    concurrency: int = 8
    requests_per_minute: float | None = None
    most_requests: int | None = None
    """The most requests that one call of `ask` may need, not counting retries.

    It limits the cost.
    """
    attempts: int = 5
    timeout_seconds: float = 120
    first_wait_seconds: float = 1
    _next_start: float = 0
    _lock: threading.Lock = field(default_factory=threading.Lock)
    _stopped: threading.Event = field(default_factory=threading.Event)

    def _wait_for_turn(self) -> None:
        if self.requests_per_minute:
            with self._lock:
                start = max(self._next_start, time.monotonic())
                self._next_start = start + 60 / self.requests_per_minute
            self._stopped.wait(start - time.monotonic())

    def _send(self, client: openai.OpenAI, body: dict[str, Any]) -> Answer:
        failure, wait = "stopped", 0.0
        for attempt in range(self.attempts):
            self._stopped.wait(wait)
            self._wait_for_turn()
            if self._stopped.is_set():
                break
            wait = self.first_wait_seconds * 2**attempt
            try:
                return _read(client.chat.completions.create(**body))
            except openai.APIStatusError as error:
                # The endpoint's error message can quote the API key, so only its codes are shown.
                failure = f"HTTP {error.status_code} {error.code or ''}".strip()
                if error.status_code in FATAL_STATUSES or error.code == "insufficient_quota":
                    self._stopped.set()
                    raise InputError(f"{self.base_url} refuses {self.model}: {failure}") from None
                if error.status_code < 500 and error.status_code not in TRANSIENT_STATUSES:
                    break
                with suppress(ValueError):
                    wait = max(wait, float(error.response.headers.get("Retry-After", 0)))
            except openai.APIConnectionError:
                failure = "no answer"
            except ValueError:
                return Answer(None, "not a chat completion")
        return Answer(None, failure)

    def _connect(self, requests: int) -> openai.OpenAI:
        if self.most_requests is not None and requests > self.most_requests:
            raise InputError(
                f"This needs {requests} requests to {self.base_url}, and most_requests is "
                f"{self.most_requests}. None was sent."
            )
        key = os.environ.get(self.api_key_variable) if self.api_key_variable else "none"
        if not key:
            raise InputError(f"{requests} replies are not cached. Set {self.api_key_variable}.")
        direct = None
        if _is_loopback(self.base_url):
            # Bypass any proxy, which would look for a loopback server on the proxy's own machine.
            direct = openai.DefaultHttpxClient(trust_env=False, verify=ssl.create_default_context())
        return openai.OpenAI(
            base_url=self.base_url,
            api_key=key,
            max_retries=0,
            timeout=self.timeout_seconds,
            http_client=direct,
        )

    def ask(self, chats: Sequence[Messages], **options: Any) -> list[Answer]:
        """Return each chat's reply, from the cache if possible. Failures are never cached."""
        bodies = [{"model": self.model, "messages": chat, **options} for chat in chats]
        keys = [digests.of_value(body) for body in bodies]
        # The cache key uses the text as it was given, but the request is sent in NFC.
        new = {
            key: body | {"messages": composed_chat(body["messages"])}
            for key, body in zip(keys, bodies, strict=True)
            if key not in self.cache.replies
        }
        logger.info("%d prompts, of which %d are not cached", len(keys), len(new))
        failures: dict[str, Answer] = {}
        if new:
            with self._connect(len(new)) as client, ThreadPoolExecutor(self.concurrency) as pool:

                def fetch(key: str) -> None:
                    if (answer := self._send(client, new[key])).text is None:
                        failures[key] = answer
                    else:
                        self.cache.add(key, answer.text)

                progress = Progress("requests", len(new))
                try:
                    for _ in pool.map(fetch, new):
                        progress.advance()
                except BaseException:
                    self._stopped.set()
                    raise
        if failures:
            logger.warning("Failed: %s", dict(Counter(a.failure for a in failures.values())))
        return [failures.get(key) or Answer(self.cache.replies[key]) for key in keys]
