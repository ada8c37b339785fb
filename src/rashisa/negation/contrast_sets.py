"""Read a contrast set that is already labelled, such as JNLI-Neg."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl

from rashisa.files.cells import ID, NESTED, TEXT, Column, codes_of, refuse, with_choices
from rashisa.files.headers import ROW, WHERE
from rashisa.files.normal_form import composed, plain
from rashisa.files.settings import Parsing
from rashisa.files.tables import Files, named, read_table
from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import understood
from rashisa.negation.pairs import Pair, PairSet, Side, TaskKind
from rashisa.negation.settings import ContrastTask

FIELDS = ["context", "premise", "hypothesis", "text", "question"]
"""The columns that can hold text, in the order in which a model reads them."""
NEGATED = "negated_"
POSITIONS, UNKNOWN = ["final", "medial"], "unknown"
INFERENCE_LABELS = ["entailment", "contradiction", "neutral"]
YES_AND_NO = ["はい", "いいえ"]
OPTION_COLUMNS = [f"option{number}" for number in range(1, 10)]
POSITION_COLUMNS = ["position", *(f"{field}_cue" for field in FIELDS)]
LABEL = ID.or_missing().optional().coded()
Row = dict[str, Any]


def _columns() -> dict[str, Column]:
    texts = [*FIELDS, *(NEGATED + field for field in FIELDS), *OPTION_COLUMNS]
    position = ID.or_missing().optional().coded([*POSITIONS, UNKNOWN])
    return (
        dict.fromkeys(texts, TEXT.or_blank().optional())
        | dict.fromkeys(["label", "negated_label"], LABEL)
        | dict.fromkeys(["options", "votes", "negated_votes"], NESTED.or_missing().optional())
        | dict.fromkeys(POSITION_COLUMNS, position)
        | {"group": ID.optional()}
    )


def _where(row: Row) -> str:
    return f"{row[WHERE]} {row[ROW]}"


def _nested(row: Row, column: str) -> Any:
    try:
        return json.loads(row[column])
    except ValueError:
        raise InputError(f"{_where(row)}: {column} is not JSON") from None


@dataclass(frozen=True)
class _SideReader:
    fields: list[str]
    choices: list[str]
    """It is empty if each row has options of its own."""
    parsing: Parsing

    def _options(self, row: Row) -> dict[str, str]:
        """Return each option under the name of its column. A label may be the name or the text."""
        options = {name: row[name] for name in OPTION_COLUMNS if row.get(name)}
        if listed := self.choices or (row.get("options") and _nested(row, "options")):
            texts = listed if isinstance(listed, list) else []
            options = {f"option{n}": composed(str(text)) for n, text in enumerate(texts, 1)}
        if not 2 <= len(options) == len(set(map(plain, options.values()))):
            raise InputError(f"{_where(row)}: it needs a list of two or more different options")
        return options

    def _option(self, row: Row, column: str, value: str) -> str:
        options = self._options(row)
        spellings = options | {plain(option): option for option in options.values()}
        if plain(value) not in spellings:
            raise InputError(
                f"{_where(row)}: {column} has '{value}', which is not among the options "
                f"({', '.join(options.values())}). Map it in codes, or set choices"
            )
        return spellings[plain(value)]

    def _agreement(self, row: Row, prefix: str, label: str) -> float | None:
        if not row.get(column := f"{prefix}votes"):
            return None
        given = _nested(row, column)
        counts = Counter(map(str, given)) if isinstance(given, list) else given
        if not isinstance(counts, dict) or not all(
            isinstance(n, int | float | None) and (n or 0) >= 0 for n in counts.values()
        ):
            cause = "must be a list of labels, or a mapping from each label to its number of votes"
            raise InputError(f"{_where(row)}: {column} {cause}")
        codes = {plain(k): v for k, v in codes_of(f"{prefix}label", LABEL, self.parsing).items()}
        votes: dict[str, float] = defaultdict(float)
        for value, count in counts.items():
            if count and (coded := codes.get(plain(value), value)):
                votes[self._option(row, column, coded)] += count
        return votes[label] / total if (total := sum(votes.values())) else None

    def side(self, row: Row, prefix: str = "") -> Side:
        """A field that has no negated text is the same on both sides."""
        texts = ((field, row.get(prefix + field) or row[field]) for field in self.fields)
        shown = tuple((field, text) for field, text in texts if text)
        if not shown:
            raise InputError(f"{_where(row)}: it has no text")
        options = tuple(self._options(row).values())
        if not (value := row.get(column := f"{prefix}label")):
            return Side(shown, options)
        label = self._option(row, column, value)
        return Side(shown, options, (label,), self._agreement(row, prefix, label))


def _pair(affirmative: Side, negated: Side, group: str, position: str | None) -> Pair:
    known = position if position in POSITIONS else None
    return Pair(affirmative, negated, affirmative.labels != negated.labels, group, known)


def _from_pair_rows(table: pl.DataFrame, reader: _SideReader) -> Iterator[Pair]:
    """Each row holds both sides. Without `group`, rows with the same affirmative form a group."""
    seen: dict[object, Row] = {}
    for row in table.iter_rows(named=True):
        affirmative, negated = reader.side(row), reader.side(row, NEGATED)
        if affirmative.texts == negated.texts:
            raise InputError(f"{_where(row)}: the negated text is missing, or equals the other")
        if (
            twin := seen.setdefault((affirmative.texts, negated.texts, negated.options), row)
        ) != row:
            raise InputError(f"{_where(row)}: it repeats the pair of {_where(twin)}")
        group = row.get("group") or "\n".join(text for _, text in affirmative.texts)
        yield _pair(affirmative, negated, group, row.get("position"))


def _from_item_rows(table: pl.DataFrame, reader: _SideReader) -> Iterator[Pair]:
    """Two rows of a group are a pair if they differ in one field, and only one has a cue there."""
    key = [name for name in [*reader.fields, "group", "options", *OPTION_COLUMNS] if name in table]
    refuse(table.filter(table.select(key).is_duplicated()), "the same item stands in several rows")
    rows = table.to_dicts()
    sides, paired = [reader.side(row) for row in rows], set()
    for field in reader.fields:
        alike = defaultdict(list)
        for at, row in enumerate(rows):
            alike[tuple(row[name] for name in key if name != field)].append(at)
        for members in alike.values():
            cues = {at: rows[at].get(f"{field}_cue") for at in members}
            for first, second in ((a, b) for a in cues for b in cues if cues[b] and not cues[a]):
                paired |= {first, second}
                yield _pair(sides[first], sides[second], rows[first]["group"], cues[second])
    if alone := [row for at, row in enumerate(rows) if at not in paired]:
        message = "%d rows are in no minimal pair, and are left out. The first is %s"
        understood.info(message, len(alone), _where(alone[0]))


def _task(table: pl.DataFrame, stated: list[str] | None, name: str) -> tuple[TaskKind, list[str]]:
    """Return the kind of task, and the options that all of its pairs share."""
    if "options" in table or "option1" in table:
        if stated:
            raise InputError(f"{name} has options in its rows, so choices must not be set.")
        return "choice", []
    if "premise" in table and "hypothesis" in table and set(stated or []) <= set(INFERENCE_LABELS):
        return "inference", stated or INFERENCE_LABELS
    labels = (
        table[column].drop_nulls() for column in ["label", "negated_label"] if column in table
    )
    found = sorted({plain(label): label for column in labels for label in column}.values())
    if not stated and (len(found) == 1 or any(label.lstrip("-").isdecimal() for label in found)):
        raise InputError(
            f"{name}: its labels ({', '.join(found[:9])}) do not show what the options are. "
            "List the options in choices, and map numbers to them in codes."
        )
    return "classification", stated or found or YES_AND_NO


def read_contrast_set(
    files: Files, task: ContrastTask, parsing: Parsing, needs_labels: bool = True
) -> PairSet:
    """docs/negation.md describes the columns. A row may be one pair, or one item of a pair."""
    table, name = read_table(files, _columns(), parsing), named(files)
    for column in (column for column in POSITION_COLUMNS if column in table):
        table = with_choices(table, column, [*POSITIONS, UNKNOWN])
    fields = [field for field in FIELDS if field in table]
    negated = [field for field in FIELDS if NEGATED + field in table]
    has_items = "group" in table and any(f"{field}_cue" in table for field in fields)
    if not (negated or has_items) or not set(negated) <= set(fields):
        raise InputError(
            f"{name} needs a column of text ({', '.join(FIELDS)}) and its negated form, such as "
            "text and negated_text. If each row is one item, it needs group, and a column such "
            "as text_cue. Map the file's own names in columns."
        )
    for column in ["label", *["negated_label"] * bool(negated)] if needs_labels else []:
        if column not in table:
            raise InputError(f"{name} has no column {column}. Map the file's own name in columns.")
    kind, choices = _task(table, task.choices, name)
    read = _from_pair_rows if negated else _from_item_rows
    found = list(read(table, _SideReader(fields, choices, parsing)))
    pairs = [p for p in found if not needs_labels or (p.affirmative.labels and p.negated.labels)]
    if not pairs:
        raise InputError(f"{name} has no minimal pair{' with both labels' * needs_labels}.")
    understood.info(
        "%d minimal pairs in %d groups, of which %d change their label. %d more lack a label",
        len(pairs),
        len({pair.group for pair in pairs}),
        sum(pair.changes_label for pair in pairs),
        len(found) - len(pairs),
    )
    understood.info("The options of the first: %s", ", ".join(pairs[0].negated.options))
    return PairSet(pairs, kind, task.edit, task.instruction, len(found) - len(pairs))
