"""The human corpus: its distinct trees, split for training, in pieces of one vocabulary."""

from collections import Counter
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import understood
from rashisa.style.actions import Vocabulary, to_actions
from rashisa.text.treebank import Tree, read_trees

END_PIECE = "<end>"
FEWEST_SENTENCES = 10


def distinct_trees(files: list[Path]) -> list[Tree]:
    """Repeats are removed before the split, so that no validation sentence is trained on."""
    skipped: Counter[str] = Counter()
    trees = [tree for file in files for tree in read_trees(file, skipped)]
    distinct = list({"".join(tree.words): tree for tree in trees}.values())
    skipped["repeated"] = len(trees) - len(distinct)
    understood.info("%d distinct sentences. Trees left out: %s", len(distinct), dict(skipped))
    if len(distinct) < FEWEST_SENTENCES:
        raise InputError(
            f"{files[0].parent} has {len(distinct)} usable sentences. Left out: {dict(skipped)}"
        )
    understood.info("The first: %s", " | ".join("".join(t.words)[:60] for t in distinct[:3]))
    return distinct


def _learn_pieces(texts: list[str], alphabet: set[str], size: int) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        special_tokens=[END_PIECE],
        initial_alphabet=sorted(alphabet),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    tokenizer.encode_special_tokens = True
    return tokenizer


def _labels(trees: list[Tree]) -> list[str]:
    labels, pending = set(), list(trees)
    while pending:
        labels.add((tree := pending.pop()).label)
        pending += [child for child in tree.children if isinstance(child, Tree)]
    return sorted(labels)


def build_corpus(
    trees: list[Tree], validation_share: float, size: int, seed: int
) -> tuple[list[list[int]], list[bool], Vocabulary]:
    """Each tree's actions, whether it is held out, and the vocabulary.

    BPE within words is learned on the training sentences, with every character of the corpus.
    """
    held_out = np.random.default_rng(seed).permutation(len(trees)) < validation_share * len(trees)
    texts = [" ".join(tree.words) for tree in trees]
    tokenizer = _learn_pieces(list(compress(texts, ~held_out)), set("".join(texts)), size)
    pieces = cache(lambda word: tokenizer.encode(word).ids)
    labels = _labels(trees)
    numbers = {label: number for number, label in enumerate(labels)}
    actions = [to_actions(tree, numbers, pieces) for tree in trees]
    names = [str(tokenizer.id_to_token(n)) for n in range(tokenizer.get_vocab_size())]
    return actions, held_out.tolist(), Vocabulary(names, labels)
