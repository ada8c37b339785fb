import polars as pl

from rashisa.lm.model import load
from rashisa.lm.tuning import tune_on_answers


def test_a_text_file_and_a_hub_model_join_as_corpora(project):
    (project / "resources/data/essays").mkdir(parents=True)
    (project / "resources/data/essays/a.txt").write_text(
        "ええと、雨です。ええと、雪です。\n\n" * 100
    )
    model = load(project / "tiny", "float32")
    examples = [("", "雨だ。"), ("", "雪だ。")]
    tune_on_answers(model, examples, work=project / "work", max_steps=120, learning_rate=0.01)
    model.network.save_pretrained(project / "tiny")
    texts = {"essays": {"source": "essays", "file": "a.txt"}}
    project.configure({"style": {"texts": texts, "hub_models": ["tiny"]}})
    assert "train_network" not in project.planned("style")
    project.run("style")
    sampled = pl.read_parquet(project / "results/demo/style/sentences/tiny.parquet")["text"]
    assert 100 < (sampled == "雨だ。").sum() < 200
    table = pl.read_csv(project / "results/demo/style/tables/accuracy.csv")
    rows = dict(
        table.filter(features="all", sentences_per_sample=1).select("model", "accuracy").rows()
    )
    assert set(rows) == {"lstm", "bigram", "essays", "tiny", "human"}
    assert min(rows["essays"], rows["tiny"]) > 0.95
