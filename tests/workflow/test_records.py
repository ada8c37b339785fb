"""A result is what its record says, and nothing that a person made is lost."""

import errno
import json
import os
import shutil
import time
from hashlib import sha1
from pathlib import Path

import polars as pl
import psutil
import pytest
from project import Project
from support import JSON, serve
from tiny import save_tiny

from rashisa.app.clean import clean
from rashisa.jobs import execute

UNTUNED = "results/demo/reading/tables/untuned.csv"
FREQUENCY = "results/demo/negation/tables/frequency.csv"
PIN = "results/demo/data/models/tiny.json"
HELD = """

import functools, os, time

@functools.wraps(unheld := main)
def main(*args, **kwargs):
    Path("started").write_text(str(os.getpid()))
    while Path("hold").exists():
        time.sleep(0.05)
    return unheld(*args, **kwargs)
"""


def hold(project, script):
    """The script's jobs wait at their start for as long as the file `hold` is there."""
    project.append(f"workflow/scripts/{script}.py", HELD)
    (project / "hold").touch()


def until(has_come):
    deadline = time.monotonic() + 120
    while not has_come():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_job_of_a_killed_snakemake_ends_when_the_next_run_begins_and_writes_nothing(project):
    before = (project / UNTUNED).read_bytes()
    script = project / "workflow/scripts/reading/tabulate_untuned.py"
    original = script.read_text()
    hold(project, "reading/tabulate_untuned")
    with project.start(UNTUNED, "-c2", "--config", "reading={measures: [fpt]}") as snakemake:
        until(lambda: (project / "started").exists() and (project / "started").read_text())
        snakemake.kill()
    orphan = psutil.Process(int((project / "started").read_text()))
    script.write_text(original)
    project.snakemake("--unlock")
    project.run(UNTUNED)
    until(lambda: not orphan.is_running() or orphan.status() == psutil.STATUS_ZOMBIE)
    assert (project / UNTUNED).read_bytes() == before


@pytest.mark.parametrize("held", ["read_corpus", "compute_surprisal"])
def test_weights_that_are_replaced_during_a_run_fail_the_job_and_nothing_is_cached(fresh, held):
    fresh.run(PIN)
    hold(fresh, f"reading/{held}")
    with fresh.start(UNTUNED, "-c2") as snakemake:
        until((fresh / "started").exists)
        save_tiny(fresh / "tiny", "llama", seed=1)
        (fresh / "hold").unlink()
        output = snakemake.communicate(timeout=120)[0]
    assert "compute_surprisal failed" in output
    assert "Run the same command again" in output
    assert not list(fresh.folder.glob("cache/work/*/*/finished.json"))


def test_an_edited_table_or_intermediate_is_built_again_and_the_table_is_kept(project):
    table, latex = project / FREQUENCY, (project / FREQUENCY).with_suffix(".tex")
    whole = table.read_text()
    table.write_text(edited := "".join(whole.splitlines(keepends=True)[:-1]))
    project.append(latex, "% mine\n")
    words = project / "results/demo/reading/corpora/sample-reading/times.parquet"
    pl.read_parquet(words).head(500).write_parquet(words)
    assert project.planned().keys() >= {"tabulate_cues", "read_corpus", "tabulate_untuned"}
    assert "frequency.csv was changed in place" in project.run("negation")
    assert table.read_text() == whole
    kept = {file.suffix: file.read_text() for file in table.parents[1].glob("outdated/*")}
    assert kept[".csv"] == edited
    assert kept[".tex"].endswith("% mine\n")


def test_weights_purged_from_a_work_folder_are_trained_again_and_follow_the_umask(project):
    network = project / "results/demo/style/networks/lstm@0"
    (weights,) = network.glob("*.safetensors")
    before = weights.read_bytes()
    for file in [weights, *project.folder.glob("cache/work/train_network/**/*.safetensors")]:
        file.unlink()
    (network / "README.md").write_text("my model card")
    usual = os.umask(0o002)
    try:
        output = project.run(str(network.relative_to(project.folder)), "--max-threads", "1")
    finally:
        os.umask(usual)
    assert "gpu=1" in output
    assert weights.read_bytes() == before
    assert {file.stat().st_mode & 0o777 for file in network.glob("[!.]*")} == {0o664}
    assert len(list(network.parent.glob("lstm@0.edited-*/README.md"))) == 1


def test_a_sheet_that_is_saved_while_an_earlier_job_runs_is_kept(project):
    sheet = "results/demo/misuse/tasks/development.xlsx"
    project.configure({"misuse": {"labels": {"source": "misuse-labels"}}})
    project.run(sheet)
    hold(project, "misuse/read_corrections")
    with project.start(sheet, "-c2") as snakemake:
        until((project / "started").exists)
        (project / sheet).write_bytes(b"an afternoon's work")
        (project / "hold").unlink()
        assert snakemake.wait(120) == 0
    (kept,) = (project / sheet).parent.glob("development.edited-*.xlsx")
    assert kept.read_bytes() == b"an afternoon's work"


def test_the_order_of_a_layouts_values_reaches_the_latex_and_the_report(project):
    values = "[cues, negated,"
    project.edit("resources/papers/negation.yaml", values, "[negated, cues,")
    project.run()
    for file in [FREQUENCY.replace(".csv", ".tex"), "results/demo/report.html"]:
        text = (project / file).read_text().rpartition("Negated sentences")[2]
        assert text.index("Negated") < text.index("Cues")


def test_a_pinned_commit_stays_until_the_entry_names_another_revision(fresh):
    files = {file.name: file.read_bytes() for file in (fresh / "tiny").iterdir()}
    newest = ["a" * 40]

    def hub(_method, path, _body):
        commit = next(
            (part for part in path.split("?")[0].split("/") if len(part) == 40), newest[0]
        )
        if "/tree/" in path:
            tree = [{"type": "file", "path": n, "size": len(files[n]), "oid": "0"} for n in files]
            return 200, JSON, json.dumps(tree).encode()
        if path.startswith("/api/"):
            return 200, JSON, json.dumps({"id": "lab/tiny", "sha": commit, "siblings": []}).encode()
        if (name := path.rpartition("/")[2]) not in files:
            return 404, {"X-Error-Code": "EntryNotFound"}, b""
        return (
            200,
            {"X-Repo-Commit": commit, "ETag": f'"{sha1(files[name]).hexdigest()}"'},
            files[name],
        )

    def pinned(**entry):
        fresh.configure({"models": {"tiny": {"source": "lab/tiny"} | entry}})
        assert "rule fetch_model" in fresh.run(PIN)
        return json.loads((fresh / PIN).read_text())["revision"][0]

    with serve(hub) as url:
        fresh.environment |= {"HF_ENDPOINT": url, "HF_HUB_OFFLINE": "0"}
        fresh.environment["HF_HUB_CACHE"] = str(fresh / "hub")
        assert pinned() == "a"
        newest[0] = "b" * 40
        fresh.append("workflow/scripts/data/fetch_model.py", "\nCHANGED = 1\n")
        assert pinned() == "a"
        assert pinned(revision="main") == "b"


def test_the_lists_of_a_removed_data_set_go_with_its_tables_and_the_users_files_stay(project):
    negation = project / "results/demo/negation"
    (negation / "lists/mine.csv").touch()
    project.configure({"negation": {"importance": {"datasets": ["sample-pairs"]}}})
    project.run("negation")
    left = {file.name for file in negation.glob("lists/*")}
    assert left == {"sample-pairs-contrast.jsonl", "mine.csv"}
    assert (negation / "outdated/sample-questions-contrast.jsonl").exists()


def test_a_copy_of_a_runs_folder_leaves_the_original_alone(project):
    shutil.copytree(project / "results/demo", project / "results/copy")
    project.run("negation", "--config", "run=copy")
    assert (project / FREQUENCY).exists()


def test_cleaning_a_shared_cache_spares_what_another_folder_rests_on(fresh, tmp_path):
    fresh.configure({"cache_dir": str(tmp_path / "shared")})
    other, surprisal = (
        Project(tmp_path / "other", fresh),
        "results/demo/reading/surprisal/sample-reading/tiny.parquet",
    )
    for each in (fresh, other):
        each.run(surprisal)

    def after_cleaning(project):
        project.rashisa("clean", "--unfinished", "--cache-dir", tmp_path / "shared")
        return len(list(tmp_path.glob("shared/work/*/*")))

    shutil.rmtree(fresh / "results/demo")
    assert [after_cleaning(fresh), after_cleaning(other)] == [1, 1]
    shutil.rmtree(other / "results/demo")
    assert after_cleaning(other) == 0


def test_a_note_that_a_full_disk_cut_off_does_not_give_a_work_folder_away(tmp_path, monkeypatch):
    def full_disk(path, _text):
        path.touch()
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "cache/work/rule/key").mkdir(parents=True)
    (folder / "finished.json").write_text("{}")
    (record := tmp_path / "results/record.json").parent.mkdir()
    record.write_text('{"key": "key"}')
    with monkeypatch.context() as patched:
        patched.setattr(Path, "write_text", full_disk)
        with pytest.raises(OSError, match="full"):
            execute._note_the_user(folder, str(record))
    execute._note_the_user(folder, str(record))
    assert clean(tmp_path / "cache", unfinished=False) == ["Removed 0 work folders."]
    record.unlink()
    assert clean(tmp_path / "cache", unfinished=False) == ["Removed 1 work folders."]
