"""The occurrences of the four stylometric features in each sentence."""

from itertools import pairwise

import polars as pl

from rashisa.text.morphology import analyse

FEATURES = ["comma", "function_words", "pos_bigram", "postposition_bigram"]
DOCUMENT = "document"
"""The column that numbers a sentence's document, in a corpus that has documents."""
COMMAS = {"、", "，"}
POSTPOSITIONS = {"助詞", "助動詞"}
FUNCTION_WORDS = POSTPOSITIONS | {"接続詞", "副詞", "連体詞", "代名詞", "感動詞"}


def sentence_features(text: str) -> dict[str, list[str]]:
    morphemes = analyse(text)
    tags = ["-".join(level for level in m.pos if level != "*") for m in morphemes]
    postpositions = [m.surface for m in morphemes if m.pos[0] in POSTPOSITIONS]
    return {
        "comma": [a.surface for a, b in pairwise(morphemes) if b.surface in COMMAS],
        "function_words": [m.surface for m in morphemes if m.pos[0] in FUNCTION_WORDS],
        "pos_bigram": [" ".join(pair) for pair in pairwise(tags)],
        "postposition_bigram": [" ".join(pair) for pair in pairwise(postpositions)],
    }


def feature_table(texts: list[str]) -> pl.DataFrame:
    """Spaces are removed from every text, because a treebank's sentences have none."""
    rows = (sentence_features(text.replace(" ", "")) for text in texts)
    return pl.DataFrame(rows, dict.fromkeys(FEATURES, pl.List(pl.String)))


def corpus_features(sentences: pl.DataFrame) -> pl.DataFrame:
    """The features of the column `text`, with each sentence's document if the corpus has them."""
    features = feature_table(sentences["text"].to_list())
    return features.with_columns(sentences[DOCUMENT]) if DOCUMENT in sentences else features
