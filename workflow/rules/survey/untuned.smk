# Ask models without tuning them: on the study's own survey, and on the scorecard's.

SCORED_SURVEY = f"{SURVEY}/scorecard"
scored_answers, scored_questions = survey_tables(survey.scorecard)


def untuned_replies(cells, model):
    return expand(rules.ask_untuned.output.replies, cells=cells, model=model)


rule read_untuned_prompt:
    input:
        text=resource("survey/untuned_prompt.txt"),
    output:
        template=f"{SURVEY}/untuned_prompt.json",
    shell:
        CHEAP


rule ask_untuned:
    input:
        model=models.of_job,
        asked=f"{SURVEY}/asked/{{cells}}.parquet",
        template=rules.read_untuned_prompt.output.template,
    output:
        replies=f"{SURVEY}/untuned/{{cells}}/{{model}}.parquet",
    resources:
        mem_mb=models.memory_mb,
        runtime=120,
        gpu=models.gpus,
    shell:
        COSTLY


if survey.untuned_models:

    rule tabulate_untuned_survey:
        input:
            truths=rules.choose_cells.output.truths,
            replies=lambda w: available(untuned_replies("evaluated", survey.untuned_models)),
        output:
            table=f"{SURVEY}/tables/untuned.csv",
            shares=f"{SURVEY}/lists/untuned_shares.csv",
        params:
            origin=survey_origin,
            seed=settings.seed,
        shell:
            LARGE


rule read_scorecard_survey:
    input:
        questions=[] if survey.scorecard.questions else scored_questions.files,
        sheets=scored_answers.files,
    output:
        truths=f"{SCORED_SURVEY}/truths.parquet",
        counts=f"{SCORED_SURVEY}/respondents.csv",
        asked=f"{SURVEY}/asked/scorecard.parquet",
    params:
        design=survey.scorecard.part(Design),
        parsing=scored_answers.parsing,
        of_questions=scored_questions.parsing,
        most_questions=survey.scorecard.most_questions,
        seed=settings.seed,
    shell:
        LARGE


rule measure_survey:
    input:
        truths=rules.read_scorecard_survey.output.truths,
        replies=f"{SURVEY}/untuned/scorecard/{{model}}.parquet",
    output:
        measures=f"{SURVEY}/measures/{{model}}.parquet",
    params:
        origin=scored_answers.origin,
        seed=settings.seed,
    shell:
        CHEAP
