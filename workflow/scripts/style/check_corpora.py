from pathlib import Path

from rashisa.files.batches import count_rows
from rashisa.jobs.job import Labels
from rashisa.style.settings import Stylometry
from rashisa.style.sizes import require_enough


def main(
    reference: Path,
    texts: list[Path],
    labels: Labels,
    generated: int | None,
    stylometry: Stylometry,
    checked: Path,
) -> None:
    if generated:
        require_enough(generated, stylometry, "With style.sentences as it is, each model")
    name = labels[reference].get("name")
    whole = f"style.texts.{name}" if name else "the treebank"
    require_enough(count_rows(reference) // 2, stylometry, f"Each half of {whole}")
    for file in texts:
        require_enough(count_rows(file), stylometry, f"style.texts.{labels[file]['name']}")
    checked.touch()
