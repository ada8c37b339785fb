"""`rashisa.ask_survey`: put multiple-choice questions to a model that has not been tuned on them.

The options are shown under letters, and the model's probability of each letter is computed
exactly. An option's own text is not scored, because a longer text would get less probability.
"""

import os
from collections.abc import Iterator
from string import Template
from typing import Any

import numpy as np
import polars as pl
from scipy.special import softmax

from rashisa import ROOT
from rashisa.lm.language_model import LanguageModel
from rashisa.lm.model import loaded
from rashisa.lm.scoring import score_choices
from rashisa.survey.arguments import GROUP, group_table, options_by_question
from rashisa.survey.orders import letters, mean_over_orders, rotations
from rashisa.survey.templates import UNTUNED_FIELDS, checked_template, read_template

PROMPT_FILE = ROOT / "resources/survey/untuned_prompt.txt"
PROMPTS_AT_ONCE = 2000
"""Encoded prompts take much memory, so a large survey is scored in parts."""
COLUMNS = [GROUP, "question", "order", "letter", "option", "share", "on_letters"]


def _write_prompt(template: str, question: str, options: list[str], group: str) -> str:
    lines = (f"{a}. {option}" for a, option in zip(letters(len(options)), options, strict=True))
    return Template(template).substitute(question=question, options="\n".join(lines), group=group)


def _replies(
    model: LanguageModel, template: str, questions: dict[str, list[str]], groups: list[str]
) -> Iterator[tuple[Any, ...]]:
    # The group changes fastest and stands last in the prompt, so neighbours share a long prefix.
    cases = [
        (question, order, shown, group)
        for question, options in questions.items()
        for order, shown in enumerate(rotations(options))
        for group in groups
    ]
    for start in range(0, len(cases), PROMPTS_AT_ONCE):
        part = cases[start : start + PROMPTS_AT_ONCE]
        items = [
            (
                model.vocabulary.prompt(_write_prompt(template, text, shown, group)),
                letters(len(shown)),
            )
            for text, _, shown, group in part
        ]
        for (text, order, shown, group), scores in zip(
            part, score_choices(model, items), strict=True
        ):
            on_letters = float(np.exp(scores).sum())
            for row in zip(letters(len(shown)), shown, softmax(scores).tolist(), strict=True):
                yield group, text, order, *row, on_letters


def ask_survey(
    model: LanguageModel | str | os.PathLike[str],
    questions: Any,
    groups: Any = None,
    *,
    prompt: str | None = None,
    by_order: bool = False,
) -> pl.DataFrame:
    """Each option's `share` of the model's answers, for every group and question.

    `questions` are rows of `question` and `options`, or a dict from each question to its options.
    `groups` are rows of attributes, such as {"性別": "女性", "年代": "30代"}, or descriptions.
    Rows may come as a list of dicts, a dict of columns, or a polars or pandas frame.
    `prompt` is a template with $question, $options and $group.

    The shares of a question sum to 1, and are averaged over all rotations of its options.
    `on_letters` is the probability that the model's reply begins with any option's letter.
    With `by_order`, each rotation keeps its own rows, with its `order` and `letter`.
    """
    asked, described = options_by_question(questions), group_table(groups)
    if prompt is None:
        prompt = read_template(PROMPT_FILE, UNTUNED_FIELDS)
    template = checked_template(prompt, UNTUNED_FIELDS, "prompt")
    rows = list(_replies(loaded(model), template, asked, described[GROUP].to_list()))
    replies = pl.DataFrame(rows, COLUMNS, orient="row")
    shares = replies if by_order else mean_over_orders(replies)
    return described.join(shares, GROUP, maintain_order="left_right")
