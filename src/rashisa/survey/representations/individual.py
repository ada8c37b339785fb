"""One respondent's answer."""

import numpy as np

from rashisa.files.normal_form import squeezed
from rashisa.survey.units import Question, Representation, lines_of


def write(
    question: Question, shares: np.ndarray, random: np.random.Generator, answers: int = 1
) -> str:
    return "\n".join(question.options[at] for at in random.choice(len(shares), answers, p=shares))


def read(question: Question, text: str) -> list[float] | None:
    """Returns the share of the lines that name each option."""
    names, lines = list(map(squeezed, question.options)), lines_of(text)
    if not lines or not set(lines) <= set(names):
        return None
    return [lines.count(name) / len(lines) for name in names]


UNIT = Representation(write, read, "options", subsampled=False)
