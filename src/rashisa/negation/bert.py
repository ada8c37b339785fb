"""The BERT detector: which of a sentence's morphemes are cues.

Each morpheme is cut into pieces by itself, and is judged by its first piece. So a cue's offsets are
MeCab's, in the original text, whether or not the tokenizer gives offsets or normalises.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import torch
from transformers import AutoModelForTokenClassification

from rashisa.jobs.progress import Progress
from rashisa.lm.batching import SizedRows, in_batches
from rashisa.lm.checkpoint import Checkpoint
from rashisa.lm.encoders import load_encoder
from rashisa.lm.onednn import fast_products
from rashisa.lm.prefix_trees import Rows
from rashisa.negation.cues import Cue, as_cues
from rashisa.text.morphology import Morpheme, analyse

BATCH_TOKENS = {"cpu": 2048, "cuda": 65536}
LONGEST_WINDOW = 512
MOST_PIECES_A_MORPHEME = 8


class Window(NamedTuple):
    tokens: list[int]
    places: list[int]
    """Of the first piece of each morpheme that this window judges."""
    judged: range


@dataclass
class Detector:
    network: Any
    tokenizer: Any
    batch_tokens: int
    window: int

    @cached_property
    def _pieces(self) -> Any:
        tokenizer = self.tokenizer

        @lru_cache(maxsize=200_000)
        def pieces(surface: str) -> list[int]:
            text = unicodedata.normalize("NFKC", surface)
            if hasattr(tokenizer, "subword_tokenizer"):  # or it would run MeCab on a lone word
                names = tokenizer.subword_tokenizer.tokenize(
                    text.lower() if tokenizer.do_lower_case else text
                )
            else:
                names = tokenizer.tokenize(text, split_special_tokens=True)
            ids: list[int] = tokenizer.convert_tokens_to_ids(names or [tokenizer.unk_token])
            return ids[:MOST_PIECES_A_MORPHEME]

        return pieces

    def windows(self, morphemes: Sequence[Morpheme]) -> Iterator[Window]:
        """Each morpheme is judged once. In a long sentence it has a quarter window on each side."""
        pieces = [self._pieces(morpheme.surface) for morpheme in morphemes]
        starts = [0]
        for each in pieces:
            starts.append(starts[-1] + len(each))
        flat, room = [token for each in pieces for token in each], self.window - 2
        first = 0
        while first < len(pieces):
            left = max(0, min(starts[first] - room // 4, len(flat) - room))
            limit = len(flat) if left + room >= len(flat) else left + room - room // 4
            last = first + 1
            while last < len(pieces) and starts[last] < limit:
                last += 1
            tokens = [
                self.tokenizer.cls_token_id,
                *flat[left : left + room],
                self.tokenizer.sep_token_id,
            ]
            yield Window(
                tokens, [1 + start - left for start in starts[first:last]], range(first, last)
            )
            first = last

    def collate(self, windows: Sequence[Window]) -> dict[str, torch.Tensor]:
        """`places` are flat, in the padded batch."""
        width, padding = max(len(window.tokens) for window in windows), self.tokenizer.pad_token_id
        lengths = torch.tensor([len(window.tokens) for window in windows])
        return {
            "tokens": torch.tensor(
                [w.tokens + [padding] * (width - len(w.tokens)) for w in windows]
            ),
            "is_real": (torch.arange(width) < lengths[:, None]).long(),
            "places": torch.tensor(
                [row * width + at for row, w in enumerate(windows) for at in w.places]
            ),
        }

    def find_cues(self, sentences: Sequence[str]) -> list[list[Cue]]:
        analysed = {text: analyse(text) for text in dict.fromkeys(sentences)}
        work = [(text, window) for text, each in analysed.items() for window in self.windows(each)]

        def plan(pending: list[int]) -> SizedRows:
            return sorted(
                ((len(work[index][1].tokens), [index]) for index in pending), reverse=True
            )

        def run(rows: Rows) -> list[list[bool]]:
            windows, device = [work[index][1] for (index,) in rows], self.network.device
            batch = {name: tensor.to(device) for name, tensor in self.collate(windows).items()}
            with fast_products(device):
                is_cue = morpheme_logits(self.network, batch).argmax(-1).bool().cpu()
            return [part.tolist() for part in is_cue.split([len(w.places) for w in windows])]

        found: dict[str, list[Morpheme]] = {text: [] for text in analysed}
        verdicts = in_batches(self, len(work), plan, run, Progress("windows", len(work)))
        for (text, window), flags in zip(work, verdicts, strict=True):
            found[text] += [
                analysed[text][at] for at, flag in zip(window.judged, flags, strict=True) if flag
            ]
        return [as_cues(found[text], analysed[text]) for text in sentences]


def morpheme_logits(network: Any, batch: dict[str, torch.Tensor]) -> torch.Tensor:
    """(morphemes, 2)"""
    logits: torch.Tensor = network(
        input_ids=batch["tokens"], attention_mask=batch["is_real"]
    ).logits
    return logits.flatten(0, 1)[batch["places"]]


def load_detector(
    source: str | Path,
    revision: str | None = None,
    trust_remote_code: bool = False,
    new_head: bool = False,
) -> Detector:
    """A trained detector, or with `new_head` a pretrained encoder that is still to be trained."""
    network, tokenizer = load_encoder(
        AutoModelForTokenClassification,
        Checkpoint(str(source), revision, trust_remote_code),
        ["cls_token", "sep_token", "pad_token"],
        new_head,
        num_labels=2,
    )
    window = min(LONGEST_WINDOW, network.config.max_position_embeddings)
    return Detector(network, tokenizer, BATCH_TOKENS[network.device.type], window)
