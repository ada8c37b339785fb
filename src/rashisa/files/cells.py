"""What a cell means: the one place that decides missing values, numbers, flags and codes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Literal

import polars as pl

from rashisa.files.headers import ROW, WHERE, Cells
from rashisa.files.normal_form import FORM, plain
from rashisa.files.settings import Codes, Parsing
from rashisa.jobs.errors import InputError

ROWS_IN_A_MESSAGE = 10
MISSING = ["na", "n/a", "#n/a", "<na>", "nan", "null", "."]
"""The ways in which R, pandas, Excel, databases and Data Viewer write a missing value."""
FLAGS = {"0": False, "1": True, "false": False, "true": True, "f": False, "t": True}
WHOLE_AS_FLOAT = r"^(-?\d+)\.0+$"
"""pandas writes whole numbers as 1.0 if their column has a missing value."""
WITH_EXPONENT = r"^\d(\.\d+)?[eE]\+(0?\d|10)$"
"""R writes the id 100000 as 1e+05."""
ROUNDED_BY_EXCEL = r"^\d\.\d{1,5}E\+(1[1-9]|[2-9]\d)$"
DATE_IN_A_WORKSHEET = r"^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"
DATE_AS_EXCEL_SAVES_IT = r"^\d\d?(月\d\d?日|-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec))$"
EITHER_WAY = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
NUMBER_WITH = {
    point: rf"^[-+]?([1-9]\d{{0,2}}([{group} ]\d{{3}})+|\d*)([{point}]\d*)?([eE][-+]?\d+)?$"
    for point, group in [(".", ","), (",", ".")]
}


class Kind(Enum):
    TEXT = auto()
    AS_GIVEN = auto()
    """Text that is not normalised to NFC, because ids and offsets depend on it."""
    ID = auto()
    """An id, a code or a label. Full-width digits and letters are normalised, and `1.0` is 1."""
    GROUP = auto()
    """An id whose letter case is ignored."""
    WHOLE = auto()
    NUMBER = auto()
    FLAG = auto()
    NESTED = auto()
    """Any JSON value, kept as a JSON string."""


@dataclass(frozen=True)
class Column:
    kind: Kind
    missing: Literal["never", "blank", "any"] = "never"
    """Which cells may be missing. Spellings such as NA mean a missing value only with `any`."""
    is_optional: bool = False
    """Whether the column may be absent from the file. It is then absent from the result too."""
    takes_codes: bool = False
    """Whether the user's codes that are not under a column's name apply to this column."""
    values: Sequence[str] = ()
    """The column's known values. They are never treated as missing, even if one is spelled NA."""

    def or_missing(self) -> "Column":
        return replace(self, missing="any")

    def or_blank(self) -> "Column":
        return replace(self, missing="blank")

    def optional(self) -> "Column":
        return replace(self, is_optional=True)

    def coded(self, values: Sequence[str] = ()) -> "Column":
        return replace(self, takes_codes=True, values=values)


TEXT, AS_GIVEN, ID, GROUP, WHOLE, NUMBER, FLAG, NESTED = map(Column, Kind)
NUMERIC = {Kind.WHOLE: "a whole number", Kind.NUMBER: "a number"}
EXPECTED = NUMERIC | {Kind.FLAG: "0 or 1"}


def refuse(rows: pl.DataFrame, cause: str) -> None:
    """Raise an error that lists these rows, if there are any."""
    if not rows.is_empty():
        numbers = rows.filter(pl.col(WHERE) == (where := rows[WHERE].min()))[ROW].unique().sort()
        listed = numbers.head(ROWS_IN_A_MESSAGE)
        others = rows.n_unique([WHERE, ROW]) - len(listed)
        more = f" and {others} more" if others else ""
        more += f" in {rows[WHERE].n_unique()} files" if rows[WHERE].n_unique() > 1 else ""
        raise InputError(f"{where!s} {', '.join(map(str, listed))}{more}: {cause}")


def _plain(text: pl.Expr) -> pl.Expr:
    """Normalise cells, to compare them with codes, flags and the spellings of a missing value."""
    folded = text.str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    return folded.str.replace(WHOLE_AS_FLOAT, "$1").str.replace(" 00:00:00$", "")


def _keys(values: Sequence[str]) -> list[str]:
    return pl.select(_plain(pl.lit(pl.Series(values, dtype=pl.String)))).to_series().to_list()


def codes_of(name: str, column: Column, parsing: Parsing) -> Codes:
    """Return a column's own codes, or else the general codes that map to its known values."""
    for key in (name, parsing.columns.get(name)):
        if isinstance(own := parsing.codes.get(key or ""), dict):
            return own
    known = set(map(plain, column.values))
    shared = {old: new for old, new in parsing.codes.items() if not isinstance(new, dict)}
    fits = {old: new for old, new in shared.items() if not (known and new) or plain(new) in known}
    return fits if column.takes_codes else {}


def _cleaned(cells: Cells, name: str, column: Column, parsing: Parsing) -> pl.Series:
    """Return the column as text, with its codes replaced and its missing values as null."""
    rows, text = cells.rows, pl.col(name)
    if not (cells.is_typed and column.kind in {Kind.AS_GIVEN, Kind.NESTED}):
        text = text.str.strip_chars()
    codes = codes_of(name, column, parsing)
    is_coded = _plain(text).is_in(_keys(list(codes))) if codes else pl.lit(False)
    is_known = _plain(text).is_in(_keys(column.values)) if column.values else pl.lit(False)
    dates = [DATE_IN_A_WORKSHEET] * cells.is_worksheet
    dates += [DATE_AS_EXCEL_SAVES_IT] * (column.kind is Kind.GROUP)
    if dates:
        refuse(
            rows.filter(text.str.contains("|".join(dates)), ~is_coded, ~is_known),
            f"{name} holds a date, which Excel also makes of text such as 1-2. Format the "
            "column as text and type it again, or say what each date stands for in codes",
        )
    if column.kind is Kind.ID:
        cause = "is a long number that Excel has rounded. Save the column as text"
        refuse(rows.filter(text.str.contains(ROUNDED_BY_EXCEL)), f"{name} {cause}")
    is_missing = text.str.strip_chars() == ""
    if column.missing == "any":
        is_missing |= _plain(text.str.head(9)).is_in(MISSING) & ~is_known
    result: pl.Expr = pl.when(~is_missing).then(text)
    if codes:
        coded = _plain(text).replace_strict(
            dict(zip(_keys(list(codes)), codes.values(), strict=True)),
            default=None,
            return_dtype=pl.String,
        )
        result = pl.when(is_coded).then(coded).otherwise(result)
    return rows.select(result.alias(name)).to_series()


def _decimal_mark(
    rows: pl.DataFrame, names: list[str], separator: str | None, stated: str | None
) -> str:
    """Infer a file's decimal mark from its numbers.

    1,234 and 1.234 can each be read in two ways.
    """
    values = pl.concat(
        [rows.select(WHERE, ROW, value=pl.col(n), column=at) for at, n in enumerate(names)]
    )
    value = pl.col("value")
    # A workbook or JSON stores real numbers, which we convert to text with a decimal point.
    if stated and (separator or not values["value"].str.contains(r"\.").any()):
        return stated
    marked = values.filter(value.str.contains("[.,]"))
    fits = {point: value.str.contains(pattern) for point, pattern in NUMBER_WITH.items()}
    points, commas = marked.filter(fits["."], ~fits[","]), marked.filter(fits[","], ~fits["."])
    if not points.is_empty() and not commas.is_empty():
        refuse(min(commas, points, key=len), "some numbers have a decimal point, and some a comma")
    if not points.is_empty() or not commas.is_empty():
        return "." if commas.is_empty() else ","
    # In a column that also has whole numbers, a mark probably separates thousands. Otherwise it is
    # probably a decimal mark.
    has_whole = (~value.str.contains("[.,]")).any().over("column")
    is_sure_of_point = ~has_whole if separator in {"\t", " "} else pl.lit(separator != ";")
    is_sure_of_comma = has_whole & (separator in {",", None})
    is_sure = pl.when(value.str.contains(",")).then(is_sure_of_comma).otherwise(is_sure_of_point)
    doubtful = values.filter(value.str.contains(EITHER_WAY), ~is_sure)
    refuse(
        doubtful,
        f"the mark in {doubtful['value'].first()!s} may separate thousands or decimals. "
        'Set decimal to "." or ","',
    )
    return "."


def _number(name: str, kind: Kind, point: str) -> pl.Expr:
    text = pl.col(name)
    digits = text.str.replace_all(f"[{'.' if point == ',' else ','} ]", "").str.replace(",", ".")
    number = digits.cast(pl.Float64, strict=False)
    valid = text.str.contains(NUMBER_WITH[point]) & number.is_finite()
    if kind is Kind.WHOLE:
        return pl.when(valid & (number == number.round())).then(number).cast(pl.Int64, strict=False)
    return pl.when(valid).then(number)


def _value(name: str, kind: Kind, point: str) -> pl.Expr:
    """Convert a column of text to `kind`. A cell that cannot be converted becomes null."""
    text = pl.col(name)
    if kind in NUMERIC:
        return _number(name, kind, point)
    if kind is Kind.FLAG:
        return _plain(text).replace_strict(FLAGS, default=None, return_dtype=pl.Boolean)
    if kind in {Kind.ID, Kind.GROUP}:
        spelled_out = text.cast(pl.Float64, strict=False).cast(pl.String)
        text = pl.when(text.str.contains(WITH_EXPONENT)).then(spelled_out).otherwise(text)
        return text.str.replace(WHOLE_AS_FLOAT, "$1")
    return text.str.normalize(FORM) if kind is Kind.TEXT else text


def values_of(cells: Cells, columns: dict[str, Column], parsing: Parsing) -> pl.DataFrame:
    """Convert each column to its kind, and refuse any cell that cannot be converted."""
    texts = cells.rows.with_columns(_cleaned(cells, *each, parsing) for each in columns.items())
    typed = [n for n, c in columns.items() if c.kind in {Kind.ID, Kind.GROUP, *NUMERIC}]
    texts = texts.with_columns(pl.col(name).str.normalize("NFKC") for name in typed)
    numeric = [name for name, column in columns.items() if column.kind in NUMERIC]
    texts = texts.with_columns(pl.col(name).str.replace("−", "-") for name in numeric)
    point = _decimal_mark(texts, numeric, cells.separator, parsing.decimal) if numeric else "."
    values = texts.with_columns(_value(n, c.kind, point).alias(n) for n, c in columns.items())
    for name, column in columns.items():
        excused = pl.col(name).is_null() & (column.missing != "never")
        if not (bad := texts.filter(values[name].is_null(), ~excused)).is_empty():
            theirs, found = parsing.columns.get(name) or name, bad[name][0]
            if found is None:
                refuse(bad.filter(pl.col(name).is_null()), f"{theirs} is empty")
            refuse(bad, f"{theirs} must be {EXPECTED[column.kind]}, not '{found[:40]}'")
    return values


def with_one_spelling(groups: pl.Series) -> pl.Series:
    """Replace variants such as Male, male and MALE with the most frequent one."""
    counts = groups.alias("spelling").drop_nulls().value_counts()
    usual: dict[str, str] = {}
    spellings = counts.sort("count", "spelling", descending=[True, False])["spelling"]
    return groups.replace({each: usual.setdefault(plain(each), each) for each in spellings})


def with_choices(rows: pl.DataFrame, column: str, choices: Sequence[str]) -> pl.DataFrame:
    """Spell the column's values as `choices` does, whatever their case or width."""
    spelled = dict(zip(_keys(choices), choices, strict=True))
    chosen = _plain(pl.col(column)).replace_strict(spelled, default=None, return_dtype=pl.String)
    wrong = rows.filter(pl.col(column).is_not_null(), chosen.is_null())
    refuse(
        wrong,
        f"{column} must be one of {', '.join(choices)}, or empty. "
        "If the file has other values for these, map them in codes",
    )
    return rows.with_columns(chosen.alias(column))
