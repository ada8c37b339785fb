from rashisa.app.corpora import Corpora

NEGATION = f"{RESULTS}/negation"
corpora = Corpora(sources, NEGATION)


include: "negation/detection.smk"
include: "negation/importance.smk"
include: "negation/contrast.smk"


COUNTED = {
    "removal": expand(rules.mix_items.output.counts, dataset=judged),
    "importance": [
        *expand(rules.judge_importance.output.counts, dataset=judged),
        *expand(rules.count_label_changes.output.counts, dataset=importance.contrast_sets),
    ],
}


rule stack_counts:
    input:
        counts=lambda w: available(COUNTED[w.counted]),
    output:
        table=f"{NEGATION}/tables/{{counted}}.csv",
    wildcard_constraints:
        counted="|".join(COUNTED),
    shell:
        CHEAP


targets.deliver(
    expand(rules.stack_counts.output.table, counted=[name for name in COUNTED if COUNTED[name]])
)
targets.evidence["negation"] = {
    "counts": COUNTS,
    # The paper's claim is about the cues that it removed, so no contrast set is evidence for it.
    "importance": expand(rules.judge_importance.output.counts, dataset=judged),
}
targets.check_data(
    *["read_benchmark", "check_benchmark", "mix_items", "judge_importance", "read_contrast_set"],
    *["gather_labels"] * bool(cue_labels),
    before=dict.fromkeys(
        ["detect_by_rules", "detect_by_bert", "count_cues", "draw_items"], checked
    ),
)
