"""The questions for people, as a plain sheet and as a Yahoo!クラウドソーシング upload."""

from pathlib import Path

import numpy as np
import polars as pl

from rashisa.jobs.errors import InputError
from rashisa.jobs.progress import logger
from rashisa.misuse.corpus import correction_id
from rashisa.misuse.corrections import Correction
from rashisa.misuse.items import BLANK, PAIR, UNORDERED, read_carriers
from rashisa.misuse.settings import Questionnaire

SHOWN = pl.format("{}{}{}", "left", pl.lit(BLANK), "right")
# The platform forbids "<>, joins options with @, and reads ## as a line break.
UNFIT_OPTION = r'["<>@#\s]|^[=+-]|^$'
WIDENED = {'"': "”", "<": "＜", ">": "＞", "#": "＃", "\t": " ", "\n": " ", "\r": " "}
MOST_UPLOAD_ROWS = 10_500
HOW_TO_FILL = f"""sentence の {BLANK} に入る正しい表現を option1 と option2 から選んでください。
選んだ表現を answer 列に書いてください。
seconds 列には、その回答者が全問に要した秒数を、どれか一つの行に書いてください。"""


def draw_questions(
    dataset: pl.DataFrame, checks_file: Path, settings: Questionnaire, seed: int
) -> pl.DataFrame:
    """Draw a sentence for each pair, and the checks. `flipped` puts the correct form first."""
    random, checks = np.random.default_rng(seed), read_carriers(checks_file)
    if len(checks) < settings.checks:
        raise InputError(f"{checks_file} has {len(checks)} checks, not {settings.checks}.")
    checks = checks.head(settings.checks).select(Correction._fields)
    checks = checks.with_columns(
        id=pl.Series([correction_id(Correction(*r)) for r in checks.rows()])
    )
    folded = [pl.col(form).str.normalize("NFKC").str.to_lowercase() for form in PAIR]
    fit = dataset.filter(
        ~pl.any_horizontal(pl.col(PAIR).str.contains(UNFIT_OPTION)),
        ~pl.any_horizontal(pl.col("left", "right").str.contains("*", literal=True)),
        folded[0] != folded[1],  # Otherwise the two answers could not be told apart.
    )
    items = (
        fit[random.permutation(len(fit))].filter(UNORDERED.is_first_distinct()).head(settings.items)
    )
    logger.info(
        "%d items from %d rows; %d rows cannot be shown",
        len(items),
        len(dataset),
        len(dataset) - len(fit),
    )
    if items.is_empty():
        raise InputError("The data set has no row that can be made into a question.")
    questions = pl.concat(
        part.select("id", *Correction._fields, check=is_check)
        for part, is_check in [(items, False), (checks, True)]
    )
    return questions.with_columns(flipped=random.permutation(len(questions)) % 2 == 0)


def _with_options(questions: pl.DataFrame) -> pl.DataFrame:
    return questions.with_columns(
        option1=pl.when("flipped").then("correct").otherwise("misuse"),
        option2=pl.when("flipped").then("misuse").otherwise("correct"),
    )


def plain_forms(questions: pl.DataFrame, settings: Questionnaire, seed: int) -> pl.DataFrame:
    """One form for each respondent. Items are spread evenly, and none is twice in one form."""
    random, is_check = np.random.default_rng([seed, 1]), questions["check"].to_numpy()
    items, checks = np.flatnonzero(~is_check), np.flatnonzero(is_check)
    size, uses, forms = (
        min(settings.questions - settings.checks, len(items)),
        np.zeros(len(items)),
        [],
    )
    for _ in range(settings.respondents):
        least_used = np.argsort(uses + random.random(len(items)))[:size]
        uses[least_used] += 1
        forms.append(random.permutation(np.concatenate([items[least_used], checks])))
    rows = questions[np.concatenate(forms)]
    rows = _with_options(rows.with_columns(flipped=random.random(len(rows)) < 0.5))
    respondent = np.repeat(np.arange(1, len(forms) + 1), len(forms[0]))
    return rows.select(
        respondent=respondent, question="id", sentence=SHOWN, option1="option1", option2="option2"
    )


def yahoo_upload(questions: pl.DataFrame) -> pl.DataFrame:
    """One row for each question. The platform assigns the questions to respondents."""
    if len(questions) > MOST_UPLOAD_ROWS:
        raise InputError(
            f"An upload holds {MOST_UPLOAD_ROWS} rows. Lower misuse.questionnaire.items."
        )
    columns = {
        "設問ID(半角英数字20文字以内)": pl.col("id"),
        "チェック設問有無(0:無 1:有)": pl.col("check").cast(pl.Int8),
        "チェック設問の解答(F02用)": pl.when("check").then("correct"),
        # The label's first words keep a spreadsheet from taking a sentence for a formula.
        "F01:ラベル": f"{BLANK}に入る正しい表現はどちらですか。##"
        + SHOWN.str.replace_many(WIDENED),
        "F02:ラジオボタン": pl.format("{}@{}", "option1", "option2"),
    }
    return _with_options(questions).select(**columns)
