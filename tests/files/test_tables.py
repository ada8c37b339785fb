import gzip

import polars as pl
import pytest

from rashisa.files.documents import read_json_lines
from rashisa.files.tables import read_table
from rashisa.jobs.errors import InputError
from rashisa.report.tables import write_table

COLUMNS = {"id": pl.String, "word": pl.String, "time": pl.Int64, "first": pl.Boolean}
CLEAN = "id,word,time,first\n80,雨が,120,1\nsub02,NA,7,0\n001,降る,0,0\n"
EXPECTED = [("80", "雨が", 120, True), ("sub02", "NA", 7, False), ("001", "降る", 0, False)]
VARIANTS = {
    "clean.csv": CLEAN.encode(),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "sjis.csv": CLEAN.encode("cp932"),
    "utf16.tsv": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons.csv": CLEAN.replace(",", ";").replace("\n", "\r\n").encode(),
    "title.csv": ("実験 1, 結果\n\n" + CLEAN + ",,,\n\n").encode(),
    "typed.csv": CLEAN.replace("id,word", " ID ,Ｗord").replace("120,1", "１２０,TRUE").encode(),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_file_as_people_save_it_gives_the_clean_files_rows(tmp_path, name):
    (tmp_path / name).write_bytes(VARIANTS[name])
    assert read_table(tmp_path / name, COLUMNS).drop("row").rows() == EXPECTED


def test_a_workbook_gives_the_clean_files_rows(tmp_path):
    pl.DataFrame(EXPECTED, list(COLUMNS), orient="row").write_excel(
        tmp_path / "t.xlsx", position="B3"
    )
    table = read_table(tmp_path / "t.xlsx", COLUMNS)
    assert table.drop("row").rows() == EXPECTED
    assert table["row"].to_list() == [4, 5, 6]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("7,0", "7.5,0", "row 3: time must be a whole number, not '7.5'"),
        ("7,0", "nan,0", "row 3: time must be"),
        ("NA", "", "row 3: word must be text"),
        ("7,0", "1,200,0", "row 3: more cells than the header"),
        ("001", "80", "row 2, 4: the same id"),
        ("time", "ms", "has no column time"),
    ],
)
def test_bad_input_is_refused_by_file_row_and_cause(tmp_path, old, new, message):
    (tmp_path / "t.csv").write_text(CLEAN.replace(old, new))
    with pytest.raises(InputError, match=f"t.csv.*{message}"):
        read_table(tmp_path / "t.csv", COLUMNS, unique=["id"])


def test_json_lines_keep_a_line_separator_and_pass_over_a_blank_line(tmp_path):
    (tmp_path / "t.jsonl").write_text('{"a": "x\u2028y"}\n{"a": "z"}\n\n')
    assert [row["a"] for _, row in read_json_lines(tmp_path / "t.jsonl")] == ["x\u2028y", "z"]


def test_text_in_a_table_is_never_a_formula(tmp_path):
    write_table(
        pl.DataFrame({"word": ["=1+1"], "r": [-0.5], "origin": ["people"]}), tmp_path / "t.csv"
    )
    assert pl.read_csv(tmp_path / "t.csv").row(0) == ("'=1+1", -0.5, "people")


def test_accents_in_utf_8_are_not_taken_for_shift_jis(tmp_path):
    (tmp_path / "t.csv").write_text(CLEAN.replace("雨が", "Loë Nösâ").replace("降る", "Siçmödô"))
    assert read_table(tmp_path / "t.csv", COLUMNS)["word"].to_list() == [
        "Loë Nösâ",
        "NA",
        "Siçmödô",
    ]
