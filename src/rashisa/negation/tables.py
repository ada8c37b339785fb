"""Tables 1 to 3 of the paper, and the cues that those leave out."""

import polars as pl

from rashisa.negation.cues import PAPERS_KIND
from rashisa.stats.shares import part_columns, ratio_columns

PARTS_OF_SPEECH = ["助動詞", "接頭辞", "形容詞", "名詞"]
OTHER = "その他"


def by_document(sentences: pl.LazyFrame) -> pl.DataFrame:
    """Count what the tables need. The memory used grows with documents, and not with sentences."""

    def count(condition: pl.Expr) -> pl.Expr:
        return pl.col("cues").list.eval(condition).list.sum()

    pos, final = (pl.element().struct.field(name) for name in ("pos", "final"))
    counts = sentences.select(
        "document",
        "morphemes",
        sentences=pl.lit(1),
        cues=pl.col("cues").list.len(),
        negated=pl.col("cues").list.len() > 0,
        final=count(final),
        medial=count(~final),
        **{name: count(pos == name) for name in PARTS_OF_SPEECH},
        **{OTHER: count(~pos.is_in(PARTS_OF_SPEECH))},
    )
    totals = counts.group_by("document").agg(pl.all().cast(pl.Int64).sum())
    return totals.collect(engine="streaming").sort("document")


def frequency(documents: pl.DataFrame, seed: int) -> pl.DataFrame:
    totals = documents.select(pl.sum("cues", "negated", "sentences"), documents=pl.len())
    rates = part_columns("share", documents["negated"], documents["sentences"], seed)
    rates |= ratio_columns(
        "cues_per_1000_morphemes", 1000 * documents["cues"], documents["morphemes"], seed
    )
    return totals.hstack(pl.DataFrame([rates], dict.fromkeys(rates, pl.Float64)))


def _shares(documents: pl.DataFrame, name: str, values: list[str], seed: int) -> pl.DataFrame:
    """The shares are blank for a data set that has no cue."""
    negated = documents.filter(pl.col("cues") > 0)
    rows = [
        {name: value, "cues": negated[value].sum()}
        | part_columns("share", negated[value], negated["cues"], seed)
        for value in values
    ]
    return pl.DataFrame(rows).cast(dict.fromkeys(["share", "share_low", "share_high"], pl.Float64))


def parts_of_speech(documents: pl.DataFrame, seed: int) -> pl.DataFrame:
    return _shares(documents, "pos", [*PARTS_OF_SPEECH, OTHER], seed)


def positions(documents: pl.DataFrame, seed: int) -> pl.DataFrame:
    return _shares(documents, "position", ["final", "medial"], seed)


def further_cues(sentences: pl.LazyFrame, kinds: list[str], seed: int) -> pl.DataFrame:
    """Return a row for each further kind, and one for all of them together with the paper's."""
    sets = {kind: [kind] for kind in kinds} | {"all": [PAPERS_KIND, *kinds]}
    rows = []
    for name, counted in sets.items():
        cues = pl.col("kinds").list.eval(pl.element().is_in(counted)).list.sum()
        counts = sentences.select("document", cues=cues, negated=cues > 0, sentences=1)
        documents = counts.group_by("document").agg(pl.all().cast(pl.Int64).sum())
        found = documents.collect(engine="streaming").sort("document")
        shares = part_columns("share", found["negated"], found["sentences"], seed)
        rows.append({"kind": name} | found.drop("document").sum().row(0, named=True) | shares)
    return pl.DataFrame(rows)
