# Does a model's answer change when a cue changes the label?
from rashisa.negation.settings import SCORECARD_PAIRS, ContrastTask

contrast_sets, negation_scorecard = settings.negation.contrast_sets, settings.negation.scorecard
WITH_OPTIONS = [name for name in judged if corpora.benchmarks[name].task.choices]
CONTRASTED = [*WITH_OPTIONS, *importance.contrast_sets]


def contrast_set_of(dataset):
    """Return None for a data set whose labels come from filled sheets."""
    if dataset == SCORECARD_PAIRS:
        return negation_scorecard.contrast_set
    return None if dataset in judged else dataset


def minimal_pairs(wildcards):
    if name := contrast_set_of(wildcards.dataset):
        return f"{NEGATION}/labelled_pairs/{name}.json"
    return f"{NEGATION}/judged_pairs/{wildcards.dataset}.json"


def contrast_origin(dataset):
    name = contrast_set_of(dataset)
    return corpora.contrast_set(name).origin() if name else sheets_origin(None)


def most_groups(wildcards):
    if wildcards.dataset == SCORECARD_PAIRS:
        return negation_scorecard.most_groups
    return None if wildcards.dataset in judged else importance.most_groups


rule read_contrast_set:
    input:
        files=lambda w: corpora.contrast_set(w.dataset).files(),
    output:
        pairs=f"{NEGATION}/labelled_pairs/{{dataset}}.json",
    params:
        task=lambda w: contrast_sets[w.dataset].part(ContrastTask),
        parsing=lambda w: corpora.contrast_set(w.dataset).parsing,
    shell:
        CHEAP


rule count_label_changes:
    input:
        pairs=rules.read_contrast_set.output.pairs,
    output:
        counts=f"{NEGATION}/label_changes/{{dataset}}.parquet",
    params:
        dataset="{dataset}",
        origin=lambda w: contrast_origin(w.dataset),
        seed=settings.seed,
    shell:
        CHEAP


rule ask_both_ways:
    input:
        pairs=minimal_pairs,
        prompts=PROMPTS,
        wording=resource("negation/contrast.yaml"),
    output:
        questions=f"{NEGATION}/contrast/{{dataset}}.parquet",
        asked=f"{NEGATION}/contrast/{{dataset}}.json",
    params:
        only_label_changing=lambda w: w.dataset == SCORECARD_PAIRS,
        most_groups=most_groups,
        seed=settings.seed,
    shell:
        CHEAP


rule score_contrast:
    input:
        questions=rules.ask_both_ways.output.questions,
        model=models.of_job,
    output:
        scores=f"{NEGATION}/contrast_scores/{{model}}@{{dataset}}.parquet",
    resources:
        mem_mb=models.memory_mb,
        runtime=60,
        gpu=models.gpus,
    shell:
        COSTLY


rule measure_negation:
    input:
        pairs=f"{NEGATION}/contrast/{SCORECARD_PAIRS}.json",
        scores=f"{NEGATION}/contrast_scores/{{model}}@{SCORECARD_PAIRS}.parquet",
    output:
        measures=f"{NEGATION}/measures/{{model}}.parquet",
    params:
        origin=lambda w: contrast_origin(SCORECARD_PAIRS),
        seed=settings.seed,
    shell:
        CHEAP


if CONTRASTED and importance.models:

    rule tabulate_contrast:
        input:
            pairs=lambda w: available(expand(rules.ask_both_ways.output.asked, dataset=CONTRASTED)),
            scores=lambda w: available(
                expand(
                    rules.score_contrast.output.scores, model=importance.models, dataset=CONTRASTED
                )
            ),
        output:
            table=f"{NEGATION}/tables/contrast.csv",
        params:
            origins=lambda w: {name: contrast_origin(name) for name in CONTRASTED},
            seed=settings.seed,
        shell:
            CHEAP
