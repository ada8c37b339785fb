"""The words that the report uses for columns and their values, as docs/terms.md defines them."""

import re
from dataclasses import dataclass, field, replace

EVERY_STUDY = "Every study"
"""The heading of the terms that a study has unless it defines them itself."""
ROW = re.compile(r"^\| (`.*?) \| (.*?) \| (.*?) \|$", re.MULTILINE)


@dataclass(frozen=True)
class Term:
    name: str
    """As a CSV file has it."""
    label: str
    meaning: str | None = None
    """None for what the manual does not define, such as a model's name."""


@dataclass(frozen=True)
class Terms:
    defined: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The label and meaning of each `COLUMN` and `COLUMN is VALUE`, optionally `in TABLE`."""
    table: str = ""

    def in_table(self, table: str) -> "Terms":
        return replace(self, table=table)

    def _find(self, key: str, name: str) -> Term:
        found = self.defined.get(f"{key} in {self.table}") or self.defined.get(key)
        return Term(name, *found) if found else Term(name, name)

    def column(self, name: str) -> Term:
        return self._find(name, name)

    def value(self, column: str, value: str) -> Term:
        return self._find(f"{column} is {value}", value)

    def in_words(self, comparison: str) -> str:
        """A claim's part, such as `direct - untuned, fpt`, with the labels of its values."""
        labels = {key.partition(" is ")[2]: label for key, (label, _) in self.defined.items()}
        worded = re.sub(r"[\w.@-]+", lambda word: labels.get(word[0], word[0]), comparison)
        return worded.replace(" - ", " minus ")


NO_TERMS = Terms()


def section(manual: str, heading: str) -> str:
    """The text below one second-level heading of a page in the manual."""
    pattern = rf"^## {re.escape(heading)}\n(.*?)(?=^## |\Z)"
    found = re.search(pattern, manual, re.MULTILINE | re.DOTALL)
    return found[1] if found else ""


def read_terms(manual: str, study: str) -> Terms:
    """`manual` is the text of docs/terms.md."""
    rows = ROW.findall(section(manual, EVERY_STUDY) + section(manual, study))
    plain = ([text.replace("`", "") for text in row] for row in rows)
    return Terms({key: (label, meaning) for key, label, meaning in plain})
