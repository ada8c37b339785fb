from pathlib import Path

from rashisa.app.page import render
from rashisa.app.status import TableStatus


def main(
    template: Path, tables: list[Path], run: str, statuses: list[TableStatus], page: Path
) -> None:
    page.write_text(render(template.read_text("utf-8"), run, statuses, tables), "utf-8")
