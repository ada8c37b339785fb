import json
import shutil

import polars as pl
import pytest
from latex import compile_tables
from playwright.sync_api import sync_playwright
from support import unavailable

REPORT = "results/demo/report.html"
# A character that no font has is drawn just as an unassigned one is.
MISSING_GLYPHS = """() => {
    const pen = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
    pen.font = getComputedStyle(document.body).font;
    const drawn = text => {
        pen.clearRect(0, 0, 40, 40);
        pen.fillText(text, 5, 25);
        return pen.getImageData(0, 0, 40, 40).data.join();
    };
    const none = drawn("\\u{10FFFD}");
    return [...new Set(document.body.innerText + "\\u0378")].filter(c => drawn(c) == none);
}"""


def test_the_report_shows_in_a_browser_and_asks_for_nothing_else(project):
    if not (chromium := shutil.which("chromium")):
        unavailable("Chromium is not installed")
    project.edit("resources/misuse/paper.tsv", "一獲千金", "<script>1</script>")
    carriers = project / "resources/misuse/carriers.tsv"
    carriers.write_text(carriers.read_text().replace("一獲千金", "<script>1</script>"))
    project.run()
    requests, errors = [], []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.set_viewport_size({"width": 1280, "height": 800})
        page.goto((project / REPORT).as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [page.url]
        assert errors == []
        assert page.evaluate(MISSING_GLYPHS) == ["\u0378"]
        scrolls = "all => all.filter(box => box.scrollWidth > box.clientWidth).length"
        assert page.eval_on_selector_all("html, .scroll", scrolls) == 0
        assert (
            page.eval_on_selector_all("img", "all => all.filter(i => i.naturalWidth).length") == 9
        )
        assert page.locator("script").count() == 0
        assert "<script>1</script>" in page.inner_text("#misuse")
        style = page.inner_text("#style")
        assert all(text in style for text in ["(99.4)", "Data: simulated", "treebank is sample"])
        assert "15.10%" in page.inner_text("#negation")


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
    project.configure({"negation": {"importance": {"datasets": []}}})
    project.run("--omit-from", "write_report")
    negation = project / "results/demo/negation"
    assert not list(negation.glob("tables/importance.*"))
    assert (negation / "outdated/importance.tex").exists()
    assert "tables/importance.csv" not in (project / REPORT).read_text()


def test_building_one_study_brings_the_report_up_to_date(project):
    project.configure({"reading": {"separator": " "}, "negation": {"datasets": ["sample-pairs"]}})
    project.run("negation")
    page = (project / REPORT).read_text()
    assert "datasets is sample-pairs;" in page
    assert "Not built yet" in page.split('id="reading"')[1].split("</section>")[0]
