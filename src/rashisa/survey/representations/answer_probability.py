"""One respondent's answer, trained with the shares of all options as soft labels."""

from dataclasses import replace

from rashisa.survey.representations import individual

UNIT = replace(individual.UNIT, soft_labels=True, subsampled=True)
