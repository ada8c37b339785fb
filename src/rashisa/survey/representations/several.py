"""The answers of several respondents, with one answer on each line."""

from dataclasses import replace
from functools import partial

from rashisa.survey.representations import individual

ANSWERS = 10
UNIT = replace(
    individual.UNIT, write=partial(individual.write, answers=ANSWERS), decoding="sampled"
)
