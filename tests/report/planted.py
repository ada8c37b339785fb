"""A run's folder with planted results, from which the page is written without a workflow."""

import json
from dataclasses import replace
from itertools import product

import polars as pl
from matplotlib.figure import Figure
from support import ROOT

from rashisa.app.graph import in_order
from rashisa.app.page import write_report
from rashisa.app.status import Lacking, Setting, StudyStatus, TableStatus, companions
from rashisa.app.targets import TEMPLATES
from rashisa.files.documents import read_yaml
from rashisa.report.claims import Part, judge_study
from rashisa.report.figures import DOTS_PER_INCH
from rashisa.report.papers import Criteria, Paper
from rashisa.report.tables import write_table
from rashisa.scorecard.figures import scorecard_figure
from rashisa.scorecard.rows import ROWS

CRITERIA = read_yaml(ROOT / "resources/claims.yaml", Criteria, keep_order=True)
HOSTILE = "<script>1</script>"
MISSING = "resources/data/npcmj/* is missing."
FAILED = "read_corpus failed. Its log: results/planted/reading/logs/read_corpus.log"
IN_OUR_SENTENCES = "people, in model-written sentences"


def paper(study):
    return read_yaml(ROOT / f"resources/papers/{study}.yaml", Paper, keep_order=True)


def with_figures(rows, *names):
    """Every figure is different, so that one in the wrong cell shows."""
    table, place = pl.DataFrame(rows), pl.int_range(pl.len()) / 1000
    ends = {"": 0, "_low": -0.1, "_high": 0.1}
    return table.with_columns(
        (place + number / 10 + shift).alias(name + end)
        for number, name in enumerate(names, 1)
        for end, shift in ends.items()
    )


def published_keys(study, table, *keys):
    """The paper's own rows, so that ours share their cells as in a run of the paper's config."""
    header, *lines = paper(study).tables[table].published
    return pl.DataFrame(lines, header, orient="row").select(keys).to_dicts()


def misuse_tables(origin):
    surveyed = published_keys("misuse", "alignment", "item_set", "context", "model", "tuning")[:-1]
    surveyed.append(surveyed[0] | {"tuning": "dpo"})
    surveyed.append(surveyed[0] | {"tuning": "none_nf4"})
    examples = [row | {"item_set": "paper", "origin": IN_OUR_SENTENCES} for row in surveyed[:4]]
    rows = [*examples, *(row | {"origin": origin} for row in surveyed)]
    pairs = published_keys("misuse", "items", "misuse", "correct", "q_human")[::3]
    models = [*dict.fromkeys(row["model"] for row in surveyed), HOSTILE]
    items = [
        pair
        | {"model": model, "tuning": "none", "context": "left", "item_set": name, "origin": own}
        for pair, model in product(pairs, models)
        for name, own in [("paper", IN_OUR_SENTENCES), ("survey", origin)]
    ]
    return {
        "alignment": with_figures(rows, "mean_q_human", "mean_q", "pearson", "spearman", "ceiling"),
        "items": with_figures(items, "q").drop("q_low", "q_high"),
    }


def distance_table():
    rows = published_keys("survey", "distance", "representation", "estimate", "questions", "noise")
    rows += [row | {"estimate": "exact"} for row in rows if row["representation"] == "individual"]
    return with_figures(
        [row | {"origin": "simulated"} for row in rows], "l2", "entropy", "unparsed"
    )


def scorecard_table():
    known = {"step": None, "baseline": 0.0, "human": 0.9, "n": 40, "note": None, "origin": "people"}
    rows = [
        known | {"model": model, "study": row.study, "measure": row.measure}
        for model, row in product(["lab/日本語-1b", "masked"], ROWS)
    ]
    is_blank = (pl.col("model") == "masked") & (pl.col("study") == "style")
    return with_figures(rows, "value").with_columns(
        pl.when(~is_blank).then(pl.col("value", "value_low", "value_high")),
        step=pl.lit(None, pl.Int64),
        note=pl.when(is_blank).then(pl.lit("A masked model cannot generate text.")),
    )


class Run:
    def __init__(self, folder):
        self.folder, self.statuses = folder, []

    def _place(self, study, kind, name, sources):
        path = self.folder / study / kind / name
        path.parent.mkdir(parents=True, exist_ok=True)
        provenance = {
            "sources": sources,
            "models": {},
            "jobs": {"a": {"device": "CPU", "seconds": 1}},
        }
        for file in companions(str(path)):
            (self.folder / file).write_text(json.dumps(provenance))
        return path

    def table(self, study, name, rows, source="people"):
        sources = {"data": {"credit": HOSTILE, "licence": "", "origin": source}}
        write_table(rows, path := self._place(study, "tables", f"{name}.csv", sources))
        return TableStatus(str(path), [], [])

    def figure(self, study, name, drawn_from, figure=None):
        path = self._place(study, "figures", f"{name}.png", {})
        (figure or Figure((11, 3))).savefig(path, dpi=DOTS_PER_INCH)
        return TableStatus(str(path), [], [], drawn_from=[drawn_from.path])

    def absent(self, study, name, waits_for=(), absent=None):
        return TableStatus(f"{self.folder}/{study}/tables/{name}.csv", list(waits_for), [], absent)

    def add(self, study, results, evidence=None, **details):
        status = StudyStatus(study, results, [], in_order(paper(study)), None)
        if evidence is not None:
            file = self.folder / f"{study}-verdicts.json"
            file.write_text(json.dumps(judge_study(CRITERIA, study, evidence)))
            status = replace(status, verdicts=str(file))
        self.statuses.append(replace(status, **details))

    def add_scorecard(self):
        table = self.table("scorecard", "scorecard", rows := scorecard_table())
        self.add(
            "scorecard",
            [table, self.figure("scorecard", "scorecard", table, scorecard_figure(rows))],
        )

    def add_misuse(self, origin="people"):
        """Its claims' intervals say: supported, contradicted and inconclusive."""
        tables = [self.table("misuse", name, rows) for name, rows in misuse_tables(origin).items()]
        evidence = {
            "models_prefer_correct": [Part("untuned models", [0.2], 0.01)],
            "correlation_is_low": [Part("untuned models", [0.8], 0.01)],
            "tuning_raises_correlation": [
                Part("dpo", [0.01], 0.05),
                Part("sft_misuse", [0.2], 0.01),
            ],
        }
        settings = [Setting("misuse.models", HOSTILE, "llm-jp/llm-jp-3.1-13b, Qwen/Qwen2.5-14B")]
        figure = self.figure("misuse", "agreement", tables[1])
        self.add("misuse", [*tables, figure], evidence, settings=settings, differences=["models"])

    def add_survey(self, source="model-written"):
        table = self.table("survey", "distance", distance_table(), source)
        evidence = {"written_beats_individual": [Part("individual - categorical", [0.1], 0.01)]}
        lacks = {"id_does_not_help": Lacking(["with_id in survey.representations"], True)}
        lacks["noise_helps_unseen"] = Lacking(["small or medium in survey.noise"], True)
        self.add("survey", [table, self.figure("survey", "noise", table)], evidence, lacks=lacks)

    def add_waiting_and_failed(self):
        lacking = Lacking(["licensed data (resources/data/npcmj/*)"])
        lacks = dict.fromkeys(CRITERIA.studies["style"].claims, lacking)
        self.add("style", [self.absent("style", "accuracy", [MISSING])], {}, lacks=lacks)
        self.add("reading", [self.absent("reading", "untuned", absent=FAILED)])

    def write(self):
        page, claims = self.folder / "report.html", self.folder / "claims.csv"
        templates = [ROOT / "resources" / name for name in TEMPLATES]
        manuals, terms = list(ROOT.glob("docs/*.md")), ROOT / "docs/terms.md"
        write_report(templates, terms, manuals, CRITERIA, "planted", self.statuses, page, claims)
        return page

    def claims(self):
        self.write()
        return {row["claim"]: row for row in pl.read_csv(self.folder / "claims.csv").to_dicts()}
