"""Word pairs, which stay the same whichever form is the correct one."""

import polars as pl

BLANK = "****"
PAIR = ["misuse", "correct"]
SENTENCE = [*PAIR, "left", "right"]
UNORDERED = pl.concat_list(PAIR).list.sort().list.join("\0").alias("pair")
MARKED = pl.format("{}<{}/{}>{}", "left", *PAIR, "right").alias("sentence")
"""A correction as the classifier and the labellers see it."""
