"""Tokenize exactly as the model's vocabulary file says. Text never turns into special tokens."""

from collections.abc import Sequence
from typing import Any

from rashisa.lm.checkpoint import Checkpoint
from rashisa.lm.pieces import Span as Span
from rashisa.lm.pieces import any_of
from rashisa.lm.templates import Messages, Template, with_system_message
from rashisa.lm.tokenizer_files import as_published, load_tokenizer, lower_cases

Context = str | Messages
"""Literal text, or chat messages."""

# Unicode reserves this character for a program's own use, so no real text holds it.
SHIELD = "\ufdd1"


def _configured_start(config: dict[str, Any]) -> Any:
    return config.get("bos_token_id", config.get("text_config", {}).get("bos_token_id"))


class Vocabulary:
    def __init__(
        self,
        source: str,
        revision: str | None = None,
        trust_remote_code: bool = False,
        *,
        config: dict[str, Any] | None = None,
        system_message: str | None = None,
    ) -> None:
        """Pass the model's config.json as `config` if it is not in the tokenizer's folder."""
        checkpoint = Checkpoint(source, revision, trust_remote_code)
        self.tokenizer = tokenizer = load_tokenizer(checkpoint)
        self._backend = backend = as_published(checkpoint, tokenizer)
        self._aliases = backend.aliases if backend else {}
        self._special = any_of(self._aliases)
        ids: dict[str, int] = backend.ids if backend else tokenizer.get_vocab()
        special = {ids.get(token) for token in (*self._aliases, *tokenizer.all_special_tokens)}
        bos, self.end, unknown = map(
            ids.get, (tokenizer.bos_token, tokenizer.eos_token, tokenizer.unk_token)
        )
        # An instruct model's EOS often ends a turn, while its config.json keeps the base model's
        # start token. Ignore a configured id that is not a special token, since it is left over
        # from another vocabulary.
        configured = _configured_start(checkpoint.stored_config() if config is None else config)
        starts = [bos, configured if configured in special else None, self.end]
        if (start := next((token for token in starts if token is not None), None)) is None:
            raise checkpoint.refusal(
                "it is not a causal model, or its tokenizer lacks a BOS and an EOS token."
            )
        self.start: int = start
        # A byte-level vocabulary has no unknown text, but may name its start or end token as
        # `unk_token`.
        self._unknown = None if unknown in {start, self.end} else unknown
        self.size = 1 + max({*ids.values()} - special | {start, self.end or 0})
        """The highest id that a text can get, plus one.

        Unused special tokens may have higher ids.
        """
        self.template, self._system_message = Template(tokenizer), system_message
        if system_message is not None and not (
            tokenizer.chat_template and self.template.heeds(system_message)
        ):
            raise checkpoint.refusal("it has no chat template that takes a system message.")

    def _render(self, messages: Messages) -> str:
        """Apply the chat template. Only the template's own special tokens become special."""

        def shield(text: str) -> str:
            return self._special.sub(lambda found: SHIELD.join(found[0]), text)

        chat = with_system_message(messages, self._system_message)
        text = self.template.render([{**each, "content": shield(each["content"])} for each in chat])
        return self._special.sub(lambda found: self._aliases[found[0]], text).replace(SHIELD, "")

    def _ids(self, texts: list[str], literal: bool) -> list[list[int]]:
        if self._backend:
            return self._backend.encode(texts)
        texts = (
            [text.lower() for text in texts] if lower_cases(self.tokenizer) and literal else texts
        )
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
        """Return the tokens, and the character span of each token after the start token."""
        if not self._backend:
            name = type(self.tokenizer).__name__
            raise ValueError(f"{name} does not say which characters a token covers.")
        tokens, spans = self._backend.encode_with_spans(text)
        return [self.start, *tokens], spans

    def count_unknown(self, tokens: list[int]) -> int:
        return 0 if self._unknown is None else tokens.count(self._unknown)

    def decode(self, tokens: list[int]) -> str:
        if self._backend:
            return self._backend.decode(tokens)
        text: str = self.tokenizer.decode(tokens, skip_special_tokens=True)
        return text

    def prompt(self, text: str) -> Context:
        """`text` as a user's message where the model has a chat template, else as it is."""
        return [{"role": "user", "content": text}] if self.tokenizer.chat_template else text
