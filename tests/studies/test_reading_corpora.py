import polars as pl
import pytest
from support import ROOT

from rashisa.files.settings import Parsing
from rashisa.files.sheets import write_sheet
from rashisa.jobs.errors import InputError
from rashisa.reading import bccwj
from rashisa.reading.corpus import PREDICTORS, read_report, read_tables
from rashisa.reading.predictors import complete, frequency, with_previous
from rashisa.reading.preparation import prepare
from rashisa.reading.settings import Contents, EyeLink

SAMPLE = ROOT / "resources/samples/reading"
PROVO = EyeLink(encoding="cp1252", reader_column="Participant_ID", article_column="Text_ID")
BOTH = Contents(measures=["fpt", "total"], language="en")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda words: words.with_columns(surface=pl.lit("_")), "masked"),
        (lambda words: words.filter(pl.col("word_id") != 3), "row 4, .*skips one"),
        (lambda words: words.filter(pl.col("word_id") > 4), "row 2, .*first word is missing"),
        (lambda words: words.filter(pl.col("article") != 6), "times.csv, row .*no such article"),
    ],
)
def test_a_broken_corpus_is_refused(tmp_path, change, message):
    change(pl.read_csv(SAMPLE / "words.csv")).write_csv(tmp_path / "words.csv")
    with pytest.raises(InputError, match=message):
        read_tables(tmp_path / "words.csv", SAMPLE / "times.csv", BOTH)


def test_an_interest_area_report_of_provo_gives_its_tables_and_predictors(data, tmp_path):
    words, times = read_tables(data / "provo/words.csv", data / "provo/times.csv.gz", BOTH)
    times = times.filter(pl.col("subj").is_in(["80", "sub02"]))
    report = times.join(words, ["article", "word_id"]).select(
        Participant_ID="subj",
        Text_ID="article",
        IA_ID="word_id",
        IA_LABEL=pl.col("surface") + " ",
        TRIAL_INDEX="screenN",
        IA_TOP=60 * pl.col("lineN") + pl.col("word_id") % 2,
        IA_FIRST_RUN_DWELL_TIME=pl.col("fpt").cast(str).replace("0.0", "."),
        IA_DWELL_TIME="total",
    )
    # Data Viewer quotes nothing, and some of Provo's words begin with a quotation mark.
    unquoted = report.reverse().write_csv(separator="\t", quote_style="never")
    assert '\t"' in unquoted
    (tmp_path / "report.txt").write_text(unquoted, "cp1252")
    imported = read_report(tmp_path / "report.txt", BOTH, Parsing(), PROVO)
    assert imported[0]["surface"].equals(words["surface"])
    ours, theirs = (prepare("", tables, BOTH, True).rows for tables in [imported, (words, times)])
    columns = ["subj", "screenN", "fpt", "total", "prev_length", "prev_freq", *PREDICTORS]
    assert ours.select(columns).rows() == theirs.select(columns).rows()

    report.filter(pl.col("IA_ID") > 1, Text_ID="1").write_csv(tmp_path / "report.txt")
    with pytest.raises(InputError, match="first word is missing"):
        read_report(tmp_path / "report.txt", BOTH, Parsing(), PROVO)


def test_a_japanese_segments_frequency_is_the_mean_over_its_words():
    assert frequency("猫が、", "ja") == pytest.approx(
        (frequency("猫", "ja") + frequency("が", "ja")) / 2
    )
    assert frequency("が", "ja") > frequency("猫", "ja") > frequency("鴛鴦", "ja")


def test_words_are_looked_up_as_the_frequency_list_splits_them_and_the_unknown_are_counted():
    assert frequency("して，", "ja") == pytest.approx(frequency("した", "ja"), abs=0.3)
    words = pl.DataFrame({"article": "a", "word_id": [1, 2], "surface": ["して，", "qzxwvkを"]})
    assert complete(words, "ja")["not_in_list"].to_list() == [0, 1]


@pytest.fixture(scope="module")
def release(data):
    return data / "bccwj-eyetrack/spt-del.csv.gz", data / "bccwj-eyetrack/spt.tbl"


def test_every_reference_row_is_among_the_decoded_rows(data, release):
    rows = bccwj.decode(*release)
    decoded = rows.select("subj", "time", "screenN", *bccwj.SEGMENT).join(
        with_previous(bccwj.segments(rows)), bccwj.SEGMENT
    )
    # The reference keeps the release's codes, which number the labels in order.
    decoded = decoded.with_columns(pl.col("article", "subj").rank("dense")).filter("is_main")
    reference = pl.read_csv(data / "reference/lme4-bccwj.csv").drop("dependent")
    key = ["article", "subj", "time", "screenN", "lineN", "segmentN"]
    both = reference.cast(pl.Float64).join(decoded.cast(dict.fromkeys(key, pl.Float64)), key)
    assert len(both) == len(reference) == 4269

    def differs(*names):
        return pl.any_horizontal((pl.col(n) - pl.col(f"{n}_right")).abs() > 1e-5 for n in names)

    assert both.filter(differs("length", "freq", *bccwj.FLAGS)).is_empty()
    # Two screens share the label C_6. For one segment of the second, the reference takes the
    # previous segment from the first, and we take the headline that stood above it.
    others = both.filter(differs("prev_length", "prev_freq"))
    assert others.select(*bccwj.SEGMENT, "prev_length_right").rows() == [("C_6", 3, 2, 1, 21)] * 4


def test_the_text_comes_from_a_sheet_or_a_bare_list_and_a_mask_is_refused(release, tmp_path):
    sheet = bccwj.text_sheet(bccwj.segments(bccwj.decode(*release)))
    assert sheet["sample"][0] == "PN1c_00001"

    def read(name):
        return bccwj.read_release([*release, *release], tmp_path / name)

    write_sheet(sheet, tmp_path / "blank.xlsx", "", {"surface": []})
    sheet.with_columns(surface=pl.lit("_")).write_csv(tmp_path / "masked.csv")
    for name in ["blank.xlsx", "masked.csv"]:
        with pytest.raises(
            InputError, match=r"empty or masked\. Fill in each segment's text from BCCWJ"
        ):
            read(name)

    filled = sheet.with_columns(
        surface=pl.Series([chr(0x4E00 + at) * n for at, n in enumerate(sheet["length"])])
    )
    filled.reverse().write_csv(tmp_path / "sheet.csv")
    filled.select("surface").write_csv(tmp_path / "list.csv")
    for name in ["sheet.csv", "list.csv"]:
        words, times = read(name)
        assert words["surface"].equals(filled["surface"])
        assert len(prepare("", (words, times), Contents(measures=["fpt"]), False).rows) == 5540

    filled.select("surface")[1:].write_csv(tmp_path / "list.csv")
    with pytest.raises(InputError, match="row 2: the segment must have 5 characters"):
        read("list.csv")


def test_times_that_name_no_article_are_not_given_to_the_first(tmp_path):
    pl.read_csv(SAMPLE / "times.csv").filter(article=2).drop("article").write_csv(
        tmp_path / "t.csv"
    )
    with pytest.raises(InputError, match="has no column article, and the words have several"):
        read_tables(SAMPLE / "words.csv", tmp_path / "t.csv", BOTH)
