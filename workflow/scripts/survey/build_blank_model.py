import json
from pathlib import Path

import polars as pl

from rashisa.survey.blank import save_blank_model
from rashisa.survey.examples import Examples
from rashisa.survey.settings import BlankModel

EXAMPLES_FOR_THE_VOCABULARY = 2000


def main(
    answers: Path, template: Path, sizes: BlankModel, most_questions: int, seed: int, folder: Path
) -> None:
    table, prompt = pl.read_parquet(answers), json.loads(template.read_bytes())
    examples = Examples(table, prompt, str, EXAMPLES_FOR_THE_VOCABULARY, most_questions, seed)
    texts = (str(text) for index in range(len(examples)) for text in examples[index])
    save_blank_model(sizes, texts, seed, folder)
