"""Simulated data in each source's release format, made from the model-written samples."""

import json
import math
import random
import re
import tarfile
import zipfile
from io import BytesIO

import polars as pl
from support import ROOT

from rashisa.negation.rules import find_cues
from rashisa.survey.respondents import personas_from_margins
from rashisa.text.morphology import analyse
from rashisa.text.treebank import read_trees

SAMPLES = ROOT / "resources/samples"
ROWS, CORRECTIONS, PERSONAS_A_FILE = 40, 240, 60
KANJI_WORD = re.compile("[一-龥]{2,}")


def _sentences(count):
    trees = read_trees(SAMPLES / "treebank/sample.psd")
    return random.sample(["".join(tree.words) for tree in trees], count)


def _json_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def jwtd(_file):
    """Each error puts a random kanji into a word. The rows of `gold` come without diffs."""
    sentences = [text for text in _sentences(700) if KANJI_WORD.search(text, 10)][:CORRECTIONS]
    kanji, rows = sorted(set("".join(KANJI_WORD.findall("".join(sentences))))), []
    for page, text in enumerate(sentences):
        word = KANJI_WORD.search(text, 10)
        error = random.choice([k for k in kanji if k != word[0][0]]) + word[0][1:]
        category = random.choice(["kanji-conversion_a", "kanji-conversion_b", "substitution"])
        rows.append(
            {"page": str(page), "title": "例", "pre_rev": "1", "post_rev": "2", "post_text": text}
            | {"pre_text": text[: word.start()] + error + text[word.end() :]}
            | {"diffs": [{"pre_str": error, "post_str": word[0], "category": category}]}
        )
    gold = (SAMPLES / "misuse-pairs/pairs.jsonl").read_bytes()
    parts = {"train": _json_lines(rows[20:]), "test": _json_lines(rows[:20]), "gold": gold}
    with tarfile.open(fileobj=(archive := BytesIO()), mode="w:gz") as tar:
        for name, content in parts.items():
            member = tarfile.TarInfo(f"jwtd_v2.0/{name}.jsonl")
            member.size = len(content)
            tar.addfile(member, BytesIO(content))
    return archive.getvalue()


def jcola(_file):
    return _json_lines(
        {"uid": at, "source": f"book_{at % 5}", "label": 1, "sentence": text, "original": text}
        for at, text in enumerate(_sentences(ROWS))
    )


def _squad_article(number, texts):
    title = f"記事{number}"
    answer = {"text": texts[0][:2], "answer_start": len(f"{title} [SEP] ")}
    question = {"question": texts[2].replace("。", "か。"), "id": f"a{number}p0q0"}
    paragraph = {"context": f"{title} [SEP] {texts[0]}{texts[1]}"}
    paragraph["qas"] = [question | {"answers": [answer], "is_impossible": False}]
    return {"title": title, "paragraphs": [paragraph]}


def jglue(file):
    rows = list(enumerate(zip(*(_sentences(ROWS) for _ in range(3)), strict=True)))
    if file.startswith("jsquad"):
        return json.dumps({"data": [_squad_article(*row) for row in rows]}).encode()
    if file.startswith("jcommonsenseqa"):
        options = {f"choice{at}": text for at, text in enumerate(["朝", "昼", "夜", "春", "秋"])}
        return _json_lines(
            {"q_id": at, "question": f"{texts[0]}いつ？"} | options | {"label": random.randrange(5)}
            for at, texts in rows
        )
    is_similarity = file.startswith("jsts")
    labels = [0.0, 1.4, 3.0, 4.8] if is_similarity else ["entailment", "contradiction", "neutral"]
    return _json_lines(
        {"sentence_pair_id": str(at), "yjcaptions_id": f"{100 + at // 2}-{at}-{at + 1}"}
        | {"sentence1": texts[0], "sentence2": texts[1], "label": random.choice(labels)}
        for at, texts in rows
    )


def personas(_file):
    margins, seed = ROOT / "resources/survey/margins.yaml", random.randrange(2**32)
    people = personas_from_margins(margins, PERSONAS_A_FILE, seed)
    people = people.with_columns(prefecture=pl.lit("東京都"), persona=pl.lit("架空の人物です。"))
    people.write_parquet(content := BytesIO())
    return content.getvalue()


def eyetrack_segments():
    """The sample passages under the release's names. The first line of each is its title."""
    return pl.read_csv(SAMPLES / "reading/words.csv").with_columns(
        number="article",
        article=pl.format("0000{}_A_PN1a_0000{}_A_1", "article", "article"),
        sample_screen=pl.format("A_{}", 8 + pl.col("article")),
        articleN="article",
        metadata=pl.when(pl.col("word_id") < 3).then(pl.lit("titleBlock")).otherwise(pl.lit("")),
        count_ave_kika="freq",
    )


def bccwj_eyetrack(file):
    """Factors are codes in the order of their labels, the text is masked, and a skip is 0."""
    measure, suffix = file.split(".")
    times = pl.read_csv(SAMPLES / "reading/times.csv").rename({"article": "number"})
    flags = ["is_first", "is_last", "is_second_last"]
    coded = ["article", "metadata", "subj", "sample_screen", *flags]
    rows = times.join(eyetrack_segments(), ["number", "word_id"]).with_columns(
        pl.col(flags).replace_strict({0: "FALSE", 1: "TRUE"})
    )
    labels = {name: sorted(set(rows[name])) for name in coded}
    rows = rows.select(
        pl.col(measure).log(10).replace(-math.inf, None).alias("logtime"),
        pl.lit("_").alias("surface"),
        pl.col(measure).alias("time"),
        *(pl.col(name).rank("dense") for name in coded),
        *["length", "articleN", "screenN", "lineN", "segmentN", "count_ave_kika"],
    )
    if suffix == "csv":
        return rows.write_csv(null_value="-Infinity").encode()
    return "".join(
        f"{rows.columns.index(name)}\t{name}\t{label}\t{code}\n"
        for name in coded
        for code, label in enumerate(labels[name], 1)
    ).encode()


def jnli_neg(_file):
    """Each original item is followed by the same item with a negated hypothesis."""
    rows, labels = [], ["entailment", "contradiction", "neutral"]
    for group, text in enumerate(_sentences(ROWS // 4)):
        cue = {"neg_id_in_jnli_sentence": 0, "neg_position": random.choice(["mid", "end"])}
        for place, (kind, hypothesis) in enumerate(
            {"original": text, "h_neg": f"{text[:-1]}のではない。"}.items()
        ):
            label = random.choice(labels)
            row = {"id": len(rows), "jnli_sentence_pair_id": group, "pair_id_in_group": place}
            row |= {"type": kind, "gold_label": label, "sentence1": {"sentence": text, "neg": None}}
            row["sentence2"] = {"sentence": hypothesis, "neg": cue if place else None}
            row["annotator_labels"] = {n: 3 * (n == label) for n in labels} if place else None
            rows.append(row)
    return _json_lines(rows)


PUBLIC = {"jwtd": jwtd, "jcola": jcola, "jglue": jglue, "personas": personas}
PUBLIC |= {"bccwj-eyetrack": bccwj_eyetrack, "jnli-neg": jnli_neg}


def _short_units(sample, sentences):
    for text in sentences:
        for at, morpheme in enumerate(analyse(text)):
            cells = [""] * 25
            cells[:2], cells[9], cells[22] = ["PB", sample], "I" if at else "B", morpheme.surface
            yield "\t".join(cells) + "\r\n"


def save_licensed(data_dir):
    for name in ["npcmj", "bccwj", "bccwj-neg"]:
        (data_dir / name).mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(data_dir / "npcmj/npcmj.zip", "w") as archive:
        archive.write(SAMPLES / "treebank/sample.psd", "npcmj/sample.psd")
    for register in ["PB", "PM", "PN"]:
        lines = (line for n in range(4) for line in _short_units(f"{register}{n}", _sentences(10)))
        (data_dir / f"bccwj/{register}.txt").write_text("".join(lines))
    labelled = (
        {"document": at // 4, "text": text}
        | {"cues": [{"start": cue.start, "end": cue.end} for cue in find_cues(text)]}
        for at, text in enumerate(_sentences(2 * ROWS))
    )
    (data_dir / "bccwj-neg/cues.jsonl").write_bytes(_json_lines(labelled))
