"""Drop the cognitive errors that cannot serve as questions."""

import polars as pl

from rashisa.misuse.settings import Filter
from rashisa.text.morphology import analyse

PROPER_NOUN = "固有名詞"


def _is_proper_noun(left: str, correct: str, right: str) -> bool:
    """The corrected sentence is analysed, because MeCab often mistakes an error for a name."""
    start, end = len(left), len(left) + len(correct)
    morphemes = analyse(left + correct + right)
    return any(m.pos[1] == PROPER_NOUN and m.start < end and start < m.end for m in morphemes)


def apply_filters(rows: pl.DataFrame, settings: Filter) -> tuple[pl.DataFrame, dict[str, int]]:
    """The rows that pass, and how many were left after each filter."""
    rows = rows.filter(pl.col("left").str.len_chars() >= settings.fewest_context_characters)
    funnel = {"long_enough_context": len(rows)}
    if settings.drop_proper_nouns:
        sentences = rows.select("left", "correct", "right").iter_rows()
        rows = rows.filter(
            ~pl.Series([_is_proper_noun(*row) for row in sentences], dtype=pl.Boolean)
        )
    funnel["no_proper_noun"] = len(rows)
    if settings.drop_already_mentioned:
        # If either form already stands in the context, a reader can simply copy it.
        mentions = (
            pl.col("left").str.contains(pl.col(f), literal=True) for f in ("misuse", "correct")
        )
        rows = rows.filter(~pl.any_horizontal(mentions))
    return rows, funnel | {"not_already_mentioned": len(rows)}
