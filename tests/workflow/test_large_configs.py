"""The two configs for a cluster, and the rehearsal that stands for the papers' one."""

import json
import subprocess
import sys

import pytest
import yaml
from rehearsal import stand_ins
from rehearsal.models import family_of
from support import ROOT, serve

SIZES = ROOT / "tests/rehearsal/sizes.yaml"
# Jobs that wait for an input count too, and a dry run would not list them.
EVERY_JOB = """
import json, sys
from rashisa.app.graph import CHEAP
from rashisa.app.plan import plan

driver = plan(sys.argv[1:]).driver
nodes = driver.graph.nodes.values()
print(json.dumps([
    {"rule": n.job.rule, "model": n.wildcards.get("model"), "waits": n.waits_for + n.goes_without}
    | {"is_local": n.rule.command == CHEAP, "mem_mb": n.resource("mem_mb")}
    for n in nodes
]))
"""


def every_job(project, *configs):
    command = [sys.executable, "-c", EVERY_JOB, *(["--configfile", *configs] if configs else [])]
    output = subprocess.check_output(command, cwd=project.folder, env=project.environment)
    return json.loads(output.splitlines()[-1])


def test_the_rehearsal_reaches_every_rule_and_model_that_the_papers_config_does(fresh):
    overlay = stand_ins.save_data(fresh / "cache/rehearsal", "http://127.0.0.1")
    (fresh / "stand-ins.yaml").write_text(yaml.safe_dump(overlay))
    papers, rehearsed = every_job(fresh), every_job(fresh, SIZES, "stand-ins.yaml")
    reached = {(job["rule"], job["model"]) for job in papers}
    assert len(reached) > 120
    # Each of the papers' figures waits for data, so no job describes one yet. So does its treebank.
    assert {(job["rule"], job["model"]) for job in rehearsed} ^ reached == {
        ("describe_figure", None),
        ("check_corpora", None),
    }
    catalogue = yaml.safe_load((ROOT / "config/config.yaml").read_text())["models"]
    fetched = [model for rule, model in reached if rule == "fetch_model"]
    assert all(family_of(catalogue[model]["source"]) for model in fetched)


def leaves(values):
    for name, value in values.items():
        yield from leaves(value) if isinstance(value, dict) else [(name, value)]


def test_the_rehearsals_overlay_changes_only_counts():
    for name, value in leaves(yaml.safe_load(SIZES.read_text())):
        assert name == "seeds" or type(value) is int


def test_only_the_papers_config_waits_for_a_licence_and_it_names_the_other(fresh):
    def waits(*configs):
        return {message for job in every_job(fresh, *configs) for message in job["waits"]}

    for_a_licence = [m for m in waits() if "licence" in m or "NPCMJ" in m or "BCCWJ" in m]
    assert len(for_a_licence) == 4
    assert all("config/open-large.yaml" in message for message in for_a_licence)
    assert not [m for m in waits("config/open-large.yaml") if "licence" in m]


def test_no_job_that_can_grow_past_2_gb_runs_on_the_login_node(fresh):
    jobs = every_job(fresh)
    assert not [job["rule"] for job in jobs if job["is_local"] and job["mem_mb"] > 2000]
    assert not next(job for job in jobs if job["rule"] == "tabulate_untuned")["is_local"]


def gpu_hours(project, *arguments):
    with serve(lambda *_: (403, {}, b"")) as proxy:  # so that no download's host is asked
        project.environment |= {"https_proxy": proxy, "HTTPS_PROXY": proxy, "no_proxy": ""}
        output = project.rashisa("check", "survey", *arguments, succeeds=False)
    lines = output.split("GPU hours")[1].split("\n\n")[0].splitlines()[1:]
    return {line.split()[0]: float(line.split()[1]) for line in lines}


def test_gpu_hours_follow_the_runs_their_steps_and_the_models_size(fresh):
    """Each of the 38 runs reads 480,000 examples, and one run was measured at 26.1 a second."""
    qwen = {"model_type": "qwen2", "hidden_size": 3584, "intermediate_size": 18944}
    qwen |= {"num_attention_heads": 28, "num_key_value_heads": 4, "vocab_size": 152064}
    for name, layers in [("7b", 28), ("14b", 61)]:
        (fresh / name).mkdir()
        (fresh / name / "config.json").write_text(json.dumps(qwen | {"num_hidden_layers": layers}))

    def hours(model, steps):
        changes = [f"models={{qwen2.5-7b-inst: {{source: {model}}}}}"]
        found = gpu_hours(fresh, "--config", *changes, f"survey={{training: {{steps: {steps}}}}}")
        assert list(found) == ["survey", "total"]
        return found["total"]

    whole, half = hours("7b", 12000), hours("7b", 6000)
    assert whole - half == pytest.approx(38 * 240_000 / 26.1 / 3600, rel=0.06)
    assert hours("14b", 12000) == pytest.approx(2 * whole, rel=0.02)
