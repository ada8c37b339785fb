import hashlib
import shutil

import polars as pl
import yaml
from support import serve

UNTUNED = "results/demo/reading/tables/untuned.csv"
FREQUENCY = "results/demo/negation/tables/frequency.csv"
BODY = '{"sentence1": "雨は降らない。", "sentence2": "晴れだ。", "label": 1.5}\n'.encode()


def test_a_table_waits_for_its_file_is_built_with_it_and_goes_with_it(project):
    project.configure({"reading": {"corpus": "own"}})
    with (project / "resources/sources.yaml").open("a") as file:
        yaml.safe_dump({"own": {"credit": "", "licence": "", "how_to_get": "Ask the lab."}}, file)
    message = "resources/data/own/words.csv is missing. Ask the lab."
    assert f"{UNTUNED} waits: {message}" in project.run()
    assert message in (project / "results/demo/report.html").read_text()
    assert not (project / UNTUNED).exists()
    assert (project / FREQUENCY).exists()
    assert message in project.run(UNTUNED, succeeds=False)

    corpus = project / "resources/data/own"
    shutil.copytree(project / "resources/samples/reading", corpus)
    project.run("reading")
    assert len(pl.read_csv(project / UNTUNED)) == 2

    (corpus / "words.csv").unlink()
    assert message in project.run(UNTUNED, succeeds=False)
    project.snakemake("-n")
    assert (project / UNTUNED).exists()
    assert message in project.run("reading")
    assert not (project / UNTUNED).exists()
    assert len(list(project.folder.glob("results/demo/reading/outdated/untuned*.csv"))) == 2


def test_a_gated_model_waits_and_does_not_hold_up_the_others(project):
    project.configure(
        {"models": {"gated": {"source": "lab/gated"}}, "misuse": {"models": ["tiny", "gated"]}}
    )
    with serve(lambda *_: (401, {"X-Error-Code": "GatedRepo"}, b"")) as url:
        project.environment |= {"HF_ENDPOINT": url, "HF_HUB_OFFLINE": "0"}
        output = project.run()
    for text in (output, (project / "results/demo/report.html").read_text()):
        assert "lacks some rows: The model lab/gated is gated" in text
    assert set(pl.read_csv(project / "results/demo/misuse/tables/items.csv")["model"]) == {"tiny"}


def test_a_hub_model_is_pinned_to_a_commit_and_then_needs_no_network(fresh):
    fresh.configure({"reading": {"untuned_models": ["distilgpt2"]}})
    fresh.environment["HF_HUB_OFFLINE"] = "0"
    fresh.run("results/demo/data/models/distilgpt2.json")
    pin = yaml.safe_load((fresh / "results/demo/data/models/distilgpt2.json").read_text())
    assert len(pin["revision"]) == 40
    fresh.environment["HF_HUB_OFFLINE"] = "1"
    fresh.run(UNTUNED)
    assert set(pl.read_csv(fresh / UNTUNED)["model"]) == {"distilgpt2"}


def use_public_source(project, url):
    source = {"credit": "test", "licence": "MIT", "url": url + "/{file}"}
    source["files"] = {"pairs.jsonl": hashlib.sha256(BODY).hexdigest()}
    with (project / "resources/sources.yaml").open("a") as file:
        yaml.safe_dump({"public": source}, file)
    changes = {"benchmarks": {"sample-pairs": {"source": "public"}}, "datasets": ["sample-pairs"]}
    project.configure({"negation": changes})


def test_a_public_file_is_downloaded_once_for_all_runs(fresh):
    asked = []
    with serve(lambda _, path, __: asked.append(path) or (200, {}, BODY)) as url:
        use_public_source(fresh, url)
        fresh.run(FREQUENCY)
        assert fresh.planned(FREQUENCY) == {}
        fresh.run(FREQUENCY.replace("demo", "second"), "--config", "run=second")
    assert asked == ["/pairs.jsonl"]
    assert pl.read_csv(fresh / FREQUENCY).select("negated", "sentences").row(0) == (1, 2)
    assert not (fresh / "resources/data").exists()


def test_a_failed_download_names_the_place_where_a_copy_is_then_used_as_it_is(fresh):
    with serve(lambda *_: (403, {}, b"")) as url:
        use_public_source(fresh, url)
        output = fresh.run(FREQUENCY, succeeds=False)
    assert f"Could not download {url}/pairs.jsonl" in output
    assert "Save a copy as resources/data/public/pairs.jsonl" in output
    copy = fresh / "resources/data/public/pairs.jsonl"
    copy.parent.mkdir(parents=True)
    copy.write_bytes(BODY * 2)
    fresh.run(FREQUENCY, "--forceall")
    assert pl.read_csv(fresh / FREQUENCY)["sentences"][0] == 4
    assert pl.read_csv(fresh / FREQUENCY)["origin"][0].endswith("(another version of public)")
    assert copy.read_bytes() == BODY * 2
