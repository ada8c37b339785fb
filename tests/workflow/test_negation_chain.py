import json

import polars as pl
from support import completion, serve
from tiny import save_bert

NEGATION = "results/demo/negation"
QUESTIONS = """問い,甲,乙,正解
飛べない鳥は？,ペンギン,ツバメ,0
溶けないものは？,塩,石,1
光るものは？,星,雲,0
"""


def endpoint(_method, _path, body):
    request = json.loads(body)
    text = request["messages"][0]["content"].splitlines()[-1]
    replies = {"gpt-4o": text.replace("{ない}", "る"), "reviewer": "keep", "annotator": "2"}
    return completion(replies[request["model"]])


def add_benchmark(project, url, **importance):
    (project / "resources/data/own").mkdir(parents=True)
    (project / "resources/data/own/q.csv").write_text(QUESTIONS, "cp932")
    task = {"type": "choice", "label": "正解", "choices": ["甲", "乙"]}
    own = {"source": "own", "files": ["q.csv"], "texts": {"fields": ["問い"]}, "task": task}
    importance |= {"datasets": ["own"], "sheets": "negation-sheets"}
    importance["endpoint"] = {"base_url": url, "limits": {"api_key_variable": "TEST_KEY"}}
    project.configure(
        {"negation": {"benchmarks": {"own": own}, "datasets": ["own"], "importance": importance}}
    )


def row(project, name):
    return pl.read_csv(project / f"{NEGATION}/tables/{name}.csv").row(0, named=True)


def test_a_users_benchmark_goes_from_a_csv_file_through_peoples_sheets(fresh):
    sheets, tasks = fresh / "resources/data/negation-sheets", fresh / f"{NEGATION}/tasks"
    with serve(endpoint) as url:
        add_benchmark(fresh, url, models=["tiny"])
        assert "own-review.xlsx waits: Set TEST_KEY" in fresh.run("negation")
        assert row(fresh, "frequency")["negated"] == 2
        fresh.environment["TEST_KEY"] = "key"
        assert "removal.csv waits: resources/data/negation-sheets/own-review.xlsx" in fresh.run(
            "negation"
        )
    sheets.mkdir()
    review = pl.read_excel(tasks / "own-review.xlsx", drop_empty_cols=False)
    assert review["proposed"].to_list() == ["飛べる鳥は？", "溶けるものは？"]
    review.with_columns(decision=pl.lit("keep")).write_excel(sheets / "own-review.xlsx")
    fresh.run("negation")
    for name in (f"own-annotator{number}.xlsx" for number in (1, 2, 3)):
        sheet = pl.read_excel(tasks / name, drop_empty_cols=False)
        assert sheet.columns == ["id", "question", "answer"]
        sheet.with_columns(answer=2).write_excel(sheets / name)
    # A later change to the review must not orphan the annotators' work.
    review.with_columns(decision=pl.lit("edit"), edited=pl.lit("別の文")).write_excel(
        sheets / "own-review.xlsx"
    )
    fresh.run("negation")
    assert [row(fresh, "importance")[k] for k in ["n", "important", "origin"]] == [
        2,
        0.5,
        "the user's own",
    ]
    assert (row(fresh, "contrast")["n"], row(fresh, "contrast")["n_same_label"]) == (1, 1)
    assert len(pl.read_ndjson(fresh / f"{NEGATION}/lists/own-contrast.jsonl")) == 2
    assert fresh.planned("negation") == {}


def test_models_can_stand_in_and_the_tables_say_so(fresh):
    fresh.environment["TEST_KEY"] = "key"
    with serve(endpoint) as url:
        add_benchmark(
            fresh, url, stand_ins={"reviewer": "reviewer", "annotators": ["annotator"] * 3}
        )
        fresh.run("negation")
    assert [row(fresh, "importance")[k] for k in ["n", "important", "origin"]] == [
        2,
        0.5,
        "model-labelled",
    ]
    assert [row(fresh, "removal")[k] for k in ["kept", "origin"]] == [2, "model-labelled"]


def test_a_contrast_set_gives_its_tables_while_the_sheets_wait_and_judges_no_claim(fresh):
    """It is named like a data set of the claim, whose evidence it still must not be."""
    importance = {"datasets": ["sample-questions"], "sheets": "negation-sheets", "models": ["tiny"]}
    negation = {
        "datasets": ["sample-questions"],
        "further_kinds": [],
        "contrast_sets": {"jsts": {"source": "sample-contrast"}},
        "importance": importance | {"contrast_sets": ["jsts"]},
        "scorecard": {"contrast_set": "sample-contrast", "most_groups": 3},
    }
    fresh.configure({"negation": negation})
    plan = fresh.run("negation", "--dry-run")
    assert "importance.csv lacks some rows" in plan
    assert "tiny@jsts" in plan
    assert "@scorecard" not in plan
    files = [
        "tables/importance.csv",
        "tables/contrast.csv",
        "verdicts.json",
        "measures/tiny.parquet",
    ]
    fresh.run(*(f"{NEGATION}/{file}" for file in files))
    table = pl.read_csv(fresh / f"{NEGATION}/tables/importance.csv")
    assert table.select("edit", "position", "n", "important", "origin").rows() == [
        ("inserted", "all", 10, 0.7, "model-labelled"),
        ("inserted", "final", 7, 6 / 7, "model-labelled"),
        ("inserted", "medial", 3, 1 / 3, "model-labelled"),
    ]
    assert [row(fresh, "contrast")[name] for name in ["dataset", "n", "items"]] == ["jsts", 7, 17]
    claim = json.loads((fresh / f"{NEGATION}/verdicts.json").read_text())[-1]
    assert (claim["claim"], claim["estimate"]) == ("most_cues_matter", None)

    (measure,) = pl.read_parquet(fresh / NEGATION / files[-1]).to_dicts()
    assert (measure["name"], measure["units"]) == ("both_right", 3)
    assert "of 7 pairs" in measure["note"]


def test_licensed_text_is_never_sent(fresh):
    add_benchmark(fresh, "http://127.0.0.1:1")
    fresh.configure({"negation": {"benchmarks": {"own": {"source": "bccwj"}}}})
    assert "own is licensed, so no endpoint may see it" in fresh.snakemake(
        "negation", "-n", succeeds=False
    )


def test_each_detector_that_can_run_is_reported_and_licensed_text_stays_out_of_lists(fresh):
    save_bert(fresh / "bert", slow=True)
    (fresh / "resources/data/bccwj").mkdir(parents=True)
    for name in "AB":
        cells = ["PN", name, *[""] * 7, "B", *[""] * 12, "秘密ではない", "", ""]
        (fresh / f"resources/data/bccwj/{name}.txt").write_text("\t".join(cells))
    bert = {"model": "bert", "labels": "bccwj-neg", "rule_labels": None, "training": {"epochs": 1}}
    negation = {"detectors": ["rules", "bert"], "datasets": ["sample-pairs", "bccwj"], "bert": bert}
    fresh.configure({"models": {"bert": {"source": "bert", "masked": True}}, "negation": negation})
    assert "detector.csv waits: resources/data/bccwj-neg/cues.jsonl" in fresh.run("negation")
    assert set(pl.read_csv(fresh / f"{NEGATION}/tables/frequency.csv")["detector"]) == {"rules"}

    (fresh / "resources/data/bccwj-neg").mkdir()
    lines = (
        json.dumps({"text": f"車{n}がない", "cues": [{"start": 3, "end": 5}]}) for n in range(6)
    )
    (fresh / "resources/data/bccwj-neg/cues.jsonl").write_text("\n".join(lines))
    fresh.run("negation")
    table = pl.read_csv(fresh / f"{NEGATION}/tables/frequency.csv").filter(dataset="bccwj")
    assert table.select("detector", "sentences").rows() == [("rules", 2), ("bert", 2)]
    assert row(fresh, "detector")["known"] == 6
    assert set(pl.read_csv(fresh / f"{NEGATION}/lists/disagreements.csv")["dataset"]) == {
        "sample-pairs"
    }
