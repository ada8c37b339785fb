"""Time the training of the BERT detector against transformers' Trainer, on UD Japanese GSD.

The network has random weights, and the shape of bert-base-japanese-v3. Dropout is off on both
sides, because its masks depend on the padding, and the results could then not be compared.
"""

import argparse
import json
import resource
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import polars as pl
import torch
import transformers
from timing import DATA, ON_GPU, compare, timed_steps

from rashisa.files.documents import read_json_lines
from rashisa.jobs.execute import MAXRSS_PER_MB
from rashisa.negation.bert import Detector, load_detector, morpheme_logits
from rashisa.negation.bert_training import examples_of, train_detector
from rashisa.negation.settings import BertTraining
from rashisa.text.morphology import analyse

TRAINING = BertTraining(epochs=1, batch_sentences=32, learning_rate=3e-5)
VOCABULARY, IGNORED = 32768, -100
Way = Callable[[Path, pl.DataFrame], Detector]


def sentences(steps: int) -> pl.DataFrame:
    rows = (row for _, row in read_json_lines(DATA / "reference/ud-gsd-negation.jsonl"))
    table = pl.DataFrame({"text": row["text"], "cues": row["cues"]} for row in rows)
    return table.sample(steps * TRAINING.batch_sentences, seed=0)


def save_model(folder: Path, rows: pl.DataFrame, layers: int, width: int) -> None:
    """Its vocabulary has each morpheme of the sentences, so nearly all of them are one token."""
    words = sorted({m.surface for text in rows["text"] for m in analyse(text) if m.surface.strip()})
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    unused = [f"[unused{n}]" for n in range(VOCABULARY - len(special) - len(words))]
    (folder / "vocab.txt").write_text("\n".join([*special, *words, *unused]))
    tokenizer = {"tokenizer_class": "BertJapaneseTokenizer", "word_tokenizer_type": "mecab"}
    tokenizer |= {"mecab_kwargs": {"mecab_dic": "unidic_lite"}, "do_lower_case": False}
    (folder / "tokenizer_config.json").write_text(json.dumps(tokenizer))
    pin = {"source": str(folder), "is_folder": True, "trust_remote_code": False}
    (folder / "pin.json").write_text(json.dumps(pin))
    shape = {"num_hidden_layers": layers, "hidden_size": width, "intermediate_size": 4 * width}
    shape |= {"num_attention_heads": width // 64, "vocab_size": VOCABULARY}
    config = transformers.BertConfig(**shape, hidden_dropout_prob=0, attention_probs_dropout_prob=0)
    torch.manual_seed(0)
    transformers.BertForPreTraining(config).save_pretrained(folder)


def untrained(folder: Path) -> Detector:
    transformers.set_seed(0)
    return load_detector(folder, new_head=True)


def ours(folder: Path, rows: pl.DataFrame) -> Detector:
    return train_detector(folder / "pin.json", rows, TRAINING, 0, folder / "ours")


def trainer(folder: Path, rows: pl.DataFrame) -> Detector:
    detector, examples = untrained(folder), []
    for window, labels in examples_of(detector, rows):
        by_place = dict(zip(window.places, labels, strict=True))
        aligned = [by_place.get(at, IGNORED) for at in range(len(window.tokens))]
        examples.append({"input_ids": window.tokens, "labels": aligned})
    options = transformers.TrainingArguments(
        str(folder / "trainer"),
        num_train_epochs=TRAINING.epochs,
        per_device_train_batch_size=TRAINING.batch_sentences,
        learning_rate=TRAINING.learning_rate,
        warmup_steps=0.1,
        seed=0,
        save_strategy="no",
        disable_tqdm=True,
    )
    collate = transformers.DataCollatorForTokenClassification(detector.tokenizer)
    transformers.Trainer(detector.network, options, collate, examples).train()
    return detector


def logits(detector: Detector, rows: pl.DataFrame) -> np.ndarray:
    batch = detector.collate([window for window, _ in examples_of(detector, rows.head(4))])
    on_device = {name: tensor.to(detector.network.device) for name, tensor in batch.items()}
    with torch.inference_mode():
        return morpheme_logits(detector.network.eval(), on_device).flatten().cpu().numpy()


def measure(way: Way, folder: Path, steps: int) -> tuple[np.ndarray, float]:
    """Return how far training moved the logits, and the sentences per second."""
    rows = sentences(steps)
    run = timed_steps(lambda: logits(way(folder, rows), rows), steps, TRAINING.batch_sentences)
    after, rate = run()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MAXRSS_PER_MB
    print(f"  peak memory {torch.cuda.max_memory_allocated() / 2**20 if ON_GPU else peak:.0f} MB")
    return after - logits(untrained(folder), rows), rate


def in_own_process(way: Way, folder: Path, steps: int) -> tuple[np.ndarray, float]:
    """A process has only one peak of memory, so each side needs its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, way, folder, steps).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layers", type=int, default=12)
    parser.add_argument("--width", type=int, default=768)
    parser.add_argument("--steps", type=int, default=32 if ON_GPU else 12, choices=range(5, 33))
    size = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        save_model(folder := Path(name), sentences(size.steps), size.layers, size.width)
        run = partial(in_own_process, folder=folder, steps=size.steps)
        compare("sentences", {"rashisa": partial(run, ours)}, {"Trainer": partial(run, trainer)})


if __name__ == "__main__":
    main()
