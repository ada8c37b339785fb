from pathlib import Path

from pydantic import Json

from rashisa.report.layout import as_it_is, lay_out
from rashisa.report.markup import as_latex, as_markdown
from rashisa.report.papers import Layout
from rashisa.report.provenance import Lineage, write_provenance
from rashisa.report.tables import read_result


def main(
    result: Path,
    layout: Json[Layout | None],
    lineage: Lineage,
    markdown: Path,
    latex: Path,
    provenance: Path,
) -> None:
    table = read_result(result)
    grid = lay_out(table, layout or as_it_is(result.stem, table), with_published=False)
    markdown.write_text(as_markdown(grid), "utf-8")
    latex.write_text(as_latex(grid), "utf-8")
    write_provenance(result, lineage, provenance)
