"""Read and check the prompt templates, which users may edit."""

from collections.abc import Sequence
from pathlib import Path
from string import Template

from rashisa.files.documents import read_lines
from rashisa.files.normal_form import composed
from rashisa.jobs.errors import InputError

TUNING_FIELDS = ("profile", "questions")
UNTUNED_FIELDS = ("question", "options", "group")


def checked_template(text: str, fields: Sequence[str], where: object) -> str:
    template = Template(text)
    if not template.is_valid() or set(template.get_identifiers()) != set(fields):
        names = " and ".join(f"${name}" for name in fields)
        raise InputError(f"{where} must hold {names}, and write any other $ as $$")
    return composed(text)


def read_template(file: Path, fields: Sequence[str]) -> str:
    """Every line ends with one line feed, whichever editor saved the file."""
    text = "".join(line.rstrip("\r\n") + "\n" for _, line in read_lines(file))
    return checked_template(text, fields, file)
