import numpy as np
import polars as pl
import pytest

QUESTIONS = """question,options,column,unseen
猫が好きだ,はい|いいえ,q1,
犬が好きだ,はい|いいえ,q2,
鳥が好きだ,はい|いいえ,q3,1
"""
REAL = {"attributes": ["町"], "held_out_share": 0.5}


def write_survey(folder):
    """In two towns nine in ten agree, and in the other two one in ten."""
    random, towns = np.random.default_rng(0), np.repeat(list("東西南北"), 400)
    chance = np.where(np.isin(towns, ["東", "西"]), 0.9, 0.1)
    answers = {f"q{n}": np.where(random.random(1600) < chance, "はい", "いいえ") for n in (1, 2, 3)}
    table = pl.DataFrame({"id": [f"secret{n}" for n in range(1600)], "町": towns, **answers})
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "questions.csv").write_text(QUESTIONS)
    table.write_csv(folder / "answers.csv")
    return table


def test_a_real_survey_is_learned_judged_on_held_out_people_and_asked_a_new_question(fresh):
    new = [
        {"question": "猫が好きだ", "options": ["はい", "いいえ"], "group": group}
        for group in [{"町": "東"}, {}]
    ] + [{"question": "魚が好きだ", "options": ["はい", "いいえ"], "group": {"町": "北"}}]
    survey = {"real": REAL, "representations": ["answer_probability"], "training": {"steps": 150}}
    survey["predictions"] = {"representation": "answer_probability", "questions": new}
    fresh.configure({"survey": survey})
    assert "own-survey/questions.csv is missing" in fresh.run("survey")
    write_survey(fresh / "resources/data/own-survey")
    fresh.run("survey")
    tables = fresh / "results/demo/survey/tables"
    distance, baselines, predictions = (
        pl.read_csv(tables / f"{name}.csv") for name in ["distance", "baselines", "predictions"]
    )
    assert set(distance["origin"]) == {"the user's own"}
    assert 0 < distance.filter(questions="seen", estimate="exact")["l2"].item() < 0.1
    l2 = dict(baselines.select("baseline", "l2").rows())
    assert 0 < l2["own_sample"] < 0.1 < 0.5 < l2["overall"]
    assert l2["same_options"] < 0.1
    agreeing = predictions.filter(option="はい")
    assert agreeing["share"][:2].to_list() == pytest.approx([0.9, 0.5], abs=0.07)
    assert agreeing.row(2)[:2] == ("魚が好きだ", "町: 北")
    assert not any(b"secret" in f.read_bytes() for f in tables.parent.rglob("*") if f.is_file())


def test_untuned_models_answer_a_users_survey_and_the_scorecards_only_on_request(fresh):
    write_survey(fresh / "resources/data/own-survey")
    survey = {"real": REAL, "representations": [], "untuned_models": ["tiny"]}
    survey["scorecard"] = {"source": "sample-survey", "attributes": ["性別", "年代"]}
    fresh.configure({"survey": survey})
    measures = "results/demo/survey/measures/tiny.parquet"
    assert "tune_on_survey" not in fresh.run("survey", measures)
    table = pl.read_csv(fresh / "results/demo/survey/tables/untuned.csv")
    assert table.select("model", "questions", "n").rows() == [
        ("tiny", "seen", 4),
        ("tiny", "unseen", 2),
    ]
    shares = pl.read_csv(fresh / "results/demo/survey/lists/untuned_shares.csv")
    errors = shares.filter(pl.col("question") != "鳥が好きだ").select(
        pl.col("share") - pl.col("truth")
    )
    assert table["l2"][0] == pytest.approx(errors["share"].abs().mean() * 2**0.5)
    assert pl.read_parquet(fresh / measures).select("name", "n", "origin").rows() == [
        ("distance", 20, "simulated"),
        ("group_correlation", 20, "simulated"),
    ]
