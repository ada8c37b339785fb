"""The scorecard as aligned lines of text."""

from collections.abc import Mapping, Sequence
from unicodedata import east_asian_width

Row = Mapping[str, str]
HEADINGS = ["Study", "Measure", "Value [95% interval]", "Baseline", "People", "n", ""]
RIGHT_ALIGNED = {"Baseline", "People", "n"}


def _width(text: str) -> int:
    """A Japanese character takes two columns of a terminal."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def _aligned(cells: Sequence[str], widths: Sequence[int]) -> str:
    padded = []
    for heading, text, width in zip(HEADINGS, cells, widths, strict=True):
        space = " " * (width - _width(text))
        padded.append(space + text if heading in RIGHT_ALIGNED else text + space)
    return f"  {'  '.join(padded)}".rstrip()


def _number(text: str) -> str:
    return f"{float(text):z.3f}" if text else "-"


def _cells(row: Row, mark: str) -> list[str]:
    value = f"{_number(row['value']):>6}"
    if row["value_low"]:
        value += f" [{_number(row['value_low'])}, {_number(row['value_high'])}]"
    n = f"{int(row['n']):,}" if row["n"] else "-"
    return [
        row["study"],
        row["measure"],
        value,
        *map(_number, [row["baseline"], row["human"]]),
        n,
        mark,
    ]


def _remark(row: Row) -> str:
    origin = "" if row["origin"] in {"", "people"} else f"Data: {row['origin']}."
    return " ".join(filter(None, [row["note"], origin]))


def scorecard_lines(rows: Sequence[Row]) -> list[str]:
    """One block for each model and step. `rows` are those of scorecard.csv, as text."""
    remarks = list(dict.fromkeys(filter(None, map(_remark, rows))))
    blocks: dict[str, list[list[str]]] = {}
    for row in rows:
        name = f"{row['model']}, step {row['step']}" if row["step"] else row["model"]
        mark = f"({remarks.index(remark) + 1})" if (remark := _remark(row)) else ""
        blocks.setdefault(name, [HEADINGS]).append(_cells(row, mark))
    every_line = [cells for block in blocks.values() for cells in block]
    widths = [max(map(_width, column)) for column in zip(*every_line, strict=True)]
    lines = []
    for name, block in blocks.items():
        lines += [name, *(_aligned(cells, widths) for cells in block)]
    return lines + [f"({number}) {remark}" for number, remark in enumerate(remarks, 1)]
