# Respondents' answers, simulated or real, and the cells that models are asked about.


def survey_origin(_wildcards):
    return sources.origin(survey.real.source) if survey.real else "simulated"


def persona_files(_wildcards):
    if survey.personas == "margins":
        return [resource("survey/margins.yaml")]
    return sources.files("personas")


def income_table(_wildcards):
    return (
        sources.table(survey.income, "income") if survey.income else resource("survey/income.tsv")
    )


if survey.real:

    rule read_survey:
        input:
            questions=lambda w: sources.table(survey.real.source, "questions"),
            sheet=lambda w: sources.table(survey.real.source, "answers"),
        output:
            answers=ANSWERS,
        params:
            real=survey.real,
            seed=settings.seed,
        shell:
            LARGE

else:

    rule draw_respondents:
        input:
            personas=persona_files,
            attributes=resource("survey/attributes.yaml"),
            income=income_table,
        output:
            table=f"{SURVEY}/respondents.parquet",
        params:
            kind=survey.personas,
            how_many=survey.respondents,
            seed=settings.seed,
        shell:
            CHEAP

    rule simulate_answers:
        input:
            respondents=rules.draw_respondents.output.table,
            questions=resource("survey/questions.yaml"),
            rules=resource("survey/rules.yaml"),
        output:
            answers=ANSWERS,
        params:
            seed=settings.seed,
        shell:
            CHEAP


rule choose_cells:
    input:
        answers=ANSWERS,
    output:
        asked=f"{SURVEY}/asked/evaluated.parquet",
        truths=f"{SURVEY}/truths.parquet",
    params:
        test=survey.evaluation.test_cells,
        validation=survey.evaluation.validation_cells,
        seed=settings.seed,
    shell:
        CHEAP


rule tabulate_baselines:
    input:
        answers=ANSWERS,
        truths=rules.choose_cells.output.truths,
    output:
        table=f"{SURVEY}/tables/baselines.csv",
    params:
        samples=survey.evaluation.samples,
        origin=survey_origin,
        seed=settings.seed,
    shell:
        CHEAP
