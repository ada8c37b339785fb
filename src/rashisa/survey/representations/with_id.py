"""One respondent's answer. The prompt has a random id, which the model could use as a seed."""

from dataclasses import replace

from rashisa.survey.representations import individual

UNIT = replace(individual.UNIT, with_id=True)
