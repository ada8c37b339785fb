"""A folder that release 0.1.0 made and ran in, after the package was upgraded."""

import json
import subprocess
import sys

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from project import Project
from support import ROOT, unavailable
from tiny import save_tiny

RELEASE = "b549b98"
UNTUNED = "results/demo/reading/tables/untuned.csv"
SHEET = "results/demo/misuse/tasks/development.xlsx"
SETTINGS = """
import sys
from rashisa.app.plan import plan
print(plan(sys.argv[1:]).driver.settings.model_dump_json())
"""
DEMO = {"config": "config/demo.yaml"}


@pytest.fixture
def folder(tmp_path):
    """It runs with the released code until its PYTHONPATH is changed."""
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        unavailable(f"the commit {RELEASE} is not in this copy's history")
    (released := tmp_path / "released").mkdir()
    subprocess.run(["tar", "x", "-C", released], input=archive.stdout, check=True)
    project = Project(tmp_path / "today")
    project.folder = tmp_path / "my study"
    project.folder.mkdir()
    project.environment["PYTHONPATH"] = str(released / "src")
    project.rashisa("init", ".")
    return project


def settings(project, *configs):
    command = [sys.executable, "-c", SETTINGS, SHEET, *configs]
    output = subprocess.check_output(command, cwd=project.folder, env=project.environment)
    return json.loads(output.splitlines()[-1])


def test_edits_stay_in_effect_edited_rules_are_named_and_earlier_results_open(folder, tmp_path):
    save_tiny(folder / "tiny", "llama")
    folder.edit("config/config.yaml", "seed: 0\n", "seed: 7\n")
    folder.edit(
        "config/config.yaml", "  # Small enough", "  tiny: {source: tiny}\n  # Small enough"
    )
    folder.edit(
        "config/config.yaml", "{sample_rate: 0.8, logit_deviation: 0.25}", "{sample_rate: 0.8}"
    )
    folder.edit("config/config.yaml", "{with_id: 25, several: 5}", "{with_id: 25}")
    folder.edit("config/demo.yaml", "untuned_models: [distilgpt2]", "untuned_models: [tiny]")
    folder.edit("config/demo.yaml", "source: sample-misuse-labels", "source: misuse-labels")
    folder.edit("slurm/config.yaml", "jobs: 100", "jobs: 9")
    folder.edit("resources/samples/reading/words.csv", "朝の", "夜の")
    folder.append("resources/sources.yaml", "own: {credit: us, licence: ours, how_to_get: Ask.}\n")
    folder.append("workflow/rules/reading.smk", "# mine\n")
    folder.run(UNTUNED, SHEET, **DEMO)
    before = pl.read_csv(folder / UNTUNED)
    (folder / SHEET).write_bytes(b"half filled")

    folder.environment["PYTHONPATH"] = str(tmp_path / "today/src")
    assert "run `rashisa init --upgrade .`" in folder.snakemake("-n", succeeds=False, **DEMO)
    output = folder.rashisa("init", "--upgrade", ".")
    assert "workflow/rules/reading.smk was edited. It is no longer used" in output
    assert "you deleted survey.evaluation.repeats.several" in output
    assert (folder / "before-upgrade/workflow/rules/reading.smk").read_text().endswith("# mine\n")
    assert not (folder / "workflow").exists()
    own = {str(file.relative_to(folder.folder)) for file in folder.folder.glob("resources/**/*.*")}
    assert own == {"resources/sources.yaml"} | {
        f"resources/samples/reading/{n}.csv" for n in ["words", "times"]
    }
    assert "jobs: 9" in (folder / "slurm/config.yaml").read_text()
    assert "jwtd" not in (folder / "resources/sources.yaml").read_text()
    upgraded = settings(folder, "--configfile", "config/demo.yaml")
    assert (upgraded["seed"], upgraded["run"], upgraded["survey"]["replicated"]) == (
        7,
        "demo",
        None,
    )
    assert upgraded["survey"]["noise_levels"]["small"]["logit_deviation"] == 0

    output = folder.rashisa("check", UNTUNED, "--configfile", "config/demo.yaml")
    assert "1 x compute_surprisal GPUs: 1" in (output := " ".join(output.split()))
    assert "tabulate_untuned GPUs: 0 made by rashisa 0.1.0, so it" in output
    folder.run(UNTUNED, SHEET, **DEMO)
    after = pl.read_csv(folder / UNTUNED).select(before.columns)
    assert_frame_equal(after, before, abs_tol=1e-4)
    assert (folder / SHEET).read_bytes() != b"half filled"
    (kept,) = (folder / SHEET).parent.glob("development.edited-*")
    assert kept.read_bytes() == b"half filled"
    assert len(list(folder.folder.glob("results/demo/reading/outdated/untuned.earlier-*"))) == 1
    assert "Kept 1, since rashisa 0.1.0" in folder.rashisa("clean")


def test_a_folder_with_a_bad_setting_is_left_as_it_is(folder, tmp_path):
    folder.edit("config/open.yaml", "run: open", "rnu: open")
    before = sorted(folder.folder.rglob("*"))
    folder.environment["PYTHONPATH"] = str(tmp_path / "today/src")
    assert "open.yaml" in folder.rashisa("init", "--upgrade", ".", succeeds=False)
    assert sorted(folder.folder.rglob("*")) == before
