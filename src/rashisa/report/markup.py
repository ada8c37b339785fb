"""Our figures in a laid-out table as Markdown and as LaTeX. Whatever a cell holds stays text."""

import re
import textwrap
from collections.abc import Iterable
from itertools import accumulate

from rashisa.report.grid import Grid, Row

# A LaTeX table must fit on its page. A larger one is continued in further tables.
MOST_COLUMNS, MOST_ROWS, CHARACTERS_A_LINE = 8, 16, 14
LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "±": r"$\pm$"}
    | {"Δ": r"$\Delta$", "–": "--", "`": r"\textasciigrave{}"}
    # After \\, these two would be read as its arguments.
    | {"[": "{[}", "*": "{*}"}
)


def _one_line(text: str) -> str:
    return " ".join(text.splitlines())


def _caption(whole: Grid, with_notes: bool = True) -> str:
    title = re.sub(r"^Table \d+\. ", "", whole.title)  # A document numbers its own tables.
    cells = [cell for row in whole.rows for cell in row.cells]
    origins = whole.origins or ["none"]
    sentences = [f"{title}.", f"Data: {'as each row says' if origins[1:] else origins[0]}."]
    if any(cell.published for cell in cells):
        sentences.append("The results are this run's, and not the published ones.")
    if any(cell.interval for cell in cells):
        sentences.append("Brackets hold 95% intervals.")
    return " ".join(sentences + whole.notes * with_notes)


def _origin_column(whole: Grid, row: Row | None = None) -> list[str]:
    """Its heading, or its text in a row. There is no such column where all rows agree."""
    return [" / ".join(row.origins) if row else "Data"] * (len(whole.origins) > 1)


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[<>|&$~#]", r"\\\g<0>", _one_line(text))


def as_markdown(whole: Grid) -> str:
    def line(texts: Iterable[str]) -> str:
        return f"| {' | '.join(map(_markdown, texts))} |"

    grid, data = whole.without_published(), _origin_column(whole)
    headings = (", ".join(term.label for term in column) for column in grid.columns)
    lines = [_markdown(_caption(whole, with_notes=False)), ""] + [
        f"{_markdown(grid.over or '')}:",
        "",
    ] * bool(grid.over)
    lines.append(line([*(term.label for term in grid.row_names), *headings, *data]))
    lines.append(f"|{'---|' * len(grid.row_names)}{'--:|' * len(grid.columns)}{'---|' * len(data)}")
    for row in grid.rows:
        figures = (" ".join(filter(None, [cell.text, cell.interval])) for cell in row.cells)
        lines.append(
            line([*(key.label for key in row.keys), *figures, *_origin_column(whole, row)])
        )
    terms = (_markdown(f"- {term.label}: {term.meaning}") for term in grid.terms)
    notes = (f"- {_markdown(note)}" for note in whole.notes)
    return "\n".join([*lines, "", *notes, *terms, ""])


def _latex(text: str) -> str:
    apart = re.sub("-(?=-)", "-\0", _one_line(text))  # Two hyphens would become a dash.
    return apart.translate(LATEX).replace("\0", r"\kern0pt")


def _stacked(lines: list[str], align: str, anchor: str = "t") -> str:
    """Several lines of LaTeX in one cell."""
    if len(lines) < 2:
        return "".join(lines)
    joined = r"\\".join(lines)
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{align}@{{}}}}{joined}\end{{tabular}}"


def _wrapped(text: str, width: int, align: str, anchor: str = "t") -> str:
    lines = textwrap.wrap(text, width, break_long_words=False)
    return _stacked(list(map(_latex, lines)), align, anchor)


def _latex_header(part: Grid, data: list[str]) -> list[str]:
    left, lines = len(part.row_names), []
    for level, headings in enumerate(part.headings, 1):
        is_last = level == len(part.headings)
        names = [_latex(term.label) if is_last else "" for term in part.row_names]
        spans = (
            rf"\multicolumn{{{span}}}{{c}}{{{_wrapped(text, span * CHARACTERS_A_LINE, 'c', 'b')}}}"
            for text, span in headings
        )
        lines.append(" & ".join([*names, *spans, *data * is_last]) + r" \\")
        ends = accumulate(span for _, span in headings)
        lines += [
            rf"\cmidrule(lr){{{left + end - span + 1}-{left + end}}}"
            for (_, span), end in zip(headings, ends, strict=True)
            if not is_last
        ]
    return lines


def _latex_row(row: Row, data: list[str]) -> str:
    figures = (
        _stacked(
            [_latex(c.text), *[rf"\scriptsize {_latex(c.interval or '')}"] * bool(c.interval)], "r"
        )
        for c in row.cells
    )
    keys, origins = (
        [_wrapped(text, CHARACTERS_A_LINE, "l") for text in texts]
        for texts in ([key.label for key in row.keys], data)
    )
    return " & ".join([*keys, *figures, *origins]) + r" \\"


def as_latex(whole: Grid) -> str:
    """It needs the booktabs package, and an engine that sets Japanese where a cell has some."""
    grid, data = whole.without_published(), _origin_column(whole)
    lines = [_one_line(f"% {term.label}: {term.meaning}") for term in grid.terms]
    for_figures = max(3, MOST_COLUMNS - len(grid.row_names) - len(data))
    for number, part in enumerate(grid.split(for_figures, MOST_ROWS)):
        columns = "l" * len(part.row_names) + "r" * len(part.columns) + "l" * len(data)
        caption = rf"\caption{{{_latex(_caption(whole))}}}"
        lines += [
            r"\begin{table}",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            r"\addtocounter{table}{-1}\caption[]{Continued.}" if number else caption,
            rf"\begin{{tabular}}{{{columns or 'l'}}}",
            r"\toprule",
            *_latex_header(part, data),
            r"\midrule",
            *(_latex_row(row, _origin_column(whole, row)) for row in part.rows),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
        ]
    return "\n".join([*lines, ""])
