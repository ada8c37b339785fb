import json
from pathlib import Path

from rashisa.survey.templates import TUNING_FIELDS, read_template


def main(text: Path, template: Path) -> None:
    template.write_text(json.dumps(read_template(text, TUNING_FIELDS)))
