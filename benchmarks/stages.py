"""Seconds and peak memory of the CPU stages, through Snakemake, at two sizes ten times apart."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import stage_inputs
import yaml
from timing import DATA

from rashisa.app.init import init

# For each study: the function that writes its input, and that input's size in the paper.
INPUTS = {
    "misuse": (stage_inputs.write_jwtd, 700_000),
    "style": (stage_inputs.write_treebank, 90_000),
    "reading": (stage_inputs.write_provo, 230_000),
    "negation": (stage_inputs.write_jsts, 340_000),  # sentences in one of BCCWJ's 16 shards
}
PERSONAS = 10_000
TARGETS = {
    "misuse": ["corrections.parquet"],
    "style": ["features/human.parquet", "sentences/bigram.parquet"],
    "survey": ["tables/baselines.csv"],
    "reading": ["timed/fpt.parquet", "tables/untuned.csv"],
    "negation": ["tables/frequency.csv"],
}
TEXTS = {"fields": ["sentence1", "sentence2"], "document": "yjcaptions_id"}
CONFIG = {
    "run": "stages",
    "misuse": {"corpus": {"source": "misuse", "most_rows": None}},
    "style": {"treebank": "style"},
    "reading": {"corpus": "reading", "untuned_models": ["distilgpt2"]},
    "negation": {
        "datasets": ["own"],
        "detectors": ["rules"],
        "benchmarks": {"own": {"source": "negation", "texts": TEXTS}},
    },
}


def measure(study: str, scale: float, folder: Path) -> dict[str, tuple[float, int]]:
    init(folder)
    for name in INPUTS:
        (folder / "resources/data" / name).mkdir(parents=True)
    if study in INPUTS:
        write, size = INPUTS[study]
        write(DATA, folder / "resources/data" / study, round(size * scale))
    config = CONFIG | {"survey": {"respondents": round(PERSONAS * scale)}}
    (folder / "own.yaml").write_text(yaml.safe_dump(config))
    targets = [f"results/stages/{study}/{target}" for target in TARGETS[study]]
    options = ["-c2", "--quiet", "all", "--configfile", "config/open.yaml", "own.yaml"]
    subprocess.run([sys.executable, "-m", "snakemake", *targets, *options], cwd=folder, check=True)
    files = sorted(folder.glob(f"results/stages/{study}/provenance/**/*.json"))
    records = (json.loads(file.read_bytes()) for file in files)
    return {record["rule"]: (record["seconds"], record["peak_mb"]) for record in records}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=list(TARGETS))
    parser.add_argument("--scale", type=float, default=1, help="the smaller size, over the paper's")
    options = parser.parse_args()
    for study in options.studies:
        found = []
        for scale in (options.scale, 10 * options.scale):
            with tempfile.TemporaryDirectory() as folder:
                found.append(measure(study, scale, Path(folder)))
        for rule in found[0]:
            cells = (
                f"{seconds:7.1f} s {mb:6} MB" for seconds, mb in (each[rule] for each in found)
            )
            print(f"{rule:22}", *cells, flush=True)


if __name__ == "__main__":
    main()
