"""A sample of every table that a user can bring, and what its study makes of it."""

import json
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl
from support import ROOT

from rashisa.files.normal_form import composed
from rashisa.files.settings import Parsing
from rashisa.misuse.answers import count_answers, read_questions
from rashisa.misuse.corpus import read_corrections
from rashisa.misuse.items import read_items as read_shares
from rashisa.misuse.labelling import read_labels
from rashisa.misuse.settings import Exclusions
from rashisa.negation.annotation import read_annotations
from rashisa.negation.benchmarks import sentence_batches
from rashisa.negation.cues import cue_column
from rashisa.negation.items import draw_items, read_items
from rashisa.negation.labels import read_labelled
from rashisa.negation.review import read_review
from rashisa.negation.rules import find_cues
from rashisa.negation.settings import Task, Texts
from rashisa.reading.corpus import read_long, read_report, read_tables
from rashisa.reading.preparation import prepare
from rashisa.reading.settings import Contents, EyeLink
from rashisa.style.own_texts import read_texts
from rashisa.survey import questions as survey_questions
from rashisa.survey.real import read_survey
from rashisa.survey.respondents import personas_from_margins, respondents
from rashisa.survey.settings import Design, RealQuestion

RESOURCES = ROOT / "resources"
SAMPLES = RESOURCES / "samples"
BOTH = Contents(measures=["fpt", "total"])


class Table(NamedTuple):
    rows: pl.DataFrame
    read: Callable
    typed: list[str]
    """The columns that hold labels, numbers or ids."""
    has_order: bool = False


def sample(name, **options):
    return pl.read_csv(SAMPLES / name, infer_schema_length=None, **options)


def with_gaps(rows, *columns):
    return rows.with_columns(
        pl.when(pl.int_range(pl.len()) % 7 != 3).then(c).alias(c) for c in columns
    )


def answers(path):
    questions = read_questions([SAMPLES / "misuse-answers/questions.jsonl"])
    limits = Exclusions(lowest_check_accuracy=0.7, fewest_seconds=60, fewest_answers=3)
    items, counts = count_answers(path, questions, limits)
    return items.rows(), counts


def annotations(path):
    items = read_items(SAMPLES / "negation-sheets/sample-pairs-key.jsonl")
    return read_annotations(path, "similarity", {item.id: item for item in items})


def reviewed(path):
    items, counts = read_review(path, "pairs")
    return sorted(composed(item.question) for item in items), counts


def benchmark(path):
    texts, task = Texts(fields=["question"]), Task(type="choice", choices=["a", "b", "c"])
    rows = pl.concat(sentence_batches([path], texts))
    rows = rows.with_columns(cue_column(list(map(find_cues, rows["text"]))))
    items = draw_items({0: path}, texts, task, rows, 0)
    return rows["morphemes"].to_list(), [(composed(i.marked + i.question), i.label) for i in items]


def labelled_cues(path):
    rows = read_labelled(path).rows()
    return [(d, [composed(text[c["start"] : c["end"]]) for c in cues]) for d, text, cues in rows]


def prepared(tables):
    found = prepare("", tables, BOTH, True)
    return found.words.rows(), found.regression("total").rows.rows()


def survey_answers():
    random = np.random.default_rng(0)
    rows = {
        "respondent": random.integers(150, size=300),
        "性別": random.choice(["Male", "ギリ"], 300),
    }
    rows |= {"旅行（回数）": random.choice(["0回", "1回"], 300), "q2": random.integers(1, 4, 300)}
    return with_gaps(pl.DataFrame(rows), "q2").with_columns(pl.col("性別").shift())


def real_survey(path):
    questions = [
        RealQuestion(question="旅行（回数）", options=["0回", "1回"]),
        RealQuestion(question="好きか", options=["好きだ", "どちらでも", "嫌いだ"], column="q2"),
    ]
    table, counts = read_survey(path, questions, Design(attributes=["性別"]), Parsing(), 0)
    return table.rows(), counts


def income(path):
    personas = personas_from_margins(RESOURCES / "survey/margins.yaml", 200, 0)
    return respondents(personas, RESOURCES / "survey/attributes.yaml", path, 0).rows()


WORDS, TIMES = sample("reading/words.csv"), sample("reading/times.csv").head(500)
TIMES = TIMES.with_columns(pl.col("fpt", "total").replace(0, None) * 5 + 0.5)
LONG = TIMES.join(WORDS.select("article", "word_id", "surface"), ["article", "word_id"])
IN_A_REPORT = {"subj": "RECORDING_SESSION_LABEL", "article": "item", "word_id": "IA_ID"}
IN_A_REPORT |= {"surface": "IA_LABEL", "fpt": "IA_FIRST_RUN_DWELL_TIME", "total": "IA_DWELL_TIME"}
QUESTIONS = {"question": ["犬が好きだ", "何度か"], "options": ["はい|いいえ", "0回|1回|2回以上"]}
QUESTIONS |= {"column": [None, "q2"], "counts_from": [None, "0|1|2"], "unseen": [1, None]}
DOCUMENTS = ['**雨**が降る。傘が"ない"。', None, "1, 2; 3で\n行くぞ。"]
CUES = {"text": ["車がない", "晴れだ"], "cues": [json.dumps([{"start": 0, "end": 1}]), "[]"]}


def style_texts(path):
    sentences, counts = read_texts([path], Parsing(columns={"text": "text"}))
    return sentences.rows(), counts


TABLES = {
    "misuse pairs": Table(
        pl.read_ndjson(SAMPLES / "misuse-pairs/pairs.jsonl"),
        lambda path: read_corrections([path], [], 9, 0)[0].drop("id", "sentence").rows(),
        [],
    ),
    "misuse labels": Table(
        with_gaps(sample("misuse-labels/audit.csv"), "label"),
        lambda path: [(i, composed(s), t) for i, s, t in read_labels(path, "audit").rows()],
        ["id", "label"],
    ),
    "misuse answers": Table(
        with_gaps(sample("misuse-answers/answers.csv"), "answer", "seconds"),
        answers,
        ["respondent", "question", "seconds"],
    ),
    "misuse shares": Table(
        pl.read_csv(RESOURCES / "misuse/paper.tsv", separator="\t"),
        lambda path: read_shares(path, RESOURCES / "misuse/carriers.tsv", "people").rows(),
        ["q_human"],
    ),
    "style texts": Table(
        pl.DataFrame({"id": [1, 2, 3], "text": DOCUMENTS}),
        style_texts,
        [],
        has_order=True,
    ),
    "survey answers": Table(survey_answers(), real_survey, ["respondent", "旅行（回数）", "q2"]),
    "survey questions": Table(
        pl.DataFrame(QUESTIONS),
        lambda path: survey_questions.read_questions(path, Parsing(), []),
        ["counts_from", "unseen"],
        has_order=True,
    ),
    "survey income": Table(
        pl.read_csv(RESOURCES / "survey/income.tsv", separator="\t"), income, ["income", "weight"]
    ),
    "reading words": Table(
        WORDS,
        lambda path: prepared(read_tables(path, SAMPLES / "reading/times.csv", BOTH)),
        ["article", "word_id", "is_first", "freq"],
    ),
    "reading times": Table(
        TIMES,
        lambda path: prepared(read_tables(SAMPLES / "reading/words.csv", path, BOTH)),
        ["subj", "article", "word_id", "fpt"],
    ),
    "reading long": Table(LONG, lambda path: prepared(read_long(path, BOTH)), ["word_id", "fpt"]),
    "reading report": Table(
        LONG.rename(IN_A_REPORT),
        lambda path: prepared(read_report(path, BOTH, Parsing(), EyeLink())),
        ["IA_ID", "IA_DWELL_TIME"],
    ),
    "negation benchmark": Table(sample("benchmark/questions.csv"), benchmark, ["label"], True),
    "negation cues": Table(pl.DataFrame(CUES), labelled_cues, [], has_order=True),
    "negation review": Table(
        sample("negation-sheets/sample-pairs-review.csv"), reviewed, ["decision"]
    ),
    "negation annotator": Table(
        with_gaps(sample("negation-sheets/sample-pairs-annotator1.csv"), "answer"),
        annotations,
        ["id", "answer"],
    ),
}
