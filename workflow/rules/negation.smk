from rashisa.app.corpora import Corpora

NEGATION = f"{RESULTS}/negation"
corpora = Corpora(sources, NEGATION)


include: "negation/detection.smk"
include: "negation/importance.smk"


targets.evidence["negation"] = {
    "counts": COUNTS,
    "importance": [f"{NEGATION}/tables/importance.csv"] * bool(judged),
}
