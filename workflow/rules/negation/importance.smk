# Does removing a cue change the label? Once a sheet is filled in, it is not written again.
from rashisa.negation.settings import SHEETS, ChatModel

importance = settings.negation.importance
endpoint, stand_ins, judged = importance.endpoint, importance.stand_ins, importance.datasets
PROMPTS = resource("negation/prompts.yaml")
ANNOTATOR_SHEETS = SHEETS[1:]
ENDPOINT_ACCESS = (endpoint.limits, sources.replies)


def chat_model(name, temperature=None):
    return ChatModel(base_url=endpoint.base_url, name=name, temperature=temperature)


def filled(dataset, name):
    needs = "Fill in a copy of that sheet from the run's negation/tasks folder, and save it there."
    return sources.table(importance.sheets, importance, f"{dataset}-{name}", ".xlsx", needs)


def filled_sheet(name):
    if stand_ins:
        return lambda w: [f"{NEGATION}/stand_ins/{w.dataset}-{name}.xlsx"]
    return lambda w: filled(w.dataset, name).files()


def parsing_of(dataset, name):
    return {} if stand_ins else filled(dataset, name).parsing


def annotated_items(wildcards):
    if stand_ins:
        return [rules.mix_items.output.mixed]
    name = f"{wildcards.dataset}-key.jsonl"
    return sources.issued(
        importance.sheets, name, Path(f"{NEGATION}/tasks/issued/{wildcards.dataset}")
    )


def sheets_origin(_wildcards):
    return (
        "model-labelled" if stand_ins else sources.origin(importance.sheets, [], importance.origin)
    )


rule draw_items:
    input:
        files=lambda w: corpora.files(w.dataset),
        sentences=f"{NEGATION}/sentences/{{dataset}}/0.parquet",
        cues=f"{NEGATION}/{importance.detector}/{{dataset}}/0.parquet",
    output:
        drawn=f"{NEGATION}/items/{{dataset}}-drawn.jsonl",
    params:
        places=corpora.judged_files,
        texts=lambda w: corpora.benchmarks[w.dataset].texts,
        task=corpora.task,
        parsing=lambda w: corpora.table(w.dataset).parsing,
        seed=settings.seed,
    shell:
        CHEAP


rule remove_cues:
    input:
        drawn=rules.draw_items.output.drawn,
        prompts=PROMPTS,
        key=lambda w: sources.api_key(endpoint),
    output:
        removed=f"{NEGATION}/items/{{dataset}}-removed.jsonl",
    params:
        model=chat_model(importance.remover, importance.temperature),
        unkeyed=ENDPOINT_ACCESS,
    shell:
        CHEAP


rule write_review_sheet:
    input:
        removed=rules.remove_cues.output.removed,
        prompts=PROMPTS,
    output:
        sheet=f"{NEGATION}/tasks/{{dataset}}-review.xlsx",
    params:
        dataset="{dataset}",
    shell:
        CHEAP


rule mix_items:
    input:
        sheets=filled_sheet("review"),
    output:
        mixed=f"{NEGATION}/items/{{dataset}}-mixed.jsonl",
        counts=f"{NEGATION}/removal/{{dataset}}.parquet",
    params:
        dataset="{dataset}",
        parsing=lambda w: parsing_of(w.dataset, "review"),
        unedited_share=importance.unedited_share,
        origin=sheets_origin,
        seed=settings.seed,
    shell:
        CHEAP


rule write_annotator_sheets:
    input:
        mixed=rules.mix_items.output.mixed,
        prompts=PROMPTS,
    output:
        **{name: f"{NEGATION}/tasks/{{dataset}}-{name}.xlsx" for name in ANNOTATOR_SHEETS},
        key=f"{NEGATION}/tasks/{{dataset}}-key.jsonl",
    params:
        task=corpora.task,
        issued=f"{NEGATION}/tasks/issued/{{dataset}}",
    shell:
        CHEAP


if stand_ins:

    rule review_by_model:
        input:
            removed=rules.remove_cues.output.removed,
            prompts=PROMPTS,
            key=lambda w: sources.api_key(endpoint),
        output:
            sheet=f"{NEGATION}/stand_ins/{{dataset}}-review.xlsx",
        params:
            model=chat_model(stand_ins.reviewer, importance.temperature),
            unkeyed=ENDPOINT_ACCESS,
        shell:
            CHEAP

    rule annotate_by_model:
        input:
            mixed=rules.mix_items.output.mixed,
            prompts=PROMPTS,
            key=lambda w: sources.api_key(endpoint),
        output:
            sheet=f"{NEGATION}/stand_ins/{{dataset}}-annotator{{number}}.xlsx",
        params:
            model=lambda w: chat_model(stand_ins.annotators[int(w.number) - 1]),
            number="{number}",
            task=corpora.task,
            unkeyed=ENDPOINT_ACCESS,
        shell:
            CHEAP


rule judge_importance:
    input:
        **{name: filled_sheet(name) for name in ANNOTATOR_SHEETS},
        issued=annotated_items,
    output:
        counts=f"{NEGATION}/importance/{{dataset}}.parquet",
        listed=f"{NEGATION}/lists/{{dataset}}-contrast.jsonl",
        pairs=f"{NEGATION}/judged_pairs/{{dataset}}.json",
    params:
        dataset="{dataset}",
        parsings=lambda w: {name: parsing_of(w.dataset, name) for name in ANNOTATOR_SHEETS},
        task_type=lambda w: corpora.task(w).type,
        aggregation=importance.aggregation,
        origin=sheets_origin,
    shell:
        CHEAP


for name in judged:
    targets.deliver(expand(rules.judge_importance.output.listed, dataset=name))
    for writer, sheets in [
        (rules.write_review_sheet, ["review"]),
        (rules.write_annotator_sheets, ANNOTATOR_SHEETS),
    ]:
        blank = [] if stand_ins else expand(writer.output, dataset=name)
        targets.deliver(blank)
        for sheet in sheets:
            targets.retire(blank, filled(name, sheet).is_there)
