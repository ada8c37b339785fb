"""The human corpus: its distinct sentences, split for training, in pieces of one vocabulary."""

from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import logger
from rashisa.text.treebank import read_trees

BOUNDARY = "<s>"
"""Piece 0, which starts and ends every sentence."""
FEWEST_SENTENCES = 10


def read_sentences(files: list[Path], validation_share: float, seed: int) -> pl.DataFrame:
    """Repeats go before the split, or validation would hold sentences that were trained on."""
    skipped: Counter[str] = Counter()
    trees = [tree.words for file in files for tree in read_trees(file, skipped)]
    distinct = list({"".join(words): words for words in trees}.values())
    skipped["repeated"] = len(trees) - len(distinct)
    logger.info("%d distinct sentences. Trees left out: %s", len(distinct), dict(skipped))
    if len(distinct) < FEWEST_SENTENCES:
        raise InputError(
            f"{files[0].parent} has {len(distinct)} usable sentences. Left out: {dict(skipped)}"
        )
    ranks = np.random.default_rng(seed).permutation(len(distinct))
    return pl.DataFrame({"words": distinct, "validation": ranks < validation_share * len(ranks)})


def learn_vocabulary(sentences: pl.DataFrame, size: int) -> Tokenizer:
    """BPE within words, learned on the training sentences, with every character of the corpus."""
    vocabulary = Tokenizer(models.BPE())
    vocabulary.pre_tokenizer = pre_tokenizers.Metaspace()
    vocabulary.decoder = decoders.Metaspace()
    texts = sentences["words"].list.join(" ")
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        special_tokens=[BOUNDARY],
        initial_alphabet=sorted(set("".join(texts))),
        show_progress=False,
    )
    vocabulary.train_from_iterator(texts.filter(~sentences["validation"]), trainer)
    return vocabulary


def with_pieces(sentences: pl.DataFrame, vocabulary: Tokenizer) -> pl.DataFrame:
    vocabulary.encode_special_tokens = True
    encodings = vocabulary.encode_batch_fast(sentences["words"].list.join(" ").to_list())
    return sentences.with_columns(pieces=pl.Series([encoding.ids for encoding in encodings]))
