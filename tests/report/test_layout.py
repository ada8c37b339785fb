import html
import re

import polars as pl
import pytest
from latex import compile_tables
from markdown_it import MarkdownIt
from report.planted import distance_table, misuse_tables, paper
from support import ROOT

from rashisa.files.cells import TEXT
from rashisa.files.sheets import write_sheet
from rashisa.files.tables import read_table
from rashisa.report.grid import Cell
from rashisa.report.layout import lay_out
from rashisa.report.markup import as_latex, as_markdown
from rashisa.report.papers import VALUE, Layout
from rashisa.report.tables import read_result, write_table
from rashisa.report.terms import read_terms

HOSTILE = ["=1+1", "'=2", "<script>", "50% & $x_1$", "a|b", r"\input{x}", "[1]*b*--~^#", "@雨&amp;"]
NOISE = ["No", "Small", "Medium", "Large", "Only"]
TERMS = (ROOT / "docs/terms.md").read_text()


def grid_of(tmp_path, table, **layout):
    write_table(pl.DataFrame({"origin": "simulated"} | table), tmp_path / "t.csv")
    return lay_out(read_result(tmp_path / "t.csv"), Layout(title="T", **layout))


def test_a_tidy_table_is_pivoted_with_the_published_figure_beside_ours(tmp_path):
    columns = {"model": ["001", "001", "b"], "set": ["x", "y", "x"], "share": [0.5, 0.25, None]}
    columns |= {"share_low": [0.4, None, None], "share_high": [0.6, None, None]}
    published = [["model", "set", "share"], ["c", "x", "9"], ["001", "y", "30.0"]]
    options = {"rows": ["model"], "columns": ["set"], "percent": ["share"], "digits": 1}
    grid = grid_of(tmp_path, columns, values={"share": "S"}, published=published, **options)
    assert grid.headings == [[("S, by set", 2)], [("x", 1), ("y", 1)]]
    assert {row.keys[0].label: row.cells for row in grid.rows} == {
        "001": [Cell("50.0", "[40.0, 60.0]"), Cell("25.0", None, "30.0")],
        "b": [Cell(), Cell()],
        "c": [Cell(published="9"), Cell()],
    }


def test_rows_that_a_layout_does_not_tell_apart_are_all_shown(tmp_path):
    columns = {"dataset": ["a", "a"], "position": ["final", "medial"], "share": [0.1, 0.2]}
    grid = grid_of(tmp_path, columns, rows=["dataset"], values=["share"])
    assert "| a | final | 0.100 |\n| a | medial | 0.200 |" in as_markdown(grid)


@pytest.mark.parametrize("study", sorted(file.stem for file in ROOT.glob("resources/papers/*")))
def test_the_manual_defines_every_column_of_every_layout(study):
    terms = read_terms(TERMS, study)
    undefined = [
        f"{column} in {name}"
        for name, layout in paper(study).tables.items()
        for column in {*layout.rows, *layout.columns, *layout.values} - {VALUE}
        if not terms.in_table(name).column(column).meaning
    ]
    assert undefined == []


def planted_grid(tmp_path, study, name, table):
    write_table(table, tmp_path / "t.csv")
    terms = read_terms(TERMS, study).in_table(name)
    return lay_out(read_result(tmp_path / "t.csv"), paper(study).tables[name], terms)


def test_exports_keep_the_pages_order_and_intervals_and_hold_only_our_figures(tmp_path):
    table = distance_table().sort("noise")  # The page has the paper's order all the same.
    grid = planted_grid(tmp_path, "survey", "distance", table)
    markdown, latex = as_markdown(grid), as_latex(grid)
    for text in (markdown, latex):
        assert re.findall(r"([A-Z]\w+) noise(?= \||})", text)[:5] == NOISE
    cells = [cell for row in grid.rows for cell in row.cells]
    intervals = re.compile(r"\d\.\d+, \d\.\d+\]")
    assert intervals.findall(markdown) == [cell.interval[1:] for cell in cells]
    assert sorted(intervals.findall(latex)) == sorted(intervals.findall(markdown))
    assert len(re.findall(r"\d\.\d{3}", markdown)) == 3 * len(cells)


def test_a_long_export_gives_each_rows_origin_and_loses_no_row_off_its_page(tmp_path):
    table = misuse_tables("simulated")["alignment"]
    grid = planted_grid(tmp_path, "misuse", "alignment", table)
    printed = compile_tables([as_latex(grid)], tmp_path)
    # Its five columns of figures are split in two, and both parts give the origin.
    assert printed.count("simulated") == 2 * len(table.filter(origin="simulated"))
    assert "not the published ones" in " ".join(printed.split())
    assert "Float too large" not in (tmp_path / "all.log").read_text()


def test_text_stays_text_in_markdown_and_latex(tmp_path):
    grid = grid_of(tmp_path, {"text": HOSTILE, "n": 1}, rows=["text"], values={"n": "n"})
    page = MarkdownIt("commonmark").enable("table").render(as_markdown(grid))
    assert list(map(html.unescape, re.findall("<td>([^<]*)</td>", page))) == HOSTILE
    printed = compile_tables([as_latex(grid)], tmp_path).replace("’", "'").replace(" ", "")
    assert [text for text in HOSTILE if text.replace(" ", "") not in printed] == []


def test_text_survives_a_sheet(tmp_path):
    write_sheet(pl.DataFrame({"text": HOSTILE}), tmp_path / "s.xlsx", "", {"answer": []})
    assert read_table(tmp_path / "s.xlsx", {"text": TEXT})["text"].to_list() == HOSTILE
