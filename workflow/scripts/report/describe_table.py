from pathlib import Path

from pydantic import Json

from rashisa.report.layout import as_it_is, lay_out
from rashisa.report.markup import as_latex, as_markdown
from rashisa.report.papers import Layout
from rashisa.report.provenance import Lineage, write_provenance
from rashisa.report.tables import read_result
from rashisa.report.terms import read_terms


def main(
    result: Path,
    terms: Path,
    study: str,
    layout: Json[Layout | None],
    lineage: Lineage,
    markdown: Path,
    latex: Path,
    provenance: Path,
) -> None:
    table, own = read_result(result), read_terms(terms.read_text("utf-8"), study)
    grid = lay_out(table, layout or as_it_is(result.stem, table), own.in_table(result.stem))
    markdown.write_text(as_markdown(grid), "utf-8")
    latex.write_text(as_latex(grid), "utf-8")
    write_provenance(result, lineage, provenance)
