"""The rows of the negation study's tables that each claim rests on."""

from typing import Any

import polars as pl

from rashisa.report.cited import Cited, Tables


def cited(tables: Tables, scope: dict[str, Any]) -> dict[str, Cited]:
    counted = (
        tables["frequency"].select("dataset", "detector").rows() if "frequency" in tables else []
    )

    def first_read(datasets: list[str]) -> list[tuple[str, str]]:
        pairs = ((name, detector) for name in datasets for detector in scope["detectors"])
        return [pair for pair in pairs if pair in counted][:1]

    def rows_of(pairs: list[tuple[str, str]]) -> pl.Expr:
        each = ((pl.col("dataset") == name) & (pl.col("detector") == by) for name, by in pairs)
        return pl.any_horizontal(False, *each)

    general = first_read(scope["general_text"])
    compared = general + [(name, detector) for _, detector in general for name in scope["jglue"]]
    jglue = [pair for name in scope["jglue"] for pair in first_read([name])]
    judged = pl.col("dataset").is_in(scope["judged"]) & (pl.col("position") == "all")
    return {
        "less_than_general_text": Cited("frequency", rows_of(compared), ["share"]),
        "auxiliaries_dominate": Cited(
            "pos", rows_of(jglue) & (pl.col("pos") == "助動詞"), ["share"]
        ),
        "most_cues_matter": Cited("importance", judged, ["important"]),
    }
