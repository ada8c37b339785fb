from pathlib import Path

from rashisa.files.settings import Parsing
from rashisa.survey.respondents import personas_from_files, personas_from_margins, respondents


def main(
    personas: list[Path],
    attributes: Path,
    income: list[Path],
    parsing: Parsing,
    kind: str,
    how_many: int,
    seed: int,
    table: Path,
) -> None:
    if kind == "margins":
        drawn = personas_from_margins(personas[0], how_many, seed)
    else:
        drawn = personas_from_files(personas, how_many, seed)
    respondents(drawn, attributes, income, seed, parsing).write_parquet(table)
