import json
import subprocess
import sys

import polars as pl
import pytest
from latex import compile_tables
from report.browser import MISSING_GLYPHS, browser, layout_faults, tables, undefined_headings
from report.planted import paper

REPORT = "results/demo/report.html"


def assert_badges_and_terms_are_true(page, results):
    shown = tables(page)
    for file in results.glob("*/tables/*.csv"):
        rows, layout = (
            pl.read_csv(file, infer_schema=False),
            paper(file.parts[-3]).tables[file.stem],
        )
        table = shown["-".join(file.with_suffix("").parts[-3:])]
        origins = set(rows.filter(True, **layout.only)["origin"])
        assert sorted(table["badges"]) == sorted(f"Data: {origin}" for origin in origins)
        assert set(table["by_row"]) == (origins if len(origins) > 1 else set())
        models = {
            *rows.get_column("model", default=[]),
            *(n for line in layout.published for n in line),
        }
        assert undefined_headings(table, models if "model" in layout.columns else []) == []


def test_the_report_shows_in_a_browser_and_asks_for_nothing_else(project):
    project.edit("resources/misuse/paper.tsv", "一獲千金", "<script>1</script>")
    carriers = project / "resources/misuse/carriers.tsv"
    carriers.write_text(carriers.read_text().replace("一獲千金", "<script>1</script>"))
    ending = project.run().split("Claims:")[1]
    assert "Samples and stand-ins judge no paper" in ending
    assert f"The report is {project / REPORT}" in ending
    requests, errors, results = [], [], project / "results/demo"
    with browser() as chromium:
        page = chromium.new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.goto((project / REPORT).as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [page.url]
        assert errors == []
        assert [layout_faults(page, medium) for medium in ["print", 390, 1280]] == [[], [], []]
        assert page.evaluate(MISSING_GLYPHS) == ["\u0378"]
        drawn = page.eval_on_selector_all("img", "all => all.filter(i => i.naturalWidth).length")
        assert drawn == len(list(results.glob("*/figures/*.png"))) >= 9
        assert page.locator("script").count() == 0
        assert "<script>1</script>" in page.inner_text("#misuse")
        assert "judges no paper" in page.inner_text("header")
        style = page.inner_text("#style")
        assert all(t in style for t in ["paper: 99.4", "Data: simulated", "sample-treebank\tnpcmj"])
        assert "reading.folds\t2" in page.inner_text("#reading")
        assert "15.10%" in page.inner_text("#negation")
        assert_badges_and_terms_are_true(page, results)


def test_every_table_has_latex_that_compiles_and_markdown(finished, tmp_path):
    tables = sorted((finished / "results/demo").glob("*/tables/*.csv"))
    assert all("Data: " in table.with_suffix(".md").read_text() for table in tables)
    printed = compile_tables([table.with_suffix(".tex").read_text() for table in tables], tmp_path)
    assert printed.count("Data:") == len(tables) > 15


def test_claims_say_that_they_rest_on_other_data_than_the_papers(finished):
    claims = pl.read_csv(finished / "results/demo/claims.csv")
    assert claims.columns[:6] == ["study", "claim", "estimate", "low", "high", "verdict"]
    assert len(claims) == 17
    assert claims["basis"].str.starts_with("Not as in the paper").all()
    assert set(claims["verdict"]) == {"inconclusive", "not run"}
    left_out = claims.filter(claim="id_does_not_help").row(0, named=True)
    assert left_out["verdict"] == "not run"
    assert "with_id in survey.representations" in left_out["note"]
    alignment = pl.read_csv(finished / "results/demo/misuse/tables/alignment.csv")
    expected = alignment.filter(item_set="survey", context="left")["pearson"].item()
    assert claims.filter(claim="correlation_is_low")["estimate"].item() == pytest.approx(expected)


def test_provenance_names_all_that_is_behind_a_table(finished):
    file = finished / "results/demo/misuse/tables/alignment.provenance.json"
    provenance = json.loads(file.read_text())
    jobs = {job["rule"]: job for job in provenance["jobs"].values()}
    assert provenance["sources"]["sample-misuse-answers"]["origin"] == "simulated"
    assert len(provenance["models"]["tiny"]["revision"]) == 64
    assert jobs["tabulate_misuse"]["settings"]["seed"] == 0
    assert len(jobs["count_answers"]["inputs"]["sheets"][0][1]) == 64
    scoring = jobs["score_sentences"]
    assert scoring["version"].startswith(scoring["versions"]["rashisa"])
    assert "torch" in scoring["versions"]
    assert scoring["device"]
    assert provenance["seconds"] > scoring["seconds"] > 0


def test_a_failed_study_stops_no_other_and_the_report_shows_nothing_old_as_new(project):
    project.edit("resources/samples/reading/times.csv", "\n", "\nsecret,1\n")
    project.configure({"style": {"stylometry": {"trees": 6}}})
    output = project.run(succeeds=False)
    last_lines = "\n".join(output.splitlines()[-8:])
    assert "read_corpus failed: resources/samples/reading/times.csv, row 2" in last_lines
    assert "Its log: results/demo/reading/logs/read_corpus/sample-reading.log" in last_lines
    assert project.planned("style") == {}
    page = (project / REPORT).read_text()
    assert "read_corpus failed" in page
    assert '<table class="figures' not in page.split('id="reading"')[1].split("</section>")[0]
    assert not list((project / "results/demo/reading/tables").iterdir())
    assert (project / "results/demo/reading/outdated/untuned.csv").exists()
    claims = pl.read_csv(project / "results/demo/claims.csv")
    assert claims.filter(study="reading")["estimate"].null_count() == 5
    assert claims.filter(study="style")["estimate"].null_count() < 3


def test_a_table_that_is_built_alone_keeps_no_older_latex_beside_it(project):
    table = project / "results/demo/reading/tables/untuned.csv"
    project.configure({"reading": {"measures": ["fpt"]}})
    project.run(str(table.relative_to(project.folder)))
    assert list(table.parent.glob("untuned.*")) == [table]


def test_a_table_that_the_config_no_longer_asks_for_is_set_aside(project):
    project.configure({"negation": {"importance": {"datasets": [], "contrast_sets": []}}})
    project.run("--omit-from", "write_report")
    negation = project / "results/demo/negation"
    assert not list(negation.glob("tables/importance.*"))
    assert (negation / "outdated/importance.tex").exists()
    assert "tables/importance.csv" not in (project / REPORT).read_text()


def test_building_one_study_brings_the_report_up_to_date(project):
    project.configure({"reading": {"separator": " "}, "negation": {"datasets": ["sample-pairs"]}})
    project.run("negation")
    page = (project / REPORT).read_text()
    assert "<code>negation.datasets</code></td><td>sample-pairs</td>" in page
    assert "Not built yet" in page.split('id="reading"')[1].split("</section>")[0]


def test_a_quiet_run_shows_a_failures_cause_and_the_results_in_a_few_lines(project):
    def run(target):
        command = [sys.executable, "-m", "rashisa.app.progress", target, "-c1"]
        return subprocess.run(
            [*command, "--configfile", "test.yaml"],
            cwd=project.folder,
            env=project.environment,
            capture_output=True,
            text=True,
        )

    finished = run("all")
    assert finished.returncode == 0
    assert finished.stdout.startswith("No job needs to run.")
    assert finished.stdout.endswith(f"The report is {project / REPORT}\n")
    project.edit("resources/samples/reading/times.csv", "\n", "\nsecret,1\n")
    failed = run("results/demo/reading/splits.parquet")
    assert failed.returncode == 1
    assert "jobs done, 1 failed" in failed.stderr
    assert "read_corpus failed: resources/samples/reading/times.csv, row 2" in failed.stderr
    assert len(failed.stderr.splitlines()) < 10
