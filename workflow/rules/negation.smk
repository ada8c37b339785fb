from rashisa.app.corpora import Corpora

NEGATION = f"{RESULTS}/negation"
corpora = Corpora(sources, NEGATION)


include: "negation/detection.smk"
include: "negation/importance.smk"


targets.evidence["negation"] = {
    "counts": COUNTS,
    "importance": [f"{NEGATION}/tables/importance.csv"] * bool(judged),
}
targets.check_data(
    *["read_benchmark", "check_benchmark", "mix_items", "judge_importance"],
    *["gather_labels"] * bool(cue_labels),
    before=dict.fromkeys(
        ["detect_by_rules", "detect_by_bert", "count_cues", "draw_items"], checked
    ),
)
