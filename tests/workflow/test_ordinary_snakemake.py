"""A user's own rules, `module` and Snakemake's options behave as Snakemake's manual says.

The uses of Snakemake's insides, by their numbers in app/insides.py, are tested in:

    1, 6        test_reruns.py, and test_data.py for tables that wait
    2, 4, 7, 8  here
    3, 5        here, test_reruns.py and test_records.py
    9 to 11     test_slurm.py
    12          test_commands.py
"""

import re
import shutil

import polars as pl
import pytest
from support import ROOT

UNTUNED = "results/demo/reading/tables/untuned.csv"
SURPRISAL = "results/demo/reading/surprisal/sample-reading/tiny.parquet"
SEPARATOR = ["--config", "reading={separator: x}"]
AFTER = f"""

rule mine:
    input:
        "{UNTUNED}",
    output:
        "mine.csv",
    params:
        rows=config["own"]["rows"],
    shell:
        "head -n {{params.rows}} {{input}} > {{output}}"
"""
BEFORE = """

rule my_table:
    input:
        "resources/samples/reading/{name}.csv",
    output:
        "resources/data/own/{name}.csv",
    params:
        without=config["own"]["without"],
    shell:
        "grep -v {params.without} {input} > {output}"
"""
HOOKS = """
onstart:
    shell("touch started")
onsuccess:
    shell("touch succeeded")
"""


def test_a_rule_after_ours_has_snakemakes_usual_triggers_and_its_own_hooks(project):
    project.append("Snakefile", AFTER + HOOKS)
    project.configure({"own": {"rows": 1}})
    project.run("mine.csv")
    assert (project / "started").exists()
    assert (project / "succeeded").exists()
    assert project.planned("mine.csv") == {}
    assert project.planned("mine.csv", "--config", "own={rows: 2}") == {"mine": 1}
    expected = {"compute_surprisal": 1, "tabulate_untuned": 1, "mine": 1}
    assert project.planned("mine.csv", *SEPARATOR) == expected
    project.edit("Snakefile", "head", "tail")
    assert project.planned("mine.csv") == {"mine": 1}


def test_a_users_names_and_wildcards_are_their_own(fresh):
    rule = 'rule mine:\n output: "out/{job}-{seed}.txt"\n shell: "touch {output}"'
    fresh.append("Snakefile", f"\nmodels = settings = RESULTS = None\n{rule}\n")
    assert fresh.planned("out/a-b.txt", SURPRISAL).keys() >= {"mine", "compute_surprisal"}


def test_a_config_that_comes_too_late_for_our_rules_is_refused(fresh):
    (fresh / "late.yaml").write_text("seed: 9")
    fresh.append("Snakefile", '\nconfigfile: "late.yaml"\n')
    assert "before rashisa is included" in fresh.snakemake("-n", succeeds=False)


def test_a_rule_before_ours_makes_their_data_and_its_change_reaches_them(project):
    project.append("Snakefile", BEFORE)
    project.configure({"reading": {"corpus": "own", "format": "eyelink"}})
    rows = []
    for without in ["nobody", "simulated-1"]:
        project.configure({"own": {"without": without}})
        project.run(UNTUNED)
        rows.append(pl.read_csv(project / UNTUNED)["n"][0])
    assert rows[1] < rows[0]
    assert project.planned(UNTUNED) == {}
    project.configure({"own": {"without": "夜"}})
    checked = project.rashisa("check", UNTUNED, "--configfile", "test.yaml")
    assert "compute_surprisal GPUs: 1" in " ".join(checked.split())


def test_a_rule_before_ours_can_make_a_whole_folder_of_data(fresh):
    rule = 'rule trees:\n output: "resources/data/own/a.psd"\n shell: "cp */*/*.psd {output}"'
    fresh.append("Snakefile", f"\n{rule}\n")
    planned = fresh.planned(
        "results/demo/style/vocabulary.json", "--config", "style={treebank: own}"
    )
    assert planned == {"trees": 1, "read_treebank": 1}


MODULE = """
from rashisa import SNAKEFILE

module rashisa:
    snakefile: SNAKEFILE
    config: {"based_on": {"demo": True}, "run": "mine", "negation": {"detectors": ["rules"]}}

use rule * from rashisa as lm_*

use rule count_cues from rashisa as lm_count_cues with:
    resources:
        mem_mb=1234,

rule copy:
    input: rules.lm_tabulate_cues.output.frequency
    output: "copy.csv"
    shell: "cp {input} {output}"
"""


def test_another_workflow_imports_ours_as_a_module(fresh):
    fresh.folder = fresh.folder.with_name("another")
    (fresh / "config").mkdir(parents=True)
    (fresh / "config/config.yaml").write_text("samples: [a, b]")
    (fresh / "Snakefile").write_text(MODULE)
    assert "mem_mb=1234" in fresh.run("copy.csv", config=None)
    assert pl.read_csv(fresh / "copy.csv")["dataset"].to_list() == [
        "sample-pairs",
        "sample-questions",
    ]
    assert (fresh / "results/mine/negation/provenance/tabulate_cues.json").exists()
    assert fresh.planned("copy.csv", config=None) == {}
    fresh.edit("Snakefile", "    config:", '    prefix: "elsewhere"\n    config:')
    assert "do not work with prefix" in fresh.run("copy.csv", config=None, succeeds=False)


def threads_of(rule, output):
    jobs = [job for job in output.split("\n[") if f"rule {rule}:" in job]
    return [int(found[1]) if (found := re.search(r"threads: (\d+)", job)) else 1 for job in jobs]


def test_a_lone_training_job_gets_every_core_and_others_share_them(project):
    network = "results/demo/style/networks/lstm@{}.json"
    forced = [network.format(0), "--force", "--cores", "16"]
    assert threads_of("train_network", project.snakemake(*forced)) == [16]
    both = project.snakemake(SURPRISAL, *forced)
    assert threads_of("train_network", both) == threads_of("compute_surprisal", both) == [8]
    chosen = project.snakemake(*forced, "--set-threads", "train_network=3")
    assert threads_of("train_network", chosen) == [3]


def test_set_resources_overrides_the_rule_and_the_cluster_section(project):
    project.configure({"cluster": {"gpu_partition": "gpu"}})
    given = ["runtime=7", "mem=3GB", "slurm_partition=other"]
    given = [*(f"compute_surprisal:{each}" for each in given), "tabulate_untuned:mem_mb=2*617"]
    output = project.snakemake(UNTUNED, "-n", *SEPARATOR, "--set-resources", *given)
    for resource in ["runtime=7", "mem_mb=3000", "slurm_partition=other", "mem_mb=1234"]:
        assert re.search(rf"{resource}\b", output)


@pytest.mark.parametrize("limit", [["--until", "compute_surprisal"], ["-O", "tabulate_untuned"]])
def test_a_run_that_stops_early_leaves_the_later_files_alone(project, limit):
    project.run(UNTUNED, *SEPARATOR, *limit)
    assert (project / UNTUNED).with_suffix(".md").exists()
    assert project.planned(UNTUNED, *SEPARATOR) == {"tabulate_untuned": 1}


def test_the_summary_says_what_would_run_and_why(project):
    output = project.snakemake(UNTUNED, "--summary", *SEPARATOR)
    rows = {cells[0]: cells[-2:] for line in output.splitlines() if (cells := line.split("\t"))}
    assert rows[SURPRISAL] == ["params changed", "update pending"]
    assert rows[UNTUNED][1] == "update pending"
    assert rows["results/demo/reading/corpora/sample-reading/words.parquet"] == ["ok", "no update"]


def test_another_directory_holds_the_results_and_the_data(fresh, tmp_path):
    shutil.copytree(ROOT / "resources/samples/reading", tmp_path / "there/resources/data/own")
    words = "results/demo/reading/corpora/own/words.parquet"
    fresh.run(words, "--directory", tmp_path / "there", "--config", "reading={corpus: own}")
    assert (tmp_path / "there" / words).exists()
    assert not (fresh / "results").exists()


@pytest.mark.parametrize(
    "option",
    [
        ["--touch"],
        ["--sdm", "conda"],
        ["--executor", "slurm-jobstep", "--jobs", "1"],
        ["--no-hooks"],
        ["--groups", "compute_surprisal=together"],
        ["--slurm-array-jobs", "all", "--profile", "slurm"],
    ],
    ids=lambda option: option[0],
)
def test_an_option_that_cannot_work_is_refused_by_name_and_changes_nothing(project, option):
    before = {file: file.stat().st_mtime_ns for file in (project / "results").rglob("*")}
    output = project.run(*SEPARATOR, *option, succeeds=False)
    assert f"do not work with {option[0]}." in output
    assert {file: file.stat().st_mtime_ns for file in (project / "results").rglob("*")} == before


def test_only_one_module_reaches_into_snakemake():
    public = {"snakemake.logging", "snakemake.utils"}
    for file in [*ROOT.glob("src/**/*.py"), *ROOT.glob("workflow/**/*.smk"), ROOT / "Snakefile"]:
        if file.name != "insides.py":
            text = file.read_text()
            assert set(re.findall(r"^\s*(?:from|import) (snakemake\S*)", text, re.M)) <= public, (
                file
            )
            assert not re.search(r"\b(workflow|rule)\._", text), file
