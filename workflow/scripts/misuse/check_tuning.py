import shutil
from pathlib import Path

from rashisa.lm.pins import require_tunable


def main(model: Path, dtype: str, checked: Path) -> None:
    """The tuning jobs read this copy of the pin, so none asks for a GPU before the check."""
    require_tunable(model, dtype)
    shutil.copyfile(model, checked)
