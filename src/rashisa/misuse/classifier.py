"""Classify corrections with a model on this machine, in chunks that are saved as they finish."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl
import torch

from rashisa.files.batches import map_batches
from rashisa.files.hub import ADAPTER_CONFIG
from rashisa.files.normal_form import composed
from rashisa.jobs.progress import logger
from rashisa.lm.chat import TRANSIENT_FAILURE, Answer, ChatClient, composed_chat
from rashisa.lm.generation import Reply, generate
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.pinned import load_pinned
from rashisa.lm.pins import checkpoints_of, read_pin
from rashisa.lm.replies import ReplyCache, cache_folder
from rashisa.lm.scoring import score_items
from rashisa.lm.server import serving
from rashisa.lm.vocabulary import Vocabulary
from rashisa.misuse.prompts import Prompt
from rashisa.misuse.verdicts import SCHEMA, Classify, answered, through

if TYPE_CHECKING:
    from rashisa.misuse.settings import Server

SENTENCES_A_CHUNK = 1000


def _answer(reply: Reply, is_chat: bool) -> Answer:
    # A model with no template does not stop: after a blank line it invents the next example.
    text, blank_line, _ = (reply.text, "", "") if is_chat else reply.text.partition("\n\n")
    return Answer(text) if reply.finished or blank_line else Answer(None, "cut off")


def in_process(model: LanguageModel, prompt: Prompt, new_tokens: int) -> Classify:
    is_chat = bool(model.vocabulary.tokenizer.chat_template)

    def classify(sentences: list[str]) -> pl.DataFrame:
        contexts = [
            composed_chat(prompt.chat(text)) if is_chat else composed(prompt.text(text))
            for text in sentences
        ]
        if prompt.answers is None:
            return answered([_answer(r, is_chat) for r in generate(model, contexts, new_tokens)])
        # Cutting a long prompt would remove the instruction, which stands first.
        rows = [
            (None, None, "too long") if r.cut_tokens else (r.scores[0] - r.scores[1], None, None)
            for r in score_items(model, [(context, prompt.answers) for context in contexts])
        ]
        return pl.DataFrame(rows, SCHEMA, orient="row")

    return classify


def _can_be_served(pin: dict[str, Any]) -> bool:
    """A server would not load an adapter, and would let a model think before its answer."""
    checkpoint, _ = checkpoints_of(pin)
    if not checkpoint.file(ADAPTER_CONFIG):
        vocabulary = Vocabulary(
            checkpoint.source, **checkpoint.options, system_message=pin.get("system_message")
        )
        if vocabulary.tokenizer.chat_template and not vocabulary.template.thinks:
            return True
    logger.info("The server is not used: this model is an adapter, thinks, or has no template.")
    return False


@contextmanager
def classifier(
    pin: Path, prompt: Prompt, new_tokens: int, server: "Server | None", replies: Path
) -> Iterator[Classify]:
    """Label probabilities are computed in this process. A server, if set, generates text."""
    pinned = read_pin(pin)
    if prompt.answers or not server or not _can_be_served(pinned):
        yield in_process(load_pinned(pin), prompt, new_tokens)
        return
    model, gpus = pinned["source"], max(1, torch.cuda.device_count())
    cache = ReplyCache(cache_folder(replies, f"{pin.read_text()} {server.command}"))
    with serving(server.command, server.seconds_to_start, model=model, gpus=gpus) as url:
        client = ChatClient(url, model, cache, concurrency=server.concurrency, timeout_seconds=600)
        yield through(client, prompt, new_tokens, pinned.get("system_message"))


def classify_in_chunks(classify: Classify, sentences: Path, work: Path, verdicts: Path) -> None:
    def run(chunk: pl.DataFrame) -> pl.DataFrame:
        found = chunk.select("id").hstack(classify(chunk["sentence"].to_list()))
        # If these were saved, a server that died would leave 1,000 permanent failures.
        if found["failure"].str.contains(TRANSIENT_FAILURE).any():
            raise ConnectionError("The server stopped answering. Its output is in this log.")
        return found

    map_batches(run, sentences, verdicts, work, SENTENCES_A_CHUNK)
