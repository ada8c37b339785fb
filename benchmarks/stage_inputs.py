"""Inputs of the papers' sizes, or a multiple of them, made from the real samples."""

import json
import re
import tarfile
from itertools import cycle, islice
from pathlib import Path

import polars as pl

from rashisa.files.documents import read_json_lines
from rashisa.misuse.corrections import derive

KANJI = "kanji-conversion_a"
KANJI_OF_12_ROWS = 5  # JWTD has 290,000 in 700,000
KEYAKI_TREES, PROVO_ROWS = 15_532, 230_000


def write_jwtd(data: Path, folder: Path, count: int) -> None:
    """Write the real pairs repeatedly, each made distinct by a number in front."""
    rows = [row for _, row in read_json_lines(data / "jwtd/pairs.jsonl")]
    samples = [(row, derive(row["pre_text"], row["post_text"])) for row in rows]
    with (folder / "train.jsonl").open("w", encoding="utf-8") as file:
        for n, (row, corrections) in enumerate(islice(cycle(samples), count)):
            category = KANJI if n // len(samples) % 12 < KANJI_OF_12_ROWS else "substitution"
            diffs = [
                {"pre_str": c.misuse, "post_str": c.correct, "category": category}
                for c in corrections
            ]
            texts = {name: f"{n}、{row[name]}" for name in ["pre_text", "post_text"]}
            print(json.dumps(texts | {"diffs": diffs}, ensure_ascii=False), file=file)
    with tarfile.open(folder / "jwtd.tar.gz", "w:gz", compresslevel=1) as archive:
        archive.add(folder / "train.jsonl", "train.jsonl")
    (folder / "train.jsonl").unlink()


def write_treebank(data: Path, folder: Path, count: int) -> None:
    """Write Keyaki repeatedly, with each copy's trees made distinct by a number at their end."""
    files = sorted((data / "keyaki").glob("*.psd"))
    for n, file in enumerate(islice(cycle(files), round(len(files) * count / KEYAKI_TREES))):
        text = re.sub(r"\(ID ", f"(NUM {n // len(files)}) (ID ", file.read_text("utf-8"))
        (folder / f"{n}.psd").write_text(text, "utf-8")


def write_provo(data: Path, folder: Path, count: int) -> None:
    """Write Provo's readers repeatedly, under new ids."""
    times = pl.read_csv(data / "provo/times.csv.gz", infer_schema=False)
    copies = range(max(1, round(count / PROVO_ROWS)))
    pl.concat(times.with_columns(pl.col("subj") + f"-{n}") for n in copies).write_csv(
        folder / "times.csv"
    )
    (folder / "words.csv").write_bytes((data / "provo/words.csv").read_bytes())


def write_jsts(data: Path, folder: Path, count: int) -> None:
    lines = (data / "jglue/jsts-v1.1/train-v1.1.json").read_text("utf-8").splitlines(True)
    (folder / "rows.jsonl").write_text("".join(islice(cycle(lines), count // 2)), "utf-8")
