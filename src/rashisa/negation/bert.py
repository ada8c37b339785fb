"""The BERT detector, which classifies each morpheme of a sentence as a cue or not.

Each morpheme is tokenised separately, and is classified by its first subword. So a cue has MeCab's
offsets into the original text, even if the tokenizer normalises text or gives no offsets.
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
MOST_SUBWORDS_PER_MORPHEME = 8


class Window(NamedTuple):
    tokens: list[int]
    places: list[int]
    """For each morpheme that this window classifies, the index of its first subword."""
    judged: range
    """The indices of those morphemes in the sentence."""


@dataclass
class Detector:
    network: Any
    tokenizer: Any
    batch_tokens: int
    window: int

    @cached_property
    def _subwords(self) -> Any:
        tokenizer = self.tokenizer

        @lru_cache(maxsize=200_000)
        def subwords(surface: str) -> list[int]:
            text = unicodedata.normalize("NFKC", surface)
            # Calling a Japanese tokenizer itself would run MeCab again, without the context.
            if hasattr(tokenizer, "subword_tokenizer"):
                names = tokenizer.subword_tokenizer.tokenize(
                    text.lower() if tokenizer.do_lower_case else text
                )
            else:
                names = tokenizer.tokenize(text, split_special_tokens=True)
            ids: list[int] = tokenizer.convert_tokens_to_ids(names or [tokenizer.unk_token])
            return ids[:MOST_SUBWORDS_PER_MORPHEME]

        return subwords

    def windows(self, morphemes: Sequence[Morpheme]) -> Iterator[Window]:
        """Cut a sentence into overlapping windows, so that each morpheme is classified once.

        A morpheme has at least a quarter of a window as context on each side, if the sentence does.
        """
        subwords = [self._subwords(morpheme.surface) for morpheme in morphemes]
        starts = [0]
        for each in subwords:
            starts.append(starts[-1] + len(each))
        flat, room = [token for each in subwords for token in each], self.window - 2
        first = 0
        while first < len(subwords):
            left = max(0, min(starts[first] - room // 4, len(flat) - room))
            limit = len(flat) if left + room >= len(flat) else left + room - room // 4
            last = first + 1
            while last < len(subwords) and starts[last] < limit:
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
        """Pad the windows to one length. `places` then holds indices into the flattened batch."""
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
        predictions = in_batches(self, len(work), plan, run, Progress("windows", len(work)))
        for (text, window), flags in zip(work, predictions, strict=True):
            found[text] += [
                analysed[text][at] for at, flag in zip(window.judged, flags, strict=True) if flag
            ]
        return [as_cues(found[text], analysed[text]) for text in sentences]


def morpheme_logits(network: Any, batch: dict[str, torch.Tensor]) -> torch.Tensor:
    """Return two logits for each classified morpheme. The second is for a cue."""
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
    """Load a trained detector. With `new_head`, load an encoder and add an untrained head."""
    network, tokenizer = load_encoder(
        AutoModelForTokenClassification,
        Checkpoint(str(source), revision, trust_remote_code),
        ["cls_token", "sep_token", "pad_token"],
        new_head,
        num_labels=2,
    )
    window = min(LONGEST_WINDOW, network.config.max_position_embeddings)
    return Detector(network, tokenizer, BATCH_TOKENS[network.device.type], window)
