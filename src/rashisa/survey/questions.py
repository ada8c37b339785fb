"""Read a real survey's questions, and match each answer to one of the options."""

import re
import unicodedata
from collections.abc import Iterable

import polars as pl

from rashisa.files.cells import FLAG, ID, TEXT, refuse, with_choices
from rashisa.files.headers import ROW, WHERE
from rashisa.files.normal_form import plain
from rashisa.files.settings import Parsing
from rashisa.files.tables import Files, read_table
from rashisa.jobs.settings import checked
from rashisa.survey.settings import Design, RealQuestion

COLUMNS = {"question": TEXT, "options": TEXT, "column": TEXT.or_missing().optional()}
COLUMNS |= {"counts_from": ID.or_missing().optional(), "unseen": FLAG.or_missing().optional()}
NUMBER_IN_AN_OPTION = re.compile(r"\d+(?:,\d{3})*|[〇零一二三四五六七八九](?=[回人泊日度つ個年歳])")


def split_list(text: str) -> list[str]:
    return [part.strip() for part in re.split("[|｜]", text)]


def read_questions(files: Files, parsing: Parsing, others: Iterable[str]) -> list[RealQuestion]:
    questions = []
    for row in read_table(files, COLUMNS, parsing, ["question"], others).iter_rows(named=True):
        given = {name: row[name] for name in COLUMNS if row.get(name) is not None}
        for name in {"options", "counts_from"} & set(given):
            given[name] = split_list(given[name])
        questions.append(checked(RealQuestion, given, f"{row[WHERE]} {row[ROW]}"))
    return questions


def questions_of(
    design: Design, files: Files, parsing: Parsing, of_answers: Parsing
) -> list[RealQuestion]:
    """The questions that the config lists, or otherwise those in the table."""
    # The settings may name columns of the answers, which this table does not have.
    others = [*of_answers.columns, *of_answers.codes]
    return design.questions or read_questions(files, parsing, others)


def _numbers_in(option: str) -> list[int]:
    found = NUMBER_IN_AN_OPTION.findall(plain(option))
    return [int(n.replace(",", "") if n[0].isdigit() else unicodedata.numeric(n)) for n in found]


def _positions_are_unambiguous(options: list[str]) -> bool:
    """False if the answer 1 could mean either the first option or an option such as 1回."""
    numbers = list(map(_numbers_in, options))
    if all(own[:1] == [place] for place, own in enumerate(numbers, 1)):
        return True
    return all(number > len(options) for own in numbers for number in own)


def as_options(rows: pl.DataFrame, column: str, options: list[str], is_coded: bool) -> pl.DataFrame:
    """An answer is an option's text, or its position counted from 1 if that is unambiguous."""
    texts = set(map(plain, options))
    if not is_coded and not any(text.isdigit() for text in texts):
        if not _positions_are_unambiguous(options):
            refuse(
                rows.filter(pl.col(column).str.contains(r"^\d+$")),
                f"a number in {column} may be an option's place, or the number in it. Say which, "
                f"as in codes: {{{column}: {{1: {options[0]}, 2: {options[1]}}}}}",
            )
        places = {str(place): option for place, option in enumerate(options, 1)}
        rows = rows.with_columns(pl.col(column).replace(places))
    return with_choices(rows, column, options)
