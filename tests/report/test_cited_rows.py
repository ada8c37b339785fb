"""A claim cites the rows that it compares, and no others. test_page.py covers misuse and survey."""

from importlib import import_module
from itertools import product

import polars as pl
from report.planted import CRITERIA


def cited_keys(study, claim, name, table):
    scope = CRITERIA.studies[study].scope
    cited = import_module(f"rashisa.{study}.cited_rows").cited({name: table}, scope)[claim]
    assert cited.table == name
    return table.filter(cited.rows).rows()


def every(**columns):
    return pl.DataFrame(list(product(*columns.values())), list(columns), orient="row")


def test_style_cites_the_largest_samples_of_the_trained_models():
    table = every(
        model=["rnng", "bigram"], sentences_per_sample=["5", "30"], features=["all", "comma"]
    )
    assert cited_keys("style", "models_are_told_apart", "accuracy", table) == [
        ("rnng", "30", "all")
    ]
    assert cited_keys("style", "cag_is_hardest", "accuracy", table) == [("rnng", "30", "comma")]


def test_reading_cites_a_condition_only_if_its_control_ran():
    conditions = ["untuned", "eye_track", "multi_task", "multi_task_random"]
    table = every(condition=conditions, measure=["fpt", "go_past"])
    found = cited_keys("reading", "real_beats_random", "crossvalidated", table)
    assert found == [("multi_task", "fpt"), ("multi_task_random", "fpt")]


def test_negation_cites_the_detector_that_read_the_general_text():
    table = every(dataset=["jsts", "keyaki", "mine"], detector=["rules", "bert"])
    table = table.remove(dataset="keyaki", detector="bert")
    found = cited_keys("negation", "less_than_general_text", "frequency", table)
    assert found == [("jsts", "rules"), ("keyaki", "rules")]
