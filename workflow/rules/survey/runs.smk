# Tune and evaluate one model for each representation, noise level and seed.

from rashisa.survey.settings import UNITS

SURVEY_RUN = "{representation}@{noise}@{seed}"
survey_model, predictions = models[survey.model], survey.predictions


def survey_base(_wildcards):
    return (
        rules.build_blank_model.output.folder if survey_model.blank else models.pinned(survey.model)
    )


def survey_replies(cells, representation, noise, seed):
    names = {"representation": representation, "noise": noise, "seed": seed}
    return expand(rules.ask_survey.output.replies, cells=cells, **names)[0]


def predicting_run(cells):
    return survey_replies(cells, predictions.representation, predictions.noise, survey.seeds[0])


rule read_prompt:
    input:
        text=resource("survey/prompt.txt"),
    output:
        template=f"{SURVEY}/prompt.json",
    shell:
        CHEAP


rule build_blank_model:
    input:
        answers=ANSWERS,
        template=rules.read_prompt.output.template,
    output:
        folder=directory(f"{SURVEY}/blank_model"),
    params:
        sizes=survey_model.blank,
        seed=settings.seed,
    shell:
        CHEAP


rule tune_on_survey:
    input:
        base=survey_base,
        answers=ANSWERS,
        template=rules.read_prompt.output.template,
    output:
        tuned=directory(f"{SURVEY}/tuned/{SURVEY_RUN}"),
    threads: 4 * survey.gpus
    resources:
        mem_mb=survey_model.memory_gb * 1024 * survey.gpus,
        runtime=600 // survey.gpus,
        gpu=survey.gpus,
    params:
        module=f"{UNITS}.{{representation}}",
        noise=lambda w: survey.noise_levels[w.noise],
        training=survey.training,
        seed="{seed}",
    shell:
        COSTLY


rule ask_survey:
    input:
        base=survey_base,
        tuned=rules.tune_on_survey.output.tuned,
        asked=f"{SURVEY}/asked/{{cells}}.parquet",
        template=rules.read_prompt.output.template,
    output:
        replies=f"{SURVEY}/replies/{{cells}}/{SURVEY_RUN}.parquet",
    resources:
        mem_mb=survey_model.memory_gb * 1024,
        runtime=180,
        gpu=survey_model.gpus,
    params:
        module=f"{UNITS}.{{representation}}",
        repeats=lambda w: survey.evaluation.repeats.get(w.representation, 1),
        seed="{seed}",
    shell:
        COSTLY


rule measure_distances:
    input:
        truths=rules.choose_cells.output.truths,
        replies=[survey_replies("evaluated", *run) for run in survey.runs()],
    output:
        cells=f"{SURVEY}/distances.parquet",
    params:
        module=[f"{UNITS}.{name}" for name in survey.representations],
        samples=survey.evaluation.samples,
        seed=settings.seed,
    shell:
        LARGE


if survey.runs():

    rule tabulate_distance:
        input:
            cells=rules.measure_distances.output.cells,
        output:
            **figures(SURVEY, "noise", "steps"),
            table=f"{SURVEY}/tables/distance.csv",
            curves=f"{SURVEY}/lists/steps.csv",
        params:
            origin=survey_origin,
            seed=settings.seed,
        shell:
            CHEAP


if predictions.questions:

    rule prepare_new_questions:
        input:
            answers=ANSWERS,
        output:
            asked=f"{SURVEY}/asked/new.parquet",
            groups=f"{SURVEY}/groups.parquet",
        params:
            questions=predictions.questions,
        shell:
            CHEAP

    rule tabulate_predictions:
        input:
            groups=rules.prepare_new_questions.output.groups,
            replies=predicting_run("new"),
            truths=rules.choose_cells.output.truths,
            evaluated=predicting_run("evaluated"),
        output:
            table=f"{SURVEY}/tables/predictions.csv",
        params:
            module=f"{UNITS}.{predictions.representation}",
            origin=survey_origin,
        shell:
            LARGE


def survey_checks(_wildcards):
    new = [rules.prepare_new_questions.output.asked] if predictions.questions else []
    return [rules.choose_cells.output.asked, *new]
