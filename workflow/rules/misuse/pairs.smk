# Untuned models on pairs that stand apart from the paper's: the user's own, and the scorecard's.
pair_sets, PAIR_SETS = settings.misuse.pair_sets, f"{MISUSE}/pair_sets"


def pair_table(name):
    needs = "It needs the columns correct and misuse, as docs/misuse.md describes."
    return sources.table(pair_sets[name].source, pair_sets[name], name, needs=needs)


def rated_sets(_wildcards):
    agency = expand(rules.read_items.output.pairs, item_set="agency")
    return agency + available(SURVEYED * answered.is_there(), needed=False)


rule read_pairs:
    input:
        files=lambda w: pair_table(w.pair_set).files(),
    output:
        pairs=f"{PAIR_SETS}/{{pair_set}}/pairs.parquet",
        texts=f"{PAIR_SETS}/{{pair_set}}/texts.parquet",
    wildcard_constraints:
        pair_set=one_of(pair_sets),
    params:
        parsing=lambda w: pair_table(w.pair_set).parsing,
    shell:
        CHEAP


rule gather_rated_pairs:
    input:
        sets=rated_sets,
    output:
        pairs=f"{PAIR_SETS}/{FOR_THE_SCORECARD}/pairs.parquet",
        texts=f"{PAIR_SETS}/{FOR_THE_SCORECARD}/texts.parquet",
    shell:
        CHEAP


rule score_pairs:
    input:
        texts=f"{PAIR_SETS}/{{pair_set}}/texts.parquet",
        model=models.of_job,
    output:
        scores=f"{PAIR_SETS}/{{pair_set}}/scores/{{model}}.parquet",
    resources:
        mem_mb=models.memory_mb,
        runtime=90,
        gpu=models.gpus,
    params:
        masked=lambda w: models[w.model].masked,
    shell:
        COSTLY


rule measure_misuse:
    input:
        pairs=rules.gather_rated_pairs.output.pairs,
        scores=f"{PAIR_SETS}/{FOR_THE_SCORECARD}/scores/{{model}}.parquet",
    output:
        measures=f"{MISUSE}/measures/{{model}}.parquet",
    params:
        seed=settings.seed,
    shell:
        CHEAP


if pair_sets:

    rule tabulate_pairs:
        input:
            pairs=lambda w: available(expand(rules.read_pairs.output.pairs, pair_set=pair_sets)),
            scores=lambda w: available(
                expand(
                    rules.score_pairs.output.scores,
                    pair_set=pair_sets,
                    model=settings.misuse.models,
                )
            ),
        output:
            table=f"{MISUSE}/tables/pair_sets.csv",
            listed=f"{MISUSE}/lists/pairs.csv",
        params:
            origins=lambda w: {name: pair_table(name).origin() for name in pair_sets},
            licensed=[name for name, own in pair_sets.items() if sources.is_licensed(own.source)],
            seed=settings.seed,
        shell:
            LARGE


targets.check_data("read_pairs")
