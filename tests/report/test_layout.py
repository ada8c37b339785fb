import html
import re

import polars as pl
from latex import compile_tables
from markdown_it import MarkdownIt

from rashisa.files.cells import TEXT
from rashisa.files.sheets import write_sheet
from rashisa.files.tables import read_table
from rashisa.report.layout import Cell, lay_out
from rashisa.report.markup import as_latex, as_markdown
from rashisa.report.papers import Layout
from rashisa.report.tables import read_result, write_table

HOSTILE = ["=1+1", "'=2", "<script>", "50% & $x_1$", "a|b", r"\input{x}", "[1]*b*--~^#", "@雨&amp;"]


def grid_of(tmp_path, table, **layout):
    write_table(pl.DataFrame(table | {"origin": "simulated"}), tmp_path / "t.csv")
    return lay_out(read_result(tmp_path / "t.csv"), Layout(title="T", **layout), True)


def test_a_tidy_table_is_pivoted_with_the_published_figure_beside_ours(tmp_path):
    columns = {"model": ["001", "001", "b"], "set": ["x", "y", "x"], "share": [0.5, 0.25, None]}
    columns |= {"share_low": [0.4, None, None], "share_high": [0.6, None, None]}
    published = [["model", "set", "share"], ["c", "x", "9"], ["001", "y", "30.0"]]
    options = {"rows": ["model"], "columns": ["set"], "percent": ["share"], "digits": 1}
    grid = grid_of(tmp_path, columns, values={"share": "S"}, published=published, **options)
    assert grid.columns == [("x",), ("y",)]
    assert grid.rows == {
        ("001",): [Cell("50.0", "[40.0, 60.0]"), Cell("25.0", None, "30.0")],
        ("b",): [Cell(), Cell()],
        ("c",): [Cell(published="9"), Cell()],
    }


def test_text_stays_text_in_markdown_and_latex(tmp_path):
    grid = grid_of(tmp_path, {"text": HOSTILE, "n": 1}, rows=["text"], values={"n": "n"})
    page = MarkdownIt("commonmark").enable("table").render(as_markdown(grid))
    assert list(map(html.unescape, re.findall("<td>([^<]*)</td>", page))) == HOSTILE
    printed = compile_tables([as_latex(grid)], tmp_path).replace("’", "'").replace(" ", "")
    assert [text for text in HOSTILE if text.replace(" ", "") not in printed] == []


def test_text_survives_a_sheet(tmp_path):
    write_sheet(pl.DataFrame({"text": HOSTILE}), tmp_path / "s.xlsx", "", {"answer": []})
    assert read_table(tmp_path / "s.xlsx", {"text": TEXT})["text"].to_list() == HOSTILE
