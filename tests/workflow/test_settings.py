import pytest
import yaml
from snakemake.utils import update_config
from support import ROOT

from rashisa.app.differences import differences
from rashisa.app.settings import check
from rashisa.files.documents import read_yaml
from rashisa.jobs.errors import InputError
from rashisa.report.papers import Paper


def configured(changes):
    config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    update_config(config, changes)
    return check(config)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"data_dri": "x"}, "unknown key 'data_dri'. The nearest valid one is 'data_dir'"),
        ({"style": {"stylometry": {"tree": 1}}}, "style.stylometry: unknown key 'tree'.*'trees'"),
        ({"models": {"gpt2": {"gpu": 2}}}, "models.gpt2: unknown key 'gpu'.*'gpus'"),
        ({"survey": {"training": {"steps": 0}}}, "survey.training.steps: .*greater than 0, not 0"),
        (
            {"reading": {"measures": ["ftp"]}},
            "measures: 'ftp' is no measure of bccwj-eyetrack.*'fpt'",
        ),
        ({"reading": {"measures": []}}, "reading.measures: this list must not be empty$"),
        ({"misuse": {"labels": {"files": ["a.csv"]}}}, "by table, among: development, audit"),
        ({"misuse": {"models": ["distilgpt"]}}, "misuse.models: 'distilgpt'.*'distilgpt2'"),
        ({"misuse": {"models": ["gpt2", "gpt2"]}}, "misuse.models: 'gpt2' is listed twice"),
        ({"negation": {"datasets": ["jstss"]}}, "'jstss' is not in benchmarks.*'jsts'"),
        ({"run": "../elsewhere"}, "run: "),
    ],
)
def test_a_bad_setting_is_refused_by_name(changes, message):
    with pytest.raises(InputError, match=message):
        configured(changes)


def test_numbers_may_come_as_text_and_accounts_as_numbers():
    settings = configured(
        {"survey": {"training": {"learning_rate": "1e-3"}}, "cluster": {"account": 7}}
    )
    assert (settings.survey.training.learning_rate, settings.cluster.account) == (0.001, "7")


def test_snakemake_refuses_a_bad_setting_at_load(fresh):
    assert "nearest valid one is 'seed'" in fresh.snakemake(
        "-n", "--config", "sed=1", succeeds=False
    )


def test_the_papers_config_plans_every_model_with_its_own_resources(fresh):
    output = fresh.snakemake("-n", "--config", "cluster={gpu_type: h100}", config=None)
    jobs = [job for job in output.split("\n[") if "\nrule score_sentences:" in job]
    assert len(jobs) >= 16
    largest = next(job for job in jobs if "model=gpt-oss-120b" in job)
    assert all(part in largest for part in ["gpu=4", "mem_mb=262144", "gpu_model=h100"])


def test_the_papers_config_stops_before_any_download_without_a_gpu(fresh):
    fresh.environment["CUDA_VISIBLE_DEVICES"] = ""
    output = fresh.run("misuse", config=None, succeeds=False)
    assert "config/open.yaml" in output
    assert "config/demo.yaml" in output
    assert not (fresh / "results").exists()


@pytest.mark.parametrize(
    ("study", "change", "named"),
    [
        ("misuse", {"models": ["gpt2"]}, "models is openai-community/gpt2"),
        ("style", {"networks": {"cag": {"epochs": 1}}}, "networks.cag.epochs is 1"),
        ("survey", {"training": {"lora": None}}, "training.lora is unset"),
        ("reading", {"training": {"learning_rate": 0.001}}, "training.learning_rate is 0.001"),
        ("negation", {"detectors": ["rules"]}, "detectors is rules"),
    ],
)
def test_a_verdict_names_each_setting_that_is_not_the_papers(study, change, named):
    paper = read_yaml(ROOT / f"resources/papers/{study}.yaml", Paper)
    always = [paper.always_differs] * bool(paper.always_differs)
    assert differences(configured({}), study, paper) == always
    assert differences(configured({study: change}), study, paper) == [named, *always]
