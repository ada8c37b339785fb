STYLE, style = f"{RESULTS}/style", settings.style
TRAINED = {f"{model}@{seed}": model for model in style.models for seed in style.seeds}
FROM_TREES = ["human", *TRAINED, "bigram"] if style.uses_treebank else []
CORPORA = [*FROM_TREES, *style.texts, *style.hub_models]
RIVALS = [name for name in CORPORA if name != style.reference]
GENERATED = style.sentences if FROM_TREES or style.hub_models else None


include: "style/corpora.smk"
include: "style/comparison.smk"
include: "style/scorecard.smk"


# The paper's claims are about telling models from the treebank's authors.
RUNS = [rules.tabulate_accuracy.output.all_runs] * (style.reference == "human")
targets.evidence["style"] = {"runs": RUNS}
targets.check_data(
    *["read_treebank", "read_text", "check_corpora"],
    before=dict.fromkeys(
        ["train_network", "generate_sentences", "sample_hub_model", "classify_authors"],
        lambda _: [rules.check_corpora.output.checked],
    ),
)
