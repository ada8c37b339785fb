"""`make rehearsal`. It goes on from where it stopped, until FOLDER and RESULTS are removed."""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

import polars as pl
import yaml
from project import ON_SLURM, slurm_sandbox
from support import ROOT, serve

from rashisa.jobs.job import record_files
from rehearsal import stand_ins
from rehearsal.people import fill_in_sheets
from rehearsal.server import FROM_A_NODE, Outside

FOLDER, RESULTS = Path("cache/rehearsal"), Path("results/rehearsal")
OVERLAY = FOLDER / "stand-ins.yaml"
CONFIGS = [Path(__file__).with_name("sizes.yaml"), OVERLAY]
# Large enough for what the papers' jobs ask for. Its cores let three of them run at a time.
NODE = {"SANDBOX_CPUS": "13", "SANDBOX_MEM_MB": "512000", "SANDBOX_GPUS": "4"}
# The misuse study asks only for its next sheets until they are filled in, as the manual advises.
PASSES = [
    [f"{RESULTS}/misuse/tasks/development.xlsx", "style", "reading", "negation"],
    [
        *(f"{RESULTS}/misuse/tasks/{name}.xlsx" for name in ["audit", "answers"]),
        *["survey", "reading", "negation"],
    ],
    [],
]
TABLES_AND_REPORT = {"tabulate_misuse", "describe_table", "describe_figure", "judge_claims"}
TABLES_AND_REPORT |= {"write_report"}


def require(holds, otherwise):
    if not holds:
        sys.exit(f"The rehearsal failed: {otherwise}")


def records():
    found = (file for study in RESULTS.glob("*/") for file in record_files(study))
    return {file: file.stat().st_mtime_ns for file in found}


def snakemake(*targets, overlays=()):
    """Gives the records of the jobs that ran."""
    before, command = records(), [sys.executable, "-m", "snakemake", *targets, *ON_SLURM]
    ended = subprocess.run([*command, "--quiet", "rules", "--configfile", *CONFIGS, *overlays])
    require(ended.returncode == 0, "see the lines above.")
    return [file for file, written in records().items() if written != before.get(file)]


def rashisa(command):
    program = Path(sys.executable).with_name("rashisa")
    return subprocess.run([program, command, "--configfile", *CONFIGS]).returncode == 0


def rule_of(record):
    return json.loads(record.read_bytes())["rule"]


def add_a_model():
    models = yaml.safe_load((ROOT / "config/config.yaml").read_bytes())["misuse"]["models"]
    overlay = {"models": {"added": {"source": stand_ins.ADDED_MODEL}}}
    overlay["misuse"] = {"models": [*models, "added"]}
    (file := FOLDER / "added.yaml").write_text(yaml.safe_dump(overlay))
    ran = [
        record for record in snakemake(overlays=[file]) if rule_of(record) not in TABLES_AND_REPORT
    ]
    require({record.stem for record in ran} == {"added"}, f"a new model ran {ran}.")
    print(f"Besides the tables, a new model ran {dict(Counter(map(rule_of, ran)))}.")
    require(set(map(rule_of, snakemake())) <= TABLES_AND_REPORT, "removing it ran other jobs.")


def rehearse(outside):
    ran = []
    if not RESULTS.exists():
        require(rashisa("check-site"), "the site check finds a fault.")
    for targets in PASSES[-1:] if (FOLDER / "data/misuse-answers").exists() else PASSES:
        fill_in_sheets(RESULTS, FOLDER / "data")
        ran += snakemake(*targets)
    require(rashisa("check"), "something is still missing.")
    verdicts = Counter(pl.read_csv(RESULTS / "claims.csv")["verdict"])
    require(not {"waiting", "not run"} & set(verdicts), "a claim has no result.")
    if ran:
        add_a_model()
        require(not snakemake(), "a second run did something.")
    require(not outside.asked_by_nodes, f"compute nodes asked the hub: {outside.asked_by_nodes}")
    return f"{len(ran)} jobs of {len(set(map(rule_of, ran)))} rules ran. Claims: {dict(verdicts)}."


def main():
    started, outside, port = time.monotonic(), Outside(FOLDER), 0
    if OVERLAY.exists():  # The server's address is among the settings, so it must stay the same.
        port = urlsplit(yaml.safe_load(OVERLAY.read_bytes())["sources"]["jwtd"]["url"]).port
    with serve(outside, port) as url, slurm_sandbox(NODE) as (sandbox, variables):
        if not OVERLAY.exists():
            stand_ins.save_models(FOLDER)
            OVERLAY.write_text(yaml.safe_dump(stand_ins.save_data(FOLDER, url)))
        (sandbox / "node-env").write_text(f"export HF_ENDPOINT={url}{FROM_A_NODE}\n")
        # Models under the real ones' names must never reach the user's own cache, nor keys us.
        home = FOLDER.absolute() / "huggingface"
        os.environ |= variables | {"HF_HOME": str(home), "HF_HUB_CACHE": str(home / "hub")}
        os.environ |= {"HF_ENDPOINT": url, "HF_HUB_OFFLINE": "0", "HF_TOKEN": ""}
        os.environ |= {"OPENAI_API_KEY": "rehearsal", "no_proxy": "127.0.0.1"}
        summary = rehearse(outside)
    print(f"The rehearsal passed in {(time.monotonic() - started) / 60:.0f} minutes. {summary}")
    print(f"Its numbers come from random models and simulated data: {RESULTS}/report.html")


main()
