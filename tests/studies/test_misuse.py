import polars as pl
import pytest
from support import ROOT

from rashisa.lm.scoring import score_choices
from rashisa.misuse.items import read_items
from rashisa.misuse.preference import score_sentences
from rashisa.misuse.tables import alignment_table, item_table

RESOURCES = ROOT / "resources/misuse"


@pytest.fixture
def items():
    return read_items(RESOURCES / "agency.tsv", RESOURCES / "carriers.tsv", "people").with_columns(
        item_set=pl.lit("agency")
    )


def test_the_agencys_figures_are_each_pairs_latest(data, items):
    published = pl.read_csv(
        data / "published/wording-survey.tsv", separator="\t", infer_schema_length=None
    )
    latest = published.sort("fiscal_year").unique("item", keep="last")
    expected = set(latest.select("variant", "standard", "q_human").rows())
    assert set(items.select("misuse", "correct", "q_human").rows()) == expected
    assert len(expected) == 33


def test_a_model_with_peoples_preferences_aligns_and_nested_pairs_are_left_out(items):
    nested = pl.col("correct") == "采配を振る"
    scores = items.select(
        *["misuse", "correct", "left", "right"],
        log_odds=pl.when(nested)
        .then(9)
        .otherwise((pl.col("q_human") / (1 - pl.col("q_human"))).log()),
        nested=nested,
        cut_tokens=0,
        unknown_tokens=0,
        model=pl.lit("planted"),
        tuning=pl.lit("none"),
        context=pl.lit("left"),
        seed=0,
    )
    (row,) = alignment_table(item_table(items, scores), items, seed=0).to_dicts()
    assert (row["n"], row["dropped_nested"]) == (32, 1)
    assert row["mean_q"] == pytest.approx(row["mean_q_human"])
    assert (row["pearson_low"], row["spearman"]) == pytest.approx((1, 1))


def test_log_odds_favour_the_correct_form_and_both_adds_the_right_side(distilgpt2):
    sentence = {
        "misuse": " pair",
        "correct": " pear",
        "left": "He picked a",
        "right": " from the tree.",
    }
    rows = pl.DataFrame([sentence | {"context": context} for context in ("left", "both")])
    left, both = score_sentences(distilgpt2, rows)["log_odds"]
    ((pear, pair),) = score_choices(distilgpt2, [("He picked a", [" pear", " pair"])])
    assert left == pytest.approx(pear - pair, abs=1e-4)
    assert both > left + 1
