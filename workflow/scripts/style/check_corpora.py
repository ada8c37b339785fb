from pathlib import Path

from rashisa.files.batches import count_rows
from rashisa.jobs.job import Labels
from rashisa.style.settings import Stylometry
from rashisa.style.sizes import require_enough


def main(
    human: Path,
    texts: list[Path],
    labels: Labels,
    generated: int,
    stylometry: Stylometry,
    checked: Path,
) -> None:
    require_enough(generated, stylometry, "With style.sentences as it is, each model")
    require_enough(count_rows(human) // 2, stylometry, "Each half of the treebank")
    for file in texts:
        require_enough(count_rows(file), stylometry, f"style.texts.{labels[file]['name']}")
    checked.touch()
