import csv
import gzip
import io
from datetime import date

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from rashisa.files.cells import FLAG, GROUP, ID, NUMBER, TEXT, WHOLE
from rashisa.files.documents import read_json_lines, read_yaml
from rashisa.files.headers import ROW
from rashisa.files.settings import Parsing
from rashisa.files.tables import PLACE, read_table
from rashisa.jobs.errors import InputError
from rashisa.report.tables import write_table

COLUMNS = {"id": ID, "word": TEXT, "time": WHOLE, "first": FLAG}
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
    assert read_table(tmp_path / name, COLUMNS).drop(PLACE).rows() == EXPECTED


def test_a_workbook_gives_the_clean_files_rows(tmp_path):
    pl.DataFrame(EXPECTED, list(COLUMNS), orient="row").write_excel(
        tmp_path / "t.xlsx", position="B3"
    )
    table = read_table(tmp_path / "t.xlsx", COLUMNS)
    assert table.drop(PLACE).rows() == EXPECTED
    assert table[ROW].to_list() == [4, 5, 6]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("7,0", "7.5,0", "row 3: time must be a whole number, not '7.5'"),
        ("7,0", "nan,0", "row 3: time must be"),
        ("NA", "", "row 3: word is empty"),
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


SENTENCES = {"id": ID, "text": TEXT}


def read(tmp_path, content, columns=SENTENCES, name="t.csv", **parsing):
    (tmp_path / name).write_text(content)
    return read_table(tmp_path / name, columns, Parsing(**parsing)).drop(PLACE).rows()


@pytest.mark.parametrize(
    "texts",
    [
        ["雨だ。", '"晴れと', "言った。", '雪"', "風だ。"],
        ['"yes"', "no"],
        ['"Hello,', 'he said "hi" twice', '5" disk'],
        ['"never closed', "next"],
    ],
)
def test_an_unquoted_tsv_keeps_every_row_and_quotation_mark(tmp_path, texts):
    rows = [(str(at), text) for at, text in enumerate(texts)]
    content = "id\ttext\n" + "".join(f"{at}\t{text}\n" for at, text in rows)
    assert read(tmp_path, content, name="t.tsv") == rows


AWKWARD = st.text('あa", \n\t', min_size=1, max_size=6).map("あ{}a".format) | st.just('"yes"')


@given(st.lists(AWKWARD, min_size=1, max_size=4), st.sampled_from(",\t;"), st.booleans())
def test_what_a_csv_writer_quoted_comes_back(tmp_path_factory, texts, separator, quotes_all):
    rows, content = [(str(at), text) for at, text in enumerate(texts)], io.StringIO()
    quoting = csv.QUOTE_ALL if quotes_all else csv.QUOTE_MINIMAL
    csv.writer(content, delimiter=separator, quoting=quoting).writerows([SENTENCES, *rows])
    assert read(tmp_path_factory.mktemp("t"), content.getvalue(), name="t.txt") == rows


def test_a_quotation_that_may_be_one_cell_or_several_rows_is_asked_about(tmp_path):
    content, column = 'text\n"雨だ。\n雪だ。"\n', {"text": TEXT}
    with pytest.raises(InputError, match=r"row 2: a quotation mark opens here.*Set quoted"):
        read(tmp_path, content, column, "t.tsv")
    assert read(tmp_path, content, column, "t.tsv", quoted=False) == [('"雨だ。',), ('雪だ。"',)]
    with pytest.raises(InputError, match="row 2: a quotation mark opens here"):
        read(tmp_path, 'id\ttext\n1\t"雨"\n2\t"雪"\n', name="t.tsv")
    with pytest.raises(InputError, match="row 3: unexpected end"):
        read(tmp_path, 'id,text\n1,"a, b"\n2,"cut o')


def test_rs_write_table_is_read_with_its_row_names_and_escapes(tmp_path):
    content = '"id" "text"\n"1" 7 "he said \\"hi\\""\n"2" 8 "NA"\n'
    assert read(tmp_path, content, name="t.txt") == [("7", 'he said "hi"'), ("8", "NA")]


TIMES = {"id": ID, "time": NUMBER.or_missing()}


@pytest.mark.parametrize(
    ("separator", "cells", "expected"),
    [
        (";", ["200,5", "1.234", "NA"], [200.5, 1234, None]),
        (";", ["1.234,5", "0,250"], [1234.5, 0.25]),
        (";", ["1.234", "200.5"], [1.234, 200.5]),
        (",", ['"1,234"', "200"], [1234, 200]),
        (",", ["1.234", "1e+05", "−3"], [1.234, 1e5, -3]),
        ("\t", ["1,234,567", "1,234.5"], [1234567, 1234.5]),
        (";", ["1.234", "200"], "row 2: the mark in 1.234 may separate.*Set decimal"),
        ("\t", ["1,234", "200"], "row 2: the mark in 1,234 may separate"),
        (",", ['"4,567"', '"3,120"'], "row 2, 3: the mark in 4,567 may separate"),
        ("\t", ["4.567", "3.120"], [4.567, 3.12]),
        (";", ["1,5", "2.5", "3.5"], "row 2: some numbers have a decimal point"),
        (",", ['"1,23,4"'], "row 2: time must be a number, not '1,23,4'"),
    ],
)
def test_a_number_is_the_one_that_was_meant_or_is_asked_about(tmp_path, separator, cells, expected):
    content = "".join(f"{a}{separator}{b}\n" for a, b in [TIMES, *enumerate(cells)])
    if isinstance(expected, str):
        with pytest.raises(InputError, match=expected):
            read(tmp_path, content, TIMES)
    else:
        assert [time for _, time in read(tmp_path, content, TIMES)] == expected


def test_the_setting_decimal_settles_a_doubt(tmp_path):
    found = [read(tmp_path, "id;time\n1;1.234\n", TIMES, decimal=mark) for mark in ".,"]
    assert found == [[("1", 1.234)], [("1", 1234)]]


def test_na_is_missing_unless_it_is_a_word_or_an_option_and_codes_come_first(tmp_path):
    columns = {"word": TEXT, "a": ID.or_missing().coded(["NA", "EU"]), "b": ID.or_missing()}
    columns |= {"flag": FLAG.or_missing(), "time": NUMBER.or_missing().coded()}
    content = "word,a,b,flag,time\nNA,NA,NA,1.0,-999\n.,.,1.0,,5\n"
    assert read(tmp_path, content, columns, codes={-999: None}) == [
        ("NA", "NA", None, True, None),
        (".", None, "1", None, 5),
    ]


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if name == "hidden":
                sheet.hide()
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
                for column, cell in enumerate(row):
                    if isinstance(cell, date):
                        sheet.write(at, column, cell, book.add_format({"num_format": "m-d"}))
    return path


def test_the_visible_sheet_with_the_columns_is_read_as_the_user_sees_it(tmp_path):
    rows = [SENTENCES, [1, True], [2, "true"]]
    path = workbook(tmp_path / "t.xlsx", notes=[["about"]], hidden=rows[:2], data=rows)
    assert read_table(path, SENTENCES)["text"].to_list() == ["TRUE", "true"]
    with pytest.raises(InputError, match=r"\(sheets: notes, data\) has no column time"):
        read_table(path, TIMES)
    workbook(path, old=rows[:2], new=rows)
    with pytest.raises(InputError, match=r"the sheets old, new all have the columns. Set sheet"):
        read_table(path, SENTENCES)
    assert len(read_table(path, SENTENCES, Parsing(sheet="new"))) == 2


def test_a_text_that_excel_made_a_date_is_refused_until_codes_say_what_it_was(tmp_path):
    path = workbook(tmp_path / "t.xlsx", data=[["nights"], ["0"], [date(2027, 1, 2)]])
    with pytest.raises(InputError, match="sheet data, row 3: nights holds a date"):
        read_table(path, {"nights": GROUP})
    codes = Parsing(codes={"nights": {date(2027, 1, 2): "1-2"}})
    assert read_table(path, {"nights": GROUP}, codes)["nights"].to_list() == ["0", "1-2"]
    with pytest.raises(InputError, match="row 2: nights holds a date"):
        read(tmp_path, "nights\n1月2日\n", {"nights": GROUP})


def test_rows_of_units_totals_and_repeated_headers_are_left_out_and_named(tmp_path, caplog):
    content = "text,time\n,(ms)\n計,7\ntext,time\n雨だ。,5\n合計,12\n"
    with caplog.at_level("INFO"):
        assert read(tmp_path, content, {"text": TEXT}) == [("計",), ("雨だ。",)]
    assert "row 2, which holds units; row 4, which repeats the header; row 6, which" in caplog.text
    qualtrics = 'id,text\n番号,ご意見は？\n"{""ImportId"":""a""}",x\n1,雨\n'
    assert read(tmp_path, qualtrics) == [("1", "雨")]


def test_a_nested_field_is_reached_by_dots_and_named_when_it_is_not(tmp_path):
    content = '{"id": 1, "s": {"text": "雨", "neg": null}}\n{"id": 2, "s": {"text": "雪"}}\n'
    (tmp_path / "t.jsonl").write_text(content)
    found = read_table(tmp_path / "t.jsonl", SENTENCES, Parsing(columns={"text": "s.text"}))
    assert found.drop(PLACE).rows() == [("1", "雨"), ("2", "雪")]
    with pytest.raises(InputError, match=r"line 1: s is not one value.*text, neg.*as in s\.text"):
        read_table(tmp_path / "t.jsonl", SENTENCES, Parsing(columns={"text": "s"}))
    with pytest.raises(InputError, match=r"no column of ours is 'txet'.* is 'text'"):
        read_table(tmp_path / "t.jsonl", SENTENCES, Parsing(columns={"txet": "s.text"}))


def test_files_are_joined_a_name_can_be_a_column_and_a_copy_is_refused(tmp_path):
    files = [tmp_path / "p1.csv", tmp_path / "p2.tsv", tmp_path / "p1 (1).csv"]
    for file, content in zip(files, ["text\n雨\n", "x\tText\n1\t雪\n", "text\n雨\n"], strict=True):
        file.write_text(content)
    by_name = Parsing(columns={"id": "@file"})
    found = read_table(files[:2], SENTENCES, by_name).select(list(SENTENCES))
    assert found.rows() == [("p1", "雨"), ("p2", "雪")]
    with pytest.raises(InputError, match=r"p1 \(1\).csv is a copy of"):
        read_table(files, SENTENCES, by_name)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\n1,Hello, world.\n2,Yes, it rains.\n", "row 2: more cells than the header"),
        ("id,text,more\n1,雨だ。,a\n2,晴", "row 3: the file ends in the middle of this row"),
        (",worker,answer\n0,secret1,雨\n", "It has: worker, answer. If"),
        ("secret@example.org,雨\n", "It has: 2 names that look like data"),
    ],
)
def test_a_damaged_table_is_refused_and_no_row_of_it_is_quoted(tmp_path, content, message):
    with pytest.raises(InputError, match=message) as refusal:
        read(tmp_path, content)
    assert "secret" not in str(refusal.value)


def test_what_only_resembles_a_header_a_unit_or_a_total_is_read(tmp_path):
    words = read(
        tmp_path, "word,n\n（雨だった）,\nin,1\ntotal,2\n", {"word": TEXT, "n": WHOLE.or_missing()}
    )
    assert words == [("（雨だった）", None), ("in", 1), ("total", 2)]
    with pytest.raises(InputError, match="has no column Q12"):
        read(tmp_path, "Q1_1,Q1_2\n1,2\n", {"Q12": ID})
    rows = [[*SENTENCES], [1, "雨"], [*SENTENCES], ["7.0", "雪"], ["合計", 3], ["平均", 1.5]]
    found = read_table(workbook(tmp_path / "t.xlsx", data=rows), SENTENCES)
    assert found.drop(PLACE).rows() == [("1", "雨"), ("7", "雪")]


def test_decimal_leaves_a_workbooks_own_numbers_alone_and_a_files_name_takes_codes(tmp_path):
    path = workbook(tmp_path / "g1.xlsx", data=[["time"], [4.567]])
    parsing = Parsing(decimal=",", columns={"id": "@file"}, codes={"id": {"g1": "男"}})
    assert read_table(path, TIMES, parsing).select(*TIMES).rows() == [("男", 4.567)]


def test_an_id_with_an_exponent_is_spelled_out_unless_excel_has_cut_its_digits(tmp_path):
    found = read(tmp_path, "```csv\nid,text\n1e+05,雨\n1.27e+02,雪\n1e5x,風\n```\n")
    assert [id_ for id_, _ in found] == ["100000", "127", "1e5x"]
    with pytest.raises(InputError, match="row 2: id is a long number that Excel has rounded"):
        read(tmp_path, "id,text\n1.23457E+11,雨\n")


def test_a_yaml_mapping_may_have_both_numbers_and_texts_as_keys(tmp_path):
    (file := tmp_path / "codes.yaml").write_text("{b: x, 1: y}")
    assert list(read_yaml(file, dict[str, str]).items()) == [("1", "y"), ("b", "x")]
