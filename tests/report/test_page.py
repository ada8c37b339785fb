"""The page, written from planted results and read in a browser."""

import json
import re
import subprocess
from urllib.parse import unquote

import polars as pl
import pytest
from report.browser import browser, layout_faults, opened, tables, undefined_headings
from report.planted import FAILED, HOSTILE, IN_OUR_SENTENCES, MISSING, Run, misuse_tables

from rashisa.report.claims import Part

MISUSE_CLAIMS = ["models_prefer_correct", "correlation_is_low", "tuning_raises_correlation"]


@pytest.fixture(scope="module")
def chromium():
    with browser() as launched:
        yield launched


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """It has every verdict, a waiting table, a failed job, and cells shared with the paper."""
    run = Run(tmp_path_factory.mktemp("planted"))
    run.add_scorecard()
    run.add_misuse()
    run.add_survey()
    run.add_waiting_and_failed()
    return run.write()


@pytest.fixture
def page(chromium, report):
    return opened(chromium, report)


@pytest.mark.parametrize("medium", [390, 1280, "print"])
def test_nothing_is_too_wide_too_small_or_broken_within_a_word(page, medium):
    assert layout_faults(page, medium) == []


def test_the_first_screen_has_the_scorecard_and_then_each_claim_in_words(page):
    picture = page.locator("#scorecard-figures-scorecard img").bounding_box()
    assert picture["y"] + picture["height"] < 800
    glances = page.locator(".glance")
    assert glances.nth(5).bounding_box()["y"] < 700
    assert set(page.locator(".glance .verdict").all_inner_texts()) == {
        *["supported", "contradicted", "inconclusive", "waiting", "not run"]
    }
    assert "Models prefer the correct form more than people do." in glances.first.inner_text()
    for glance, is_inside in [(glances.nth(0), True), (glances.nth(1), False)]:
        dot, shaded = (glance.locator(shape).bounding_box() for shape in ["circle", "rect"])
        assert (shaded["x"] < dot["x"] < shaded["x"] + shaded["width"]) == is_inside
    assert page.locator("#stand-ins").count() == 0


def test_a_claim_without_a_verdict_says_what_it_needs(page):
    assert "To run, it needs with_id in survey.representations." in page.inner_text(
        "#survey-claim-2"
    )
    assert "resources/data/npcmj/*" in page.inner_text("#style-claim-1")
    assert FAILED in page.inner_text("#reading-claim-1")
    assert all(text in page.inner_text("body") for text in ["What is missing", MISSING, FAILED])
    # Its wider part has an error of 0.05, and 5% is split among three claims and two parts.
    assert "an estimate above 0.132" in page.inner_text("#misuse-claim-3")


def test_a_claims_link_unfolds_its_table_and_marks_the_very_cells_which_link_back(page):
    page.click("#misuse-claim-3 a[href='#misuse-rows-3']")
    is_marked = "cell => getComputedStyle(cell).outlineStyle == 'solid'"
    rows = (
        "all => all.filter(%s).map(c => [...c.parentNode.cells].slice(0, 4).map(k => k.innerText))"
    )
    marked = page.eval_on_selector_all("#misuse-tables-alignment td", rows % is_marked)
    assert [keys[3] for keys in marked if keys[2] == "llm-jp-3.1-13b"] == [
        *["SFT on misuses", "SFT on correct forms", "DPO", "Untuned, in 4 bits"]
    ]
    assert {keys[0] for keys in marked} == {"Surveyed pairs"}
    assert "qwen2.5-14b" not in {keys[2] for keys in marked}  # It was not tuned.
    page.locator("tr:has(#misuse-rows-3) .back a").click()
    assert page.url.endswith("#misuse-claim-3")


def test_a_survey_claim_rests_on_the_exact_estimate_where_there_is_one(page):
    keys = "all => all.map(c => [...c.parentNode.cells].slice(0, 2).map(k => k.textContent).join())"
    assert page.eval_on_selector_all("#survey .of-1", keys) == [
        *["One answer,Exact", "Percentages,Parsed", "Moments,Parsed"]
    ]


def test_every_link_leads_to_a_place_in_the_page_or_to_a_file(page, report):
    links = set(page.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href'))"))
    ids = page.eval_on_selector_all("[id]", "all => all.map(each => '#' + each.id)")
    assert len(ids) == len(set(ids))
    assert {link for link in links if not (report.parent / unquote(link)).is_file()} <= set(ids)
    assert {f"misuse/tables/alignment.{end}" for end in ["csv", "tex", "provenance.json"]} < links
    assert {"#misuse-figures-agreement", "#survey-rows-1"} < links


def test_our_figure_and_the_published_one_are_told_apart_in_their_cell(page):
    ours = misuse_tables("people")["alignment"].filter(item_set="survey")["pearson"][0]
    cell = page.locator("#misuse-tables-alignment .of-2").first.text_content().split()
    assert [cell[0], *cell[-2:]] == [f"{ours:.3f}", "paper:", "0.110"]
    alone = page.locator("#misuse-tables-alignment details details tbody tr").text_content()
    assert "gpt-oss-120b" in alone
    assert not re.search(r"–\s+paper", alone)


def test_each_badge_is_true_of_exactly_the_rows_shown(page):
    found = tables(page)
    # The CSV file of this table also holds people's rows, which the page does not show.
    assert found["misuse-tables-items"]["badges"] == [f"Data: {IN_OUR_SENTENCES}"]
    assert found["misuse-tables-items"]["by_row"] == []
    alignment = found["misuse-tables-alignment"]
    assert alignment["badges"] == [f"Data: {IN_OUR_SENTENCES}", "Data: people"]
    assert alignment["by_row"] == misuse_tables("people")["alignment"]["origin"].to_list()
    assert page.locator("#misuse-claim-1 .origin").all_inner_texts() == ["Data: people"]


def test_each_term_in_a_heading_is_defined_below_its_table(page):
    models = set(misuse_tables("people")["items"]["model"]) | {"elyza-jp-8b"}
    found = tables(page)
    assert "By questions and noise" in found["survey-tables-distance"]["headings"]
    assert [h for table in found.values() for h in undefined_headings(table, models)] == []


def test_headings_stay_in_view_in_a_long_table(page):
    page.click("#misuse-tables-alignment .fold > summary")
    box = page.locator("#misuse-tables-alignment .our-rows .scroll")
    assert box.evaluate("box => { box.scrollTop = 900; return box.scrollTop }") == 900
    assert box.locator("thead").bounding_box()["y"] == pytest.approx(box.bounding_box()["y"], abs=1)


def test_dark_mode_has_light_text_on_dark_ground(chromium, report):
    page = opened(chromium, report, color_scheme="dark")
    colours = (
        "all => all.map(e => [getComputedStyle(e).color, getComputedStyle(e).backgroundColor])"
    )
    for text, ground in page.eval_on_selector_all(
        "body, .verdict, .origin, .notice, thead", colours
    ):
        light, dark = ([*map(int, re.findall(r"\d+", colour))] for colour in (text, ground))
        assert min(light) > 200
        assert max(dark) < 100


def test_print_unfolds_the_tables_and_keeps_each_figure_with_its_title(page, tmp_path):
    page.pdf(path=tmp_path / "report.pdf", format="A4")
    sheets, images = (
        subprocess.check_output(command, cwd=tmp_path, text=True)
        for command in (["pdftotext", "report.pdf", "-"], ["pdfimages", "-list", "report.pdf"])
    )
    assert "0.528" in sheets  # The paper's, in the folded Table 3.
    titles = page.locator("figure.result > :first-child").all_inner_texts()
    with_image = [
        sheets.split("\f")[int(n) - 1] for n in re.findall(r"^ *(\d+) .* image", images, re.M)
    ]
    for title, sheet in zip(titles, with_image, strict=True):
        assert re.search(f"^{title[:40]}", sheet, re.MULTILINE)


def test_the_users_text_stays_text(page):
    assert page.locator("script").count() == 0
    assert HOSTILE in page.inner_text("#misuse-tables-items")


def test_a_scorecard_alone_makes_a_whole_page(chromium, tmp_path):
    run = Run(tmp_path)
    run.add_scorecard()
    page = opened(chromium, run.write())
    text = page.inner_text("body")
    assert "(1) A masked model cannot generate text." in text
    assert not re.search("claim|paper|Step", text)
    assert pl.read_csv(tmp_path / "claims.csv").is_empty()


@pytest.mark.parametrize(
    ("origin", "verdicts"),
    [
        ("people", ["supported", "contradicted", "inconclusive"]),
        (IN_OUR_SENTENCES, ["supported", "contradicted", "inconclusive"]),
        ("simulated", ["inconclusive"] * 3),
        ("model-labelled", ["inconclusive"] * 3),
    ],
)
def test_samples_and_stand_ins_judge_no_paper_and_the_page_says_so_first(
    tmp_path, origin, verdicts
):
    run = Run(tmp_path)
    run.add_misuse(origin)
    claims = run.claims()
    assert [claims[name]["verdict"] for name in MISUSE_CLAIMS] == verdicts
    assert claims["correlation_is_low"]["estimate"] == 0.8
    first = (tmp_path / "report.html").read_text().split("</h1>")[1].split("</p>")[0]
    assert ("judges no paper" in first) == ("supported" not in verdicts)


@pytest.mark.parametrize(
    ("source", "verdict"), [("model-written", "supported"), ("simulated", "inconclusive")]
)
def test_the_papers_own_simulation_is_no_stand_in_but_a_simulated_source_is(
    tmp_path, source, verdict
):
    run = Run(tmp_path)
    run.add_survey(source)
    assert run.claims()["written_beats_individual"]["verdict"] == verdict


def test_a_verdict_is_not_given_without_the_table_that_says_whose_data_it_rests_on(tmp_path):
    run = Run(tmp_path)
    evidence = {"correlation_is_low": [Part("untuned models", [0.8], 0.01)]}
    run.add("misuse", [run.absent("misuse", "alignment", absent=FAILED)], evidence)
    claim = run.claims()["correlation_is_low"]
    assert (claim["verdict"], claim["estimate"], claim["note"]) == ("waiting", None, FAILED)


@pytest.mark.parametrize(
    ("origin", "verdict"), [("people", "supported"), ("simulated", "inconclusive")]
)
def test_an_added_study_needs_neither_terms_nor_cited_rows(tmp_path, monkeypatch, origin, verdict):
    monkeypatch.setattr("rashisa.app.page_claims.cited_rows_module", lambda _study: None)
    run, rows = (
        Run(tmp_path),
        pl.DataFrame({"word": list("abc") * 7, "turn": range(21), "score": 0.5}),
    )
    table = run.table("misuse", "mine", rows.with_columns(origin=pl.lit(origin)))
    own = {"citation": "Me.", "question": "Why?", "tables": {}, "figures": {"drawn": "My figure"}}
    evidence = {"models_prefer_correct": [Part("mine", [0.2], 0.01)]}
    run.add(
        "misuse", [table, run.figure("misuse", "drawn", table)], evidence, paper=json.dumps(own)
    )
    assert run.claims()["models_prefer_correct"]["verdict"] == verdict
    html = (tmp_path / "report.html").read_text()
    assert all(text in html for text in ["<h3>My figure</h3>", "<b>score.</b>", "its 21 rows"])
