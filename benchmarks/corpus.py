"""Time and peak memory of reading and filtering an archive of JWTD's size and shape."""

import argparse
import json
import resource
import tarfile
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from timing import DATA

from rashisa.files.documents import read_json_lines
from rashisa.misuse.corpus import read_corrections
from rashisa.misuse.corrections import derive
from rashisa.misuse.filters import apply_filters
from rashisa.misuse.settings import Filter

KANJI = "kanji-conversion_a"
KANJI_OF_12_ROWS = 5  # JWTD has 290,000 in 700,000


def write_archive(folder: Path, count: int) -> Path:
    """Real pairs over and over, each made distinct by a number in front."""
    pairs = [
        (row["pre_text"], row["post_text"]) for _, row in read_json_lines(DATA / "jwtd/pairs.jsonl")
    ]
    samples = [(*pair, derive(*pair)) for pair in pairs]
    with (folder / "train.jsonl").open("w", encoding="utf-8") as file:
        for n, (before, after, corrections) in enumerate(islice(cycle(samples), count)):
            category = KANJI if n // len(samples) % 12 < KANJI_OF_12_ROWS else "substitution"
            diffs = [
                {"pre_str": c.misuse, "post_str": c.correct, "category": category}
                for c in corrections
            ]
            row = {
                "page": n,
                "pre_text": f"{n}、{before}",
                "post_text": f"{n}、{after}",
                "diffs": diffs,
            }
            print(json.dumps(row, ensure_ascii=False), file=file)
    with tarfile.open(folder / "jwtd.tar.gz", "w:gz", compresslevel=1) as archive:
        archive.add(folder / "train.jsonl", "train.jsonl")
    return folder / "jwtd.tar.gz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=700_000)
    filters = Filter(
        fewest_context_characters=10, drop_proper_nouns=True, drop_already_mentioned=True
    )
    with tempfile.TemporaryDirectory() as folder:
        archive = write_archive(Path(folder), parser.parse_args().rows)
        started = time.perf_counter()
        table, counts = read_corrections([archive], [KANJI], None, seed=0)
        read = time.perf_counter()
    print(counts | apply_filters(table, filters)[1])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"read {read - started:.0f} s, filter {time.perf_counter() - read:.0f} s")
    print(f"peak {peak:.2f} GB")


if __name__ == "__main__":
    main()
