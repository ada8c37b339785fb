"""Write the demo's treebank, reading tables, survey and filled sheets. None comes from people."""

import csv
import json
import math
import random
import re
from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path

import polars as pl
import yaml

from rashisa.misuse.corpus import correction_id
from rashisa.misuse.corrections import derive
from rashisa.misuse.items import read_carriers
from rashisa.negation.annotation import allowed_answers, to_annotate
from rashisa.negation.benchmarks import sentence_batches
from rashisa.negation.cues import cue_column
from rashisa.negation.items import draw_items, write_items
from rashisa.negation.review import review_rows
from rashisa.negation.rules import find_cues
from rashisa.negation.settings import ANNOTATORS, Benchmark

HERE = Path(__file__).parent
PEOPLE = ["先生", "学生", "母", "子供", "友人", "店長", "医者", "隣人", "記者", "祖父"]
PLACES = ["公園", "学校", "駅", "台所", "図書館", "部屋", "会社", "庭"]
TIMES = ["昨日", "今朝", "先週", "毎日", "去年"]
ADJECTIVES = ["古い", "新しい", "大きい", "珍しい", "美しい", "安い"]
ADVERBS = ["ゆっくり", "すぐ", "また", "たぶん", "やっと"]
CONJUNCTIONS = ["しかし", "そして", "だから"]
# Each verb's stem, which takes た, て and ます alike, with its objects.
VERBS = {
    "食べ": ["パン", "りんご", "魚"],
    "見": ["写真", "地図", "絵"],
    "調べ": ["言葉", "地図", "資料"],
    "借り": ["本", "傘", "自転車"],
    "開け": ["窓", "箱", "手紙"],
    "片付け": ["机", "箱", "皿"],
}
ENDINGS = ["(AXD た)", "(AX ます)", "(AX まし) (AXD た)", "(NEG なかっ) (AXD た)"]
SENTENCES, READERS, SEGMENTS_A_LINE, RESPONDENTS = 700, 8, 7, 12
# Each question's options, and the log odds of one option against the one before it for young men.
SURVEY = {
    "ゲームをしますか。": (["はい", "いいえ"], -1.5),
    "夜ふかしをしますか。": (["はい", "いいえ"], -0.5),
    "バイクに乗りますか。": (["はい", "いいえ"], 1.0),
    "朝食は何ですか。": (["なし", "パン", "ごはん"], -0.3),
    "よく散歩しますか。": (["しない", "時々", "毎日"], -1.0),
}
GROUP_SIZE = 130


def maybe(chance: float, text: str) -> str:
    return text if random.random() < chance else ""


def phrase(nouns: list[str], particle: str, modifier: str = "") -> str:
    return f"(PP (NP {modifier} (N {random.choice(nouns)})) (P {particle}))"


def predicate() -> str:
    verb = random.choice(list(VERBS))
    modifier = random.choice(
        ["", "", f"(IP-REL (ADJI {random.choice(ADJECTIVES)}))", phrase(PEOPLE, "の"), "(D その)"]
    )
    place = maybe(0.4, phrase(PLACES, "で"))
    adverb = maybe(0.25, f"(ADVP (ADV {random.choice(ADVERBS)}))")
    return f"{place} {phrase(VERBS[verb], 'を', modifier)} {adverb} (VB {verb})"


def sentence() -> str:
    parts = [
        maybe(0.15, f"(CONJ {random.choice(CONJUNCTIONS)}) (PU 、)"),
        maybe(0.3, f"(NP-TMP (N {random.choice(TIMES)})) {maybe(0.5, '(PU 、)')}"),
        phrase(PEOPLE, random.choice("ははがも"), maybe(0.2, f"(IP-REL {predicate()} (AXD た))")),
        maybe(0.3, f"(IP-ADV {predicate()} (P て)) {maybe(0.7, '(PU 、)')}"),
        f"{predicate()} {random.choice(ENDINGS)} (PU 。)",
    ]
    return f"(IP-MAT {' '.join(' '.join(parts).split())})"


def write_csv(path: Path, rows: list[dict[str, object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def write_reading() -> None:
    """Times grow with length and differ by reader. Surprisal has no effect on them."""
    passages = [line.split() for line in (HERE / "passages.txt").read_text("utf-8").splitlines()]
    characters = Counter("".join(segment for passage in passages for segment in passage))
    words: list[dict[str, object]] = []
    times: list[dict[str, object]] = []
    pace = [random.gauss(0, 0.15) for _ in range(READERS)]
    order = [random.sample(range(1, len(passages) + 1), len(passages)) for _ in range(READERS)]
    for article, passage in enumerate(passages, 1):
        for at, segment in enumerate(passage):
            line, place = divmod(at, SEGMENTS_A_LINE)
            from_end = min(SEGMENTS_A_LINE, len(passage) - line * SEGMENTS_A_LINE) - place
            key = {"article": article, "word_id": at + 1}
            freq = sum(math.log(characters[character]) for character in segment) / len(segment)
            words.append(
                key
                | {"surface": segment, "lineN": line + 1, "segmentN": place + 1}
                | {"is_first": int(place == 0), "is_last": int(from_end == 1)}
                | {"is_second_last": int(from_end == 2), "length": len(segment)}
                | {"freq": round(freq, 2)}
            )
            for reader in range(READERS):
                first = math.exp(5.1 + 0.07 * len(segment) + pace[reader] + random.gauss(0, 0.3))
                first *= random.random() > 0.1
                total = first * (1 + random.expovariate(2) * (random.random() < 0.3))
                times.append(
                    {"subj": f"simulated-{reader + 1}", **key}
                    | {"screenN": order[reader][article - 1]}
                    | {"fpt": round(first), "total": round(total)}
                )
    write_csv(HERE / "reading/words.csv", words)
    write_csv(HERE / "reading/times.csv", times)


def write_misuse() -> None:
    """corrections.txt is model-written and model-labelled. The respondents are simulated."""
    pairs, labels, questions = [], [], []
    for line in (HERE / "corrections.txt").read_text("utf-8").splitlines():
        kind, marked = line.split()
        before, after = (re.sub(r"<(.+)/(.+)>", side, marked) for side in (r"\1", r"\2"))
        pairs.append({"pre_text": before, "post_text": after})
        correction = derive(before, after)[0]
        label = {"C": "CognitiveError", "K": "KeystrokeError"}[kind]
        labels.append({"id": correction_id(correction), "sentence": marked, "label": label})
        if kind == "C":
            questions.append({"id": labels[-1]["id"], **correction._asdict(), "check": False})
    checks = read_carriers(HERE.parent / "misuse/checks.tsv").to_dicts()
    questions += [{"id": f"check{n}", **check, "check": True} for n, check in enumerate(checks)]
    ease = [0.98 if question["check"] else random.uniform(0.2, 0.95) for question in questions]
    answers: list[dict[str, object]] = []
    for respondent in range(1, RESPONDENTS + 1):
        seconds = random.randint(200, 900)
        for question, chance in zip(questions, ease, strict=True):
            right = random.random() < (0.3 if respondent == 1 else chance)  # one is careless
            answers.append(
                {"respondent": f"simulated-{respondent}", "question": question["id"]}
                | {"answer": question["correct" if right else "misuse"], "seconds": seconds}
            )
    for name, rows in [("pairs/pairs", pairs), ("answers/questions", questions)]:
        lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        (HERE / f"misuse-{name}.jsonl").write_text("".join(lines), "utf-8")
    write_csv(HERE / "misuse-labels/development.csv", labels[::4])
    write_csv(HERE / "misuse-labels/audit.csv", labels)
    write_csv(HERE / "misuse-answers/answers.csv", answers)


def write_negation() -> None:
    """removals.tsv is model-written and model-labelled. Simulated annotators mostly follow it."""
    lines = (HERE / "removals.tsv").read_text("utf-8").splitlines()[1:]
    removals = {sentence: rest for sentence, *rest in (line.split("\t") for line in lines)}
    config = yaml.safe_load((HERE.parents[1] / "config/demo.yaml").read_bytes())
    for name, entry in config["negation"]["benchmarks"].items():
        benchmark, stem = Benchmark(**entry), HERE / "negation-sheets" / name
        file = HERE / "benchmark" / entry["files"][0]
        rows = pl.concat(sentence_batches([file], benchmark.texts))
        rows = rows.with_columns(cue_column([find_cues(text) for text in rows["text"]]))
        items = [
            replace(item, edited=removals.get(item.sentence, [None])[0])
            for item in draw_items({0: file}, benchmark.texts, benchmark.task, rows, seed=0)
        ]
        decisions = pl.Series(["keep" if item.edited else None for item in items])
        review_rows(items).with_columns(decision=decisions).write_csv(f"{stem}-review.csv")
        mixed = to_annotate([item for item in items if item.edited], 0.2, seed=0)
        write_items(mixed, Path(f"{stem}-key.jsonl"))
        allowed = allowed_answers(benchmark.task.type, len(benchmark.task.choices))
        for number in range(1, ANNOTATORS + 1):
            answers: list[dict[str, object]] = []
            for item in mixed:
                right = removals[item.sentence][1] if item.edited else round(float(item.label[0]))
                answer = random.choice(allowed) if random.random() < 0.1 else right
                answers.append({"id": item.id, "answer": answer})
            write_csv(Path(f"{stem}-annotator{number}.csv"), answers)


def write_survey() -> None:
    """The questions are model-written. Women and older people lean towards the later options."""
    answers: list[dict[str, object]] = []
    for sex, age in product(["男性", "女性"], ["20代", "60代"]):
        lean = 0.5 * (sex == "女性") + 1.0 * (age == "60代")
        for _ in range(GROUP_SIZE):
            row: dict[str, object] = {"性別": sex, "年代": age}
            for question, (options, start) in SURVEY.items():
                weights = [math.exp((start + lean) * place) for place in range(len(options))]
                row[question] = random.choices(range(1, len(options) + 1), weights)[0]
            answers.append(row)
    questions = [{"question": q, "options": "|".join(own)} for q, (own, _) in SURVEY.items()]
    write_csv(HERE / "survey/questions.csv", [*questions])
    write_csv(HERE / "survey/answers.csv", answers)


if __name__ == "__main__":
    random.seed(0)
    trees = (f"( {sentence()} (ID {number}_sample))\n" for number in range(1, SENTENCES + 1))
    (HERE / "treebank/sample.psd").write_text("".join(trees), "utf-8")
    write_reading()
    write_misuse()
    write_negation()
    write_survey()
