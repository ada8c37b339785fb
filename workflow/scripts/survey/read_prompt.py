import json
from pathlib import Path
from string import Template

from rashisa.files.documents import read_lines
from rashisa.files.normal_form import composed
from rashisa.jobs.errors import InputError


def main(text: Path, template: Path) -> None:
    prompt = Template("".join(line.rstrip("\r\n") + "\n" for _, line in read_lines(text)))
    if not prompt.is_valid() or set(prompt.get_identifiers()) != {"profile", "questions"}:
        raise InputError(f"{text} must hold $profile and $questions, and write any other $ as $$")
    template.write_text(json.dumps(composed(prompt.template)))
