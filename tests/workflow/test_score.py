"""`rashisa score` from an empty folder, and the steps that need no training."""

import json
import shutil

import polars as pl
from project import Project
from support import ROOT
from tiny import save_bert, save_tiny

from rashisa.jobs.job import record_files

COLUMNS = ["model", "step", "study", "measure", "value", "value_low", "value_high"]
COLUMNS += ["baseline", "human", "n", "note"]


def test_models_are_scored_from_an_empty_folder_and_only_a_new_one_is_scored_again(tmp_path):
    (folder := tmp_path / "新しい folder").mkdir()
    empty = Project(folder)
    empty.environment["PYTHONPATH"] = str(ROOT / "src")
    for step in [5, 40]:
        save_tiny(empty / f"run/checkpoint-{step}", "llama", seed=step, max_position_embeddings=256)
    save_bert(empty / "bert", slow=False, window=128)
    samples = ["--configfile", str(ROOT / "config/demo.yaml")]

    printed = empty.rashisa("score", "run", *samples)
    assert all(study in printed for study in ["misuse", "reading", "style", "survey", "negation"])
    assert str(empty / "results/score/report.html") in printed
    assert len(printed.splitlines()) < 80
    assert (empty / "results/score/scorecard/figures/curves.png").exists()

    def records():
        found = (
            file for part in (empty / "results/score").glob("*/") for file in record_files(part)
        )
        return {file: file.stat().st_mtime_ns for file in found}

    before = records()
    empty.rashisa("score", "run", "bert", *samples)
    ran = [json.loads(f.read_bytes())["rule"] for f, at in records().items() if before.get(f) != at]
    own = [rule for rule in ran if not rule.startswith(("describe_", "gather_", "write_"))]
    assert sorted(own) == ["fetch_model", "measure_misuse", "score_pairs"]

    table = pl.read_csv(empty / "results/score/scorecard/tables/scorecard.csv")
    assert table.columns[: len(COLUMNS)] == COLUMNS
    assert table["model", "step"].unique(maintain_order=True).rows() == [
        ("run", 5),
        ("run", 40),
        ("bert", None),
    ]
    blank = table.filter(model="bert", study="style").row(0, named=True)
    assert (blank["value"], blank["note"]) == (None, "A masked model cannot generate text.")
    measured = table.drop_nulls("value_low")
    assert set(measured["study"]) >= {"misuse", "style", "survey", "negation"}
    assert measured.select(pl.col("value").is_between("value_low", "value_high").all()).item()
    paired = pl.read_csv(empty / "results/score/scorecard/tables/differences.csv")
    assert set(paired["model", "step", "minus", "minus_step"].rows()) == {
        ("run", 40, "bert", None),
        ("run", 40, "run", 5),
    }


def test_a_model_that_cannot_be_had_is_refused_before_anything_runs(tmp_path):
    empty = Project(tmp_path)
    empty.environment["PYTHONPATH"] = str(ROOT / "src")
    assert "lab/absent is not a folder" in empty.rashisa("score", "lab/absent", succeeds=False)
    assert not list(tmp_path.iterdir())


def test_texts_and_pairs_of_ones_own_need_no_treebank_and_no_training(fresh):
    data = fresh / "resources/data/own"
    data.mkdir(parents=True)
    for name, habit in {"a": "ええと、", "b": "ええと、", "c": "しかし、"}.items():
        texts = [f"{habit}{n}日は{'雨雪'[n % 2]}です。" * 2 for n in range(60)]
        pl.DataFrame({"text": texts, "name": name}).write_csv(data / f"{name}.csv")
    shutil.copy(ROOT / "resources/misuse/carriers.tsv", data / "pairs.tsv")
    style = {
        "treebank": "npcmj",
        "models": [],
        "reference": "a",
        "all_pairs": True,
        "sentences": 10,
    }
    style["texts"] = {name: {"source": "own", "file": f"{name}.csv"} for name in "abc"}
    style["stylometry"] = {"features": ["all"], "sentences_per_sample": [1]}
    pair_sets = {"idioms": {"source": "own", "file": "pairs.tsv"}}
    fresh.configure({"style": style, "misuse": {"pair_sets": pair_sets}})
    pair_table = "results/demo/misuse/tables/pair_sets.csv"
    fresh.run("style", pair_table)
    table = pl.read_csv(fresh / "results/demo/style/tables/corpus_pairs.csv")
    assert table["model", "against", "samples", "accuracy"].rows() == [
        ("b", "a", 240, 0.5),
        ("c", "a", 240, 1),
        ("c", "b", 240, 1),
    ]
    pairs = pl.read_csv(fresh / pair_table)
    assert pairs["normalisation"].to_list() == ["none", "per_token"]
    assert pairs["n"][0] == len(pl.read_csv(data / "pairs.tsv", separator="\t"))
