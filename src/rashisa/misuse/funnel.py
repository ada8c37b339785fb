"""How many rows are left after each step, beside the paper's counts."""

import polars as pl

# The first is the paper's "about 290,000".
PUBLISHED = {"kanji_conversions": 290_000, "cognitive": 161_103, "not_already_mentioned": 81_517}


def funnel_table(counts: dict[str, int]) -> pl.DataFrame:
    rows = [(step, count, PUBLISHED.get(step)) for step, count in counts.items()]
    return pl.DataFrame(
        rows, {"step": pl.String, "rows": pl.Int64, "paper_rows": pl.Int64}, orient="row"
    )
