"""Time the rule-based detector on JSTS, and score both detectors on UD Japanese GSD."""

import argparse
import time
from pathlib import Path

import polars as pl
from timing import DATA

from rashisa.files.documents import read_json_lines
from rashisa.negation.benchmarks import read_sentences
from rashisa.negation.cues import cue_column
from rashisa.negation.evaluation import scores
from rashisa.negation.rules import find_cues
from rashisa.negation.settings import Texts

JSTS = sorted((DATA / "jglue/jsts-v1.1").glob("*.json"))
TEXTS = Texts(fields=["sentence1", "sentence2"])


def on_ud(detector: Path | None) -> None:
    file = DATA / "reference/ud-gsd-negation.jsonl"
    rows = pl.DataFrame(
        {
            "document": row["id"],
            "text": row["text"],
            "cues": [{"start": c["start"], "end": c["end"]} for c in row["cues"]],
        }
        for _, row in read_json_lines(file)
    )
    texts = rows["text"].to_list()
    found = {"rules": list(map(find_cues, texts))}
    if detector:
        from rashisa.negation.bert import load_detector

        found["bert"] = load_detector(detector).find_cues(texts)
    for name, cues in found.items():
        table = scores(rows.with_columns(found=cue_column(cues)), seed=0)
        print(name, table.select("pos", "known", "found", "precision", "recall", "f1"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--detector", type=Path, help="such as results/open/negation/detector")
    sentences = [sentence.text for file in JSTS for sentence in read_sentences(file, TEXTS)]
    started = time.process_time()
    negated = sum(bool(find_cues(sentence)) for sentence in sentences)
    print(f"{len(sentences) / (time.process_time() - started):.0f} sentences/s; {negated} negated")
    on_ud(parser.parse_args().detector)


if __name__ == "__main__":
    main()
