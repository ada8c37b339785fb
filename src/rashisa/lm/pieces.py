"""Read tokenizer.json and sentencepiece files directly, as some tokenizer classes alter them.

In both, a special token is matched only by a private alias. If a text contains its usual spelling,
such as `</s>`, that is encoded as ordinary text.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sentencepiece import SentencePieceProcessor, sentencepiece_model_pb2
from tokenizers import Tokenizer

Span = tuple[int, int]

# Unicode reserves this character for a program's own use, so no real text holds it.
ALIAS = "\ufdd0"


def any_of(spellings: Any) -> re.Pattern[str]:
    longest_first = sorted(spellings, key=len, reverse=True)
    return re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})")


def composing(normalizer: dict[str, Any] | None) -> dict[str, Any] | None:
    """Add NFC after a sentencepiece normalisation table.

    The tokenizers library applies the table to a kana and its voicing mark separately. That turns
    `ﾋﾞ` into `ヒ` and a separate mark, where sentencepiece gives `ビ`.
    """
    if normalizer and normalizer["type"] == "Sequence":
        return normalizer | {"normalizers": list(map(composing, normalizer["normalizers"]))}
    if normalizer and normalizer["type"] == "Precompiled":
        return {"type": "Sequence", "normalizers": [normalizer, {"type": "NFC"}]}
    return normalizer


def _literal(backend: Tokenizer, aliases: dict[str, str], lower_case: bool) -> Tokenizer:
    """Return a copy that matches special tokens only by their aliases, and adds no tokens itself.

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
    spec["normalizer"] = composing(spec["normalizer"])
    if lower_case:
        steps = [{"type": "Lowercase"}, spec["normalizer"]]
        spec["normalizer"] = {"type": "Sequence", "normalizers": [s for s in steps if s]}
    spec.update(post_processor=None, truncation=None, padding=None)
    return Tokenizer.from_str(json.dumps(spec))


class TokenizerFile:
    """A tokenizer.json, or what a tokenizer class has built from older files."""

    def __init__(self, backend: Tokenizer, tokenizer: Any, lower_case: bool) -> None:
        self.ids: dict[str, int] = backend.get_vocab()
        added = {t.content: t.special for t in backend.get_added_tokens_decoder().values()}
        special = {*filter(added.get, added), *tokenizer.all_special_tokens}
        self.aliases = {s: f"{ALIAS}{self.ids[s]}{ALIAS}" for s in sorted(special & {*self.ids})}
        backend.add_special_tokens([s for s in self.aliases if s not in added])
        self._backend = _literal(backend, self.aliases, lower_case)

    def encode(self, texts: list[str]) -> list[list[int]]:
        return [encoding.ids for encoding in self._backend.encode_batch_fast(texts)]

    def encode_with_spans(self, text: str) -> tuple[list[int], list[Span]]:
        encoding = self._backend.encode(text)
        return encoding.ids, encoding.offsets

    def decode(self, tokens: list[int]) -> str:
        text: str = self._backend.decode(tokens, skip_special_tokens=True)
        return text


class SentencePieceFile:
    """A sentencepiece model, run by sentencepiece itself, with the tokenizer's added tokens."""

    def __init__(self, file: Path, tokenizer: Any, lower_case: bool) -> None:
        messages: Any = sentencepiece_model_pb2  # its classes are made when it is imported
        model = messages.ModelProto.FromString(file.read_bytes())
        own = {piece.piece: at for at, piece in enumerate(model.pieces)}
        added = {token.content: at for at, token in tokenizer.added_tokens_decoder.items()}
        self._added = {at: text for text, at in added.items() if text not in own}
        self.ids: dict[str, int] = added | own
        special = {
            token.content for token in tokenizer.added_tokens_decoder.values() if token.special
        }
        special |= {*tokenizer.all_special_tokens}
        special |= {piece.piece for piece in model.pieces if piece.type == piece.CONTROL}
        self.aliases = {s: f"{ALIAS}{self.ids[s]}{ALIAS}" for s in sorted(special & {*self.ids})}
        self._special = {self.ids[spelling] for spelling in self.aliases}
        for piece in model.pieces:
            if piece.piece in special and piece.type != piece.UNKNOWN:
                piece.type = piece.CONTROL
        self._whole = {alias: self.ids[spelling] for spelling, alias in self.aliases.items()}
        self._whole |= {text: at for at, text in self._added.items() if text not in special}
        self._splitter, self._lower_case = any_of(self._whole), lower_case
        self._first = SentencePieceProcessor(model_proto=model.SerializeToString())
        self._later = self._first
        # This setting says that no space is put before the text that follows a special token.
        if tokenizer.init_kwargs.get("legacy") is False:
            model.normalizer_spec.add_dummy_prefix = False
            self._later = SentencePieceProcessor(model_proto=model.SerializeToString())

    def _parts(self, text: str) -> Iterator[tuple[int, str, Any]]:
        """Yield each part's start, its text and its encoder, which is None for an added token."""
        start = 0
        for at, part in enumerate(self._splitter.split(text)):
            if part:
                yield start, part, None if at % 2 else self._later if at else self._first
            start += len(part)

    def _cased(self, text: str) -> str:
        return text.lower() if self._lower_case else text

    def encode(self, texts: list[str]) -> list[list[int]]:
        encoded: list[list[int]] = [[] for _ in texts]
        for tokens, text in zip(encoded, texts, strict=True):
            for _, part, encoder in self._parts(text):
                tokens += (
                    [self._whole[part]] if encoder is None else encoder.encode(self._cased(part))
                )
        return encoded

    def encode_with_spans(self, text: str) -> tuple[list[int], list[Span]]:
        tokens: list[int] = []
        spans: list[Span] = []
        for start, part, encoder in self._parts(text):
            if encoder is None:
                tokens.append(self._whole[part])
                spans.append((start, start + len(part)))
                continue
            found = encoder.encode(self._cased(part), return_type="offset_mapping")
            # Lower-casing can lengthen a text, as it does İ.
            origin = [start + at for at, each in enumerate(part) for _ in self._cased(each)]
            tokens += found["ids"]
            for first, end in found["offsets"]:
                # If one character becomes several tokens, sentencepiece gives all but the last an
                # empty span.
                first = min(first, len(origin) - 1)
                spans.append((origin[first], origin[max(first, end - 1)] + 1))
        return tokens, spans

    def decode(self, tokens: list[int]) -> str:
        """Decode tokens. Skip ids beyond the vocabulary, which padded embeddings can produce."""
        own = range(self._first.get_piece_size())
        pieces = [
            self._first.id_to_piece(token) if token in own else self._added.get(token, "")
            for token in tokens
            if token not in self._special
        ]
        text: str = self._first.decode_pieces(list(filter(None, pieces)))
        return text
