"""The rows that a scorecard has for each model."""

from typing import NamedTuple


class Row(NamedTuple):
    study: str
    measure: str
    title: str
    """What the value is, in a few words."""
    limits: tuple[float, float]
    """The values that the measure can take."""
    lower_is_human: bool = False
    is_optional: bool = False
    """It is shown only if the user has the data for it."""


ROWS = [
    Row("misuse", "correlation", "Correlation with people's choice of form", (-1, 1)),
    Row("misuse", "survey_correlation", "Correlation with your survey", (-1, 1), is_optional=True),
    Row("reading", "word_variance_explained", "Share of reading-time variance explained", (-1, 1)),
    Row("style", "accuracy", "Accuracy of telling it from the author", (0, 1), lower_is_human=True),
    Row("survey", "distance", "Distance from people's answers", (0, 2**0.5), lower_is_human=True),
    Row("survey", "group_correlation", "Correlation of differences between groups", (-1, 1)),
    Row("negation", "both_right", "Share of pairs with both answers right", (0, 1)),
]
STUDIES = list(dict.fromkeys(row.study for row in ROWS))
NOT_FOR_MASKED_MODELS = {
    "reading": "A masked model has no surprisal from left to right.",
    "style": "A masked model cannot generate text.",
    "survey": "A masked model cannot continue a prompt with an answer.",
    "negation": "A masked model cannot continue a prompt with an answer.",
}
