import json
import os
import re
import shutil
import subprocess
import sys
import time

import polars as pl
import pytest
import yaml
from support import ROOT
from tiny import save_tiny

SURPRISAL = {"compute_surprisal": 1, "tabulate_untuned": 1, "list_words": 1}
FITS = {"tabulate_untuned": 1, "fit_conditions": 1, "tabulate_conditions": 1}
EVERY_SURPRISAL = {"compute_surprisal": 2, "list_words": 1} | FITS
TIMES = {"read_corpus": 1, "list_words": 1} | FITS
TABLES = ["tabulate_untuned", "list_words", "tabulate_conditions"]
SCORES = {"score_sentences": 1, "tabulate_misuse": 1}
SCORE_LOG = "results/demo/misuse/logs/score_sentences/tiny.log"


def change_the_scoring_code(project):
    project.edit(
        "src/rashisa/misuse/preference.py", "scores[:, 0] - scores", "scores[:, 0] + scores"
    )


def test_every_study_writes_its_tables_and_every_job_a_log(finished):
    results = finished / "results/demo"
    assert {f"{t.parts[-3]}/{t.stem}" for t in results.glob("*/tables/*.csv")} >= {
        *["misuse/items", "misuse/alignment", "style/accuracy", "reading/untuned"],
        *["survey/distance", "survey/baselines"],
        *["negation/frequency", "negation/pos", "negation/position"],
    }
    assert all("Wrote results/" in log.read_text() for log in results.glob("*/logs/**/*.log"))
    assert "sequences, 0 s left" in (finished / SCORE_LOG).read_text()
    assert "Data: simulated" in (results / "report.html").read_text()


def test_a_second_run_does_nothing(project):
    assert "Nothing to be done" in project.run()


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"reading": {"separator": " "}}, EVERY_SURPRISAL),
        ({"reading": {"measures": ["total"]}}, TIMES),
        (
            {"style": {"stylometry": {"trees": 6}}},
            {"check_corpora": 1, "classify_authors": 3, "tabulate_accuracy": 1},
        ),
        ({"reading": {"origin": "people"}}, dict.fromkeys(TABLES, 1)),
        ({"models": {"tiny": {"dtype": "bfloat16"}}}, {"fetch_model": 1} | SURPRISAL | SCORES),
        ({"models": {"tiny": {"gpus": 2, "memory_gb": 9}}, "cluster": {"account": "lab"}}, {}),
    ],
)
def test_a_setting_reruns_the_jobs_that_use_it_and_what_follows(project, change, expected):
    project.configure(change)
    assert project.planned() == expected


def test_a_dry_run_says_what_changed(project):
    project.configure({"reading": {"separator": " "}})
    assert "tiny.parquet is out of date (changed setting: separator)" in project.snakemake("-n")


def test_a_prompt_reruns_the_jobs_that_read_it(project):
    project.edit("resources/survey/prompt.txt", "予測して", "推定して")
    after = [
        "read_prompt",
        "build_blank_model",
        "tune_on_survey",
        "ask_survey",
        "measure_distances",
        "tabulate_distance",
    ]
    assert project.planned() == dict.fromkeys(after, 1)


def test_a_representations_code_reruns_its_own_runs_and_no_others(project):
    project.edit("src/rashisa/survey/representations/several.py", "= 10", "= 4")
    assert project.planned() == {}
    project.edit("src/rashisa/survey/representations/categorical.py", "{n}%", "{n} %")
    after = ["tune_on_survey", "ask_survey", "measure_distances", "tabulate_distance"]
    assert project.planned() == dict.fromkeys(after, 1)


def test_an_input_replaced_by_an_older_file_of_the_same_size_is_noticed(project):
    project.edit("resources/samples/benchmark/pairs.jsonl", "猫", "犬")
    os.utime(project / "resources/samples/benchmark/pairs.jsonl", (0, 0))
    after = ["read_benchmark", "detect_by_rules", "count_cues", "tabulate_cues"]
    after += ["check_benchmark", "tabulate_further_cues"]
    assert project.planned() == dict.fromkeys(after, 1)


def test_new_weights_in_a_models_folder_are_noticed(project):
    save_tiny(project / "tiny", "llama", seed=1)
    assert project.planned() == {"fetch_model": 1} | SURPRISAL | SCORES


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("src/rashisa/reading/surprisal.py", EVERY_SURPRISAL),
        ("src/rashisa/stats/mixed.py", TIMES),
        ("workflow/scripts/misuse/score_sentences.py", SCORES),
        ("src/rashisa/jobs/devices.py", {}),
    ],
)
def test_code_reruns_the_jobs_that_import_it(project, file, expected):
    with (project / file).open("a") as code:
        code.write("\nCHANGED = 1\n")
    assert project.planned() == expected


def test_code_that_several_studies_import_reruns_in_each_and_in_no_other(project):
    project.edit("src/rashisa/text/spans.py", "at += 1", "at = at + 1")
    planned = project.planned()
    assert planned.items() >= (EVERY_SURPRISAL | SCORES | {"classify": 2}).items()
    assert not {"train_network", "detect_by_rules", "read_corpus", "read_corrections"} & set(
        planned
    )


def test_adding_a_model_runs_that_models_jobs_and_the_tables(project):
    save_tiny(project / "other", "gpt2")
    project.configure(
        {"models": {"new": {"source": "other"}}, "misuse": {"models": ["tiny", "new"]}}
    )
    assert project.planned() == {"fetch_model": 1} | SCORES
    project.configure({"misuse": {"models": ["tiny"]}})
    assert project.planned() == {}


def test_comments_docstrings_and_layout_rerun_nothing(project):
    project.edit("src/rashisa/lm/scoring.py", '"""Scores of', '# A comment.\n\n\n"""The scores of')
    project.edit(
        "workflow/scripts/misuse/score_sentences.py", "def main(", "def main(  # note\n    "
    )
    project.edit("workflow/rules/reading.smk", "    threads: 2", "    # A comment.\n    threads: 3")
    for file in ["test.yaml", "resources/survey/rules.yaml", "src/rashisa/negation/cue_rules.yaml"]:
        project.edit(file, "\n", "\n# A comment.\n")
    assert project.planned() == {}


def test_key_order_reruns_nothing(project):
    for file in ["test.yaml", "config/config.yaml", "resources/survey/margins.yaml"]:
        values = yaml.safe_load((project / file).read_text())
        (project / file).write_text(yaml.safe_dump(values, sort_keys=True))
    assert project.planned() == {}


def test_touching_anything_reruns_nothing(project):
    # Outputs first, so that every job's inputs end up newer than its outputs.
    files = sorted(project.folder.rglob("*"), key=lambda path: -path.stat().st_mtime_ns)
    for order, file in enumerate(files):
        os.utime(file, (time.time() + order,) * 2)
    assert project.planned() == {}


def test_checking_out_another_branch_and_back_reruns_nothing(project):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        subprocess.run(["git", *identity, *arguments], cwd=project.folder, check=True)

    git("init", "-qb", "main")
    git("add", "src", "workflow", "resources", "config")
    git("commit", "-qm", "All")
    git("checkout", "-qb", "other")
    git("rm", "-qr", "src", "workflow", "resources")
    git("commit", "-qm", "None")
    git("checkout", "-q", "main")
    assert project.planned() == {}


def test_deleting_snakemakes_folder_neither_reruns_nor_hides_a_change(project):
    shutil.rmtree(project / ".snakemake")
    assert project.planned() == {}
    project.configure({"reading": {"separator": " "}})
    assert project.planned() == EVERY_SURPRISAL


def test_a_job_whose_parent_ran_alone_is_not_forgotten(project):
    project.configure({"misuse": {"contexts": ["left"]}})
    project.run("results/demo/misuse/sentences.parquet")
    assert project.planned() == SCORES


def test_the_same_bytes_from_an_earlier_step_cost_no_gpu(project):
    project.edit("resources/misuse/paper.tsv", "0.340", "0.350")
    output = project.run("misuse")
    assert "gpu=0" in output.split("rule score_sentences:")[1].split("resources:")[1].split("\n")[0]
    assert "Reusing the finished work" in (project / SCORE_LOG).read_text()
    assert 0.35 in pl.read_csv(project / "results/demo/misuse/tables/items.csv")["q_human"]


def test_a_setting_changed_back_costs_no_gpu_until_old_work_is_cleaned(project):
    table = project / "results/demo/misuse/tables/items.csv"
    before = table.read_bytes()
    for contexts, reused in [(["left"], False), (["left", "both"], True)]:
        project.configure({"misuse": {"contexts": contexts}})
        project.run("misuse")
        assert ("Reusing" in (project / SCORE_LOG).read_text()) == reused
        assert (table.read_bytes() == before) == reused
    assert "Removed 1 " in project.rashisa("clean")
    record = project / "results/demo/misuse/provenance/score_sentences/tiny.json"
    left = [folder.name for folder in (project / "cache/work/score_sentences").iterdir()]
    assert left == [json.loads(record.read_text())["key"]]


def release(project):
    """What `make versions` does once the numbers are checked."""
    command = [sys.executable, "-c", "from versions.record import write_released as w; w()"]
    path = f"{project / 'src'}:{ROOT / 'tests'}"
    subprocess.run(command, env=project.environment | {"PYTHONPATH": path}, check=True)


def test_an_upgrade_reruns_a_costly_step_only_if_its_version_was_raised(project):
    for module in (project / "src/rashisa/lm").glob("[!_]*.py"):
        project.append(module, "\nREFACTORED = 1\n")
    assert project.planned().items() >= (EVERY_SURPRISAL | SCORES).items()
    release(project)
    assert project.planned() == {}

    change_the_scoring_code(project)
    project.edit("workflow/versions.yaml", "score_sentences: 1", "score_sentences: 2")
    release(project)
    assert project.planned() == SCORES


def test_an_upgrade_that_rewrites_the_same_rows_in_other_bytes_costs_no_gpu(project):
    """As a newer polars does. The work folders are gone too, as on a scratch file system."""
    shutil.rmtree(project / "cache/work")
    script = "workflow/scripts/misuse/build_items.py"
    project.edit(script, "write_parquet(sentences)", 'write_parquet(sentences, compression="gzip")')
    checked = project.rashisa("check", "misuse", "--configfile", "test.yaml")
    assert re.search(r"total +0.0 +and 0.0 more only if the changed code", checked)
    assert "gpu=1" not in project.run("misuse")
    assert "Reusing the finished work" in (project / SCORE_LOG).read_text()


def test_forcing_a_rule_reruns_what_follows_it(project):
    assert project.planned("--forcerun", "compute_surprisal") == EVERY_SURPRISAL
