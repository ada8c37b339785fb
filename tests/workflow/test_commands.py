"""`rashisa check` and `rashisa init`."""

import json
import os
import subprocess
import sys

import polars as pl
from project import Project
from support import JSON, ROOT, serve

COMMIT = "a" * 40


def hub(_method, path, _body):
    if "gated" in path:
        return 401, {"X-Error-Code": "GatedRepo"}, b""
    if path.endswith("adapter_config.json"):
        return 404, {"X-Repo-Commit": COMMIT, "X-Error-Code": "EntryNotFound"}, b""
    if path.startswith("/api/"):
        sizes = {"model-1.safetensors": 9e14, "onnx/model.safetensors": 1e9, "pytorch_model.bin": 1}
        files = [{"rfilename": name, "size": int(size)} for name, size in sizes.items()]
        return 200, JSON, json.dumps({"id": "lab/huge", "sha": COMMIT, "siblings": files}).encode()
    return 200, {"X-Repo-Commit": COMMIT, "ETag": '"1"'}, b"{}"


def test_check_finds_nothing_to_do_after_a_run_and_then_says_what_changed(project):
    output = project.rashisa("check", "--configfile", "test.yaml")
    assert "Jobs that would run:\n  None." in output
    assert "Missing:\n  Nothing." in output
    options = ["--config", "reading={separator: x}", "models={tiny: {gpus: 3}}"]
    output = project.rashisa("check", "reading", "--configfile", "test.yaml", *options)
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert "1 x compute_surprisal GPUs: 3 changed setting: separator" in lines
    assert "1 x tabulate_untuned GPUs: 0 follows compute_surprisal" in lines


def test_check_says_why_it_could_not_plan(fresh):
    options = ["--configfile", "test.yaml", "--config"]
    assert "nearest valid one is 'seed'" in fresh.rashisa(
        "check", *options, "sed=1", succeeds=False
    )
    unknown = fresh.rashisa("check", *options, "style={treebank: nowhere}", succeeds=False)
    assert "'nowhere' is neither in resources/sources.yaml" in unknown


def test_check_lists_all_that_would_fail_and_changes_nothing(project):
    models = {name: {"source": f"lab/{name}"} for name in ["gated", "huge"]}
    importance = {"sheets": "negation-sheets", "endpoint": {"limits": {"most_requests": 3}}}
    project.configure({"models": models, "misuse": {"models": list(models)}})
    project.configure({"style": {"treebank": "npcmj"}, "negation": {"importance": importance}})
    project.run("results/demo/negation/items/sample-pairs-drawn.jsonl")
    before = sorted((project / "results").rglob("*"))
    with serve(hub) as url:
        project.environment |= {"HF_ENDPOINT": url, "HF_HUB_OFFLINE": "0", "OPENAI_API_KEY": ""}
        output = project.rashisa("check", "--configfile", "test.yaml", succeeds=False)
    for text in [
        "npcmj/* is missing. Get NPCMJ from",
        "The model lab/gated is gated",
        "Set OPENAI_API_KEY",
        "900000.0 GB to fetch",
        "Not enough disk space",
        "sample-pairs-removed.jsonl: 14 to https://api.openai.com/v1",
        "needs 14 requests, and most_requests is 3",
        "sample-questions-removed.jsonl: at most 3",
    ]:
        assert text in output
    assert sorted((project / "results").rglob("*")) == before


def test_an_installed_package_gives_a_working_folder_and_overwrites_nothing(tmp_path):
    """From a git URL, for which pip builds the wheel. The dependencies are this environment's."""
    source, site = tmp_path / "source", tmp_path / "site"
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    copy = Project(source)
    for name in ["pyproject.toml", "README.md", "CHANGELOG.md", "LICENSE"]:
        (copy / name).write_bytes((ROOT / name).read_bytes())
    (copy / "resources/data").mkdir()
    (copy / "resources/data/licensed.txt").write_text("secret")
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "All"]):
        subprocess.run([*git, *command], cwd=source, check=True)
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site]
    subprocess.run([*install, f"git+{source.as_uri()}"], check=True)
    assert not list(site.rglob("licensed.txt"))

    copy.folder, copy.environment = tmp_path / "my study", os.environ | {"PYTHONPATH": str(site)}
    (copy / "config").mkdir(parents=True)
    (copy / "config/open.yaml").write_text("mine")
    assert "left 1 as they were" in copy.rashisa("init", ".")
    assert (copy / "config/open.yaml").read_text() == "mine"
    assert (copy / "slurm/config.yaml").read_bytes() == (ROOT / "slurm/config.yaml").read_bytes()
    assert {file.name for file in copy.folder.iterdir()} == {
        *["Snakefile", "config", "envs", "profiles", "slurm"]
    }
    table = "results/demo/negation/tables/frequency.csv"
    options = ["--config", "negation={detectors: [rules]}"]
    copy.run(table.replace(".csv", ".md"), *options, config="config/demo.yaml")
    assert len(pl.read_csv(copy / table)) == 2
    record = json.loads((copy / "results/demo/negation/provenance/tabulate_cues.json").read_text())
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=source, text=True)
    assert record["version"].endswith(commit[:12])
    assert "write_report" in copy.snakemake("-n", "--profile", "slurm", config="config/demo.yaml")
