"""Text to tokens, exactly as the model's own vocabulary file does it, with text kept literal."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, cast

from tokenizers import Tokenizer
from transformers import AutoTokenizer, TokenizersBackend
from transformers.utils.hub import cached_file

Context = str | Sequence[Mapping[str, str]]
"""Literal text, or chat messages."""
Span = tuple[int, int]

SENTENCEPIECE_FILES = ["spiece.model", "tokenizer.model"]
FIXED_DAY = datetime(2025, 1, 1)
# Unicode reserves these two for a program's own use, so no real text holds them.
ALIAS, SHIELD = "\ufdd0", "\ufdd1"


def _as_published(source: str, tokenizer: Any, options: dict[str, Any]) -> Tokenizer | None:
    """The vocabulary file as it is. Tokenizer classes rebuild it, some of them wrongly."""
    lookup = {"revision": options["revision"], "_raise_exceptions_for_missing_entries": False}
    if file := cached_file(source, "tokenizer.json", **lookup):
        return Tokenizer.from_file(file)
    if not tokenizer.is_fast:
        return None
    for name in SENTENCEPIECE_FILES:
        if file := cached_file(source, name, **lookup):
            tokenizer = TokenizersBackend.from_pretrained(Path(file).parent, vocab_file=file)
            break
    backend: Tokenizer = tokenizer.backend_tokenizer
    return backend


def _literal(backend: Tokenizer, aliases: dict[str, str], lower_case: bool) -> Tokenizer:
    """A copy in which special tokens answer only to their aliases, and nothing is added.

    Turning off the matching of special tokens is not enough: a Unigram model has `</s>` among
    its pieces too, and chat templates need their special tokens in the same string as the text.
    """
    spec = json.loads(backend.to_str())
    model = spec["model"]
    for token in spec["added_tokens"]:
        if token["content"] in aliases:
            token.update(content=aliases[token["content"]], special=True)
    if model["type"] == "Unigram":
        model["vocab"] = [[aliases.get(piece, piece), score] for piece, score in model["vocab"]]
    else:
        model["vocab"] = {aliases.get(piece, piece): id_ for piece, id_ in model["vocab"].items()}
        model["unk_token"] = aliases.get(model["unk_token"], model["unk_token"])
        if "merges" in model:
            merges = model["merges"]
            model["merges"] = [m for m in merges if aliases.keys().isdisjoint([*m, "".join(m)])]
    if lower_case:
        steps = [{"type": "Lowercase"}, spec["normalizer"]]
        spec["normalizer"] = {"type": "Sequence", "normalizers": [s for s in steps if s]}
    spec.update(post_processor=None, truncation=None, padding=None)
    return Tokenizer.from_str(json.dumps(spec))


class Vocabulary:
    def __init__(
        self, source: str, revision: str | None = None, trust_remote_code: bool = False
    ) -> None:
        options: dict[str, Any] = {"revision": revision, "trust_remote_code": trust_remote_code}
        self.tokenizer: Any = AutoTokenizer.from_pretrained(source, **options)
        tokenizer, backend = self.tokenizer, _as_published(source, self.tokenizer, options)
        self._lower_case = bool(tokenizer.init_kwargs.get("do_lower_case"))
        self._aliases: dict[str, str] = {}
        self._backend = None
        id_of: Any = backend.token_to_id if backend else tokenizer.convert_tokens_to_ids
        start, self.end, unknown = (
            id_of(token) if token else None
            for token in (tokenizer.bos_token, tokenizer.eos_token, tokenizer.unk_token)
        )
        if start is None and self.end is None:
            raise ValueError(f"The tokenizer of {source} has neither a BOS nor an EOS token.")
        self.start = cast(int, self.end if start is None else start)
        # Byte-level vocabularies know every text, and name a start or end token as their unknown.
        self._unknown = None if unknown in {start, self.end} else unknown
        if backend:
            added = backend.get_added_tokens_decoder().values()
            special = {t.content for t in added if t.special} | set(tokenizer.all_special_tokens)
            known = sorted(s for s in special if id_of(s) is not None)
            backend.add_special_tokens([s for s in known if s not in {t.content for t in added}])
            self._aliases = {s: f"{ALIAS}{id_of(s)}{ALIAS}" for s in known}
            self._backend = _literal(backend, self._aliases, self._lower_case)
        longest_first = sorted(self._aliases, key=len, reverse=True)
        self._special = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def _render(self, messages: Sequence[Mapping[str, str]]) -> str:
        """Apply the chat template. Only the template's own special tokens become special."""

        def shield(text: str) -> str:
            return self._special.sub(lambda found: SHIELD.join(found[0]), text)

        shielded = [{**message, "content": shield(message["content"])} for message in messages]
        text = self.tokenizer.apply_chat_template(
            shielded,
            tokenize=False,
            add_generation_prompt=True,
            # Some templates print today's date, which would move every score overnight.
            strftime_now=FIXED_DAY.strftime,
        )
        return self._special.sub(lambda found: self._aliases[found[0]], text).replace(SHIELD, "")

    def _ids(self, texts: list[str], literal: bool) -> list[list[int]]:
        if self._backend:
            return [encoding.ids for encoding in self._backend.encode_batch_fast(texts)]
        texts = [text.lower() for text in texts] if self._lower_case and literal else texts
        options = {"add_special_tokens": False, "split_special_tokens": literal}
        return [self.tokenizer.encode(text, **options) for text in texts]

    def encode(self, items: Sequence[tuple[Context, Sequence[str]]]) -> list[list[list[int]]]:
        """For each item, the tokens of its context joined with each of its endings."""
        texts: dict[bool, list[str]] = {True: [], False: []}
        for context, endings in items:
            beginning = context if isinstance(context, str) else self._render(context)
            texts[isinstance(context, str)] += [beginning + ending for ending in endings]
        literal, chat = (iter(self._ids(texts[kind], kind)) for kind in (True, False))
        return [
            [[self.start, *next(literal)] if isinstance(context, str) else next(chat) for _ in ends]
            for context, ends in items
        ]

    def encode_with_spans(self, text: str) -> tuple[list[int], list[Span]]:
        """The start token and the text's tokens, and the characters of each of the latter."""
        if not self._backend:
            name = type(self.tokenizer).__name__
            raise ValueError(f"{name} does not say which characters a token covers.")
        encoding = self._backend.encode(text)
        return [self.start, *encoding.ids], encoding.offsets

    def count_unknown(self, tokens: list[int]) -> int:
        return 0 if self._unknown is None else tokens.count(self._unknown)

    def decode(self, tokens: list[int]) -> str:
        text: str = (self._backend or self.tokenizer).decode(tokens, skip_special_tokens=True)
        return text

    def prompt(self, text: str) -> Context:
        """`text` as a user's message where the model has a chat template, else as it is."""
        return [{"role": "user", "content": text}] if self.tokenizer.chat_template else text
