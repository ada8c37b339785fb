"""Make one item for each cue of a benchmark, and read and write files of such items."""

import json
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from pydantic import TypeAdapter, ValidationError

from rashisa.files.cells import AS_GIVEN, NESTED
from rashisa.files.documents import read_lines
from rashisa.files.normal_form import plain
from rashisa.files.settings import AS_DOCUMENTED, Parsing
from rashisa.jobs.errors import InputError
from rashisa.negation.cues import in_braces
from rashisa.negation.records import Record, read_records
from rashisa.negation.settings import Task, Texts

HIGHEST_SIMILARITY = 5


@dataclass(frozen=True)
class Item:
    texts: list[tuple[str, str]]
    """The name and the text of each field that an annotator reads."""
    options: list[str]
    label: list[str]
    """The right answers as an annotator would write them. Options are numbered from 1."""
    field: str
    offset: int
    sentence: str
    cue: tuple[int, int]
    edited: str | None = None
    """The sentence, rewritten without that cue."""

    @property
    def id(self) -> str:
        return "n" + sha256(self.to_json().encode()).hexdigest()[:15]

    @property
    def marked(self) -> str:
        return in_braces(self.sentence, [dict(zip(["start", "end"], self.cue, strict=True))])

    @property
    def original(self) -> "Item":
        return replace(self, edited=None)

    @property
    def shown(self) -> dict[str, str]:
        """The texts, with the rewritten sentence in its place if there is one."""
        texts = dict(self.texts)
        if self.edited is not None:
            whole = texts[self.field]
            texts[self.field] = (
                whole[: self.offset] + self.edited + whole[self.offset + len(self.sentence) :]
            )
        return texts

    @property
    def question(self) -> str:
        """The texts and the numbered options, as an annotator sees them."""
        lines = [f"{name}: {text}" for name, text in self.shown.items()]
        return "\n".join([*lines, *(f"{n}. {text}" for n, text in enumerate(self.options, 1))])

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)


def _label(record: Record, task: Task) -> list[str]:
    value: Any = record.values[task.label]
    if task.type == "span":
        with suppress(ValueError):  # A cell that starts with [ may still be plain text.
            value = json.loads(value) if isinstance(value, str) and value[0] == "[" else value
        return list(map(str, value)) if isinstance(value, list) else [str(value or "")]
    text = unicodedata.normalize("NFKC", value or "").strip()
    try:
        if task.type == "similarity" and 0 <= float(text) <= HIGHEST_SIMILARITY:
            return [text]
        if task.type == "choice" and float(text) in range(len(task.choices)):
            return [str(int(float(text)) + 1)]
        if task.type == "classification":
            labels = [plain(choice) for choice in task.choices]
            whole = plain(text) if plain(text) in labels else text.removesuffix(".0")
            return [str(labels.index(whole) + 1)]
    except ValueError:
        pass
    highest = {"similarity": HIGHEST_SIMILARITY, "choice": len(task.choices) - 1}.get(task.type)
    valid = f"0 to {highest}" if highest else ", ".join(task.choices)
    cause = f"which is no label of a {task.type} task ({valid})"
    raise InputError(f"{record.where}: {task.label} is '{text}', {cause}. Map it in codes")


def _records(path: Path, texts: Texts, task: Task, parsing: Parsing) -> Iterator[Record]:
    columns = dict.fromkeys(texts.fields, AS_GIVEN.or_missing())
    columns |= dict.fromkeys(task.choices if task.type == "choice" else [], AS_GIVEN.or_blank())
    columns[task.label] = (NESTED if task.type == "span" else AS_GIVEN).or_blank().coded()
    return read_records(path, texts.layout, columns, parsing, [texts.document or ""])


def check_labels(files: list[Path], texts: Texts, task: Task, parsing: Parsing) -> None:
    """Check every row's label, because it is not yet known which rows have a cue."""
    for record in (record for path in files for record in _records(path, texts, task, parsing)):
        _label(record, task)


def draw_items(
    files: dict[int, Path],
    texts: Texts,
    task: Task,
    detected: pl.DataFrame,
    seed: int,
    parsing: Parsing = AS_DOCUMENTED,
) -> list[Item]:
    """The keys of `files` are indices into the benchmark's files. Repeated items count once."""
    option_fields = task.choices if task.type == "choice" else []
    shown = ["context", "question"] if texts.layout == "squad" else texts.fields
    items: dict[str, Item] = {}
    for place, path in files.items():
        negated = detected.filter(pl.col("cues").list.len() > 0, file=place).rows_by_key(
            "record", named=True
        )
        for number, record in enumerate(_records(path, texts, task, parsing)):
            for row in negated.get(number, []):
                for cue in row["cues"]:
                    item = Item(
                        texts=[(name, record.values[name] or "") for name in shown],
                        options=[record.values[name] or "" for name in option_fields]
                        or task.choices,
                        label=_label(record, task),
                        field=row["field"],
                        offset=row["offset"],
                        sentence=row["text"],
                        cue=(cue["start"], cue["end"]),
                    )
                    items[item.id] = item
    everything = list(items.values())
    chosen = np.random.default_rng(seed).permutation(len(everything))[: task.most_items]
    return [everything[at] for at in sorted(chosen)]


_ITEM = TypeAdapter(Item)


def parse_item(text: str, where: str) -> Item:
    try:
        return _ITEM.validate_json(text)
    except ValidationError:
        raise InputError(f"{where}: this is not an item as rashisa wrote it") from None


def read_items(path: Path) -> list[Item]:
    return [parse_item(line, f"{path}, line {n}") for n, line in read_lines(path) if line.strip()]


def write_items(items: Iterable[Item], path: Path) -> None:
    path.write_text("".join(item.to_json() + "\n" for item in items), "utf-8")
