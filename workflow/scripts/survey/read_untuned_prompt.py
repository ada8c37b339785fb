import json
from pathlib import Path

from rashisa.survey.templates import UNTUNED_FIELDS, read_template


def main(text: Path, template: Path) -> None:
    template.write_text(json.dumps(read_template(text, UNTUNED_FIELDS)))
