"""Load a checkpoint's tokenizer, and find the file that holds its vocabulary."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from rashisa.lm.checkpoint import Checkpoint
from rashisa.lm.pieces import SentencePieceFile, TokenizerFile

TOKENIZER_FILE = "tokenizer.json"
SENTENCEPIECE_FILES = ["spiece.model", "tokenizer.model"]


def has_tokenizer(checkpoint: Checkpoint) -> bool:
    return any(
        map(checkpoint.file, [TOKENIZER_FILE, "tokenizer_config.json", *SENTENCEPIECE_FILES])
    )


def load_tokenizer(checkpoint: Checkpoint, **options: Any) -> Any:
    """Load the tokenizer, or refuse a model that has no tokenizer files.

    transformers would silently build a tokenizer that knows only its special tokens.
    """
    with checkpoint.reading("tokenizer files"):
        tokenizer = AutoTokenizer.from_pretrained(
            checkpoint.source, **checkpoint.options, **options
        )
    names = tokenizer.vocab_files_names
    # Some classes put one ordinary piece in an empty vocabulary.
    if len(tokenizer.get_vocab().keys() - tokenizer.get_added_vocab().keys()) < 2:
        expected = " or ".join(
            dict.fromkeys([TOKENIZER_FILE, names.get("vocab_file", TOKENIZER_FILE)])
        )
        raise checkpoint.refusal(f"it has no tokenizer files. It needs its {expected}.")
    return tokenizer


def lower_cases(tokenizer: Any) -> bool:
    return bool(tokenizer.init_kwargs.get("do_lower_case"))


def lone_sentencepiece(checkpoint: Checkpoint, tokenizer: Any) -> SentencePieceFile | None:
    if not tokenizer.is_fast or checkpoint.file(TOKENIZER_FILE):
        return None
    file: Path | None = next(filter(None, map(checkpoint.file, SENTENCEPIECE_FILES)), None)
    with suppress(DecodeError):  # tiktoken's files have the same name
        return SentencePieceFile(file, tokenizer, lower_cases(tokenizer)) if file else None
    return None


def as_published(
    checkpoint: Checkpoint, tokenizer: Any
) -> TokenizerFile | SentencePieceFile | None:
    """Return a reader of the vocabulary file, or None if the tokenizer is written in Python."""
    if file := checkpoint.file(TOKENIZER_FILE):
        return TokenizerFile(Tokenizer.from_file(str(file)), tokenizer, lower_cases(tokenizer))
    if not tokenizer.is_fast:
        return None
    return lone_sentencepiece(checkpoint, tokenizer) or TokenizerFile(
        tokenizer.backend_tokenizer, tokenizer, lower_cases(tokenizer)
    )
