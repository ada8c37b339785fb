SURVEY = f"{RESULTS}/survey"
SURVEY_RUN = "{representation}/{noise}/{seed}"
survey_model = models[settings.survey.model]


def survey_base(_wildcards):
    if survey_model.blank:
        return rules.build_blank_model.output.folder
    return models.pinned(settings.survey.model)


def persona_files(_wildcards):
    if settings.survey.personas == "margins":
        return [RESOURCES / "survey/margins.yaml"]
    return sources.files("personas")


rule draw_respondents:
    input:
        personas=persona_files,
        attributes=RESOURCES / "survey/attributes.yaml",
        income=RESOURCES / "survey/income.tsv",
    output:
        table=f"{SURVEY}/respondents.parquet",
    log:
        f"{SURVEY}/logs/draw_respondents.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    params:
        kind=settings.survey.personas,
        how_many=settings.survey.respondents,
        seed=settings.seed,
    shell:
        CHEAP


rule simulate_answers:
    input:
        respondents=rules.draw_respondents.output.table,
        questions=RESOURCES / "survey/questions.yaml",
        rules=RESOURCES / "survey/rules.yaml",
    output:
        answers=f"{SURVEY}/answers.parquet",
    log:
        f"{SURVEY}/logs/simulate_answers.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    params:
        seed=settings.seed,
    shell:
        CHEAP


rule choose_cells:
    input:
        answers=rules.simulate_answers.output.answers,
    output:
        asked=f"{SURVEY}/asked.parquet",
    log:
        f"{SURVEY}/logs/choose_cells.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=1000,
        runtime=5,
        gpu=0,
    params:
        how_many=settings.survey.evaluated_cells,
        seed=settings.seed,
    shell:
        CHEAP


rule read_prompt:
    input:
        text=RESOURCES / "survey/prompt.txt",
    output:
        template=f"{SURVEY}/prompt.json",
    log:
        f"{SURVEY}/logs/read_prompt.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
        gpu=0,
    shell:
        CHEAP


rule build_blank_model:
    input:
        answers=rules.simulate_answers.output.answers,
        template=rules.read_prompt.output.template,
    output:
        folder=directory(f"{SURVEY}/blank_model"),
    log:
        f"{SURVEY}/logs/build_blank_model.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    params:
        sizes=survey_model.blank,
        most_questions=settings.survey.training.most_questions,
        seed=settings.seed,
    shell:
        CHEAP


rule tune_on_survey:
    input:
        base=survey_base,
        answers=rules.simulate_answers.output.answers,
        template=rules.read_prompt.output.template,
    output:
        tuned=directory(f"{SURVEY}/tuned/{SURVEY_RUN}"),
    log:
        f"{SURVEY}/logs/tune_on_survey/{SURVEY_RUN}.log",
    threads: 4
    resources:
        mem_mb=survey_model.memory_gb * 1024,
        runtime=1440,
        gpu=survey_model.gpus,
    params:
        training=settings.survey.training,
        seed="{seed}",
    shell:
        COSTLY


rule ask_survey:
    input:
        base=survey_base,
        tuned=rules.tune_on_survey.output.tuned,
        asked=rules.choose_cells.output.asked,
        template=rules.read_prompt.output.template,
    output:
        replies=f"{SURVEY}/replies/{SURVEY_RUN}.parquet",
    log:
        f"{SURVEY}/logs/ask_survey/{SURVEY_RUN}.log",
    threads: 4
    resources:
        mem_mb=survey_model.memory_gb * 1024,
        runtime=120,
        gpu=survey_model.gpus,
    params:
        representation="{representation}",
        noise="{noise}",
    shell:
        COSTLY


rule tabulate_distance:
    input:
        answers=rules.simulate_answers.output.answers,
        replies=expand(
            rules.ask_survey.output.replies,
            representation=settings.survey.representations,
            noise=settings.survey.noise,
            seed=settings.survey.seeds,
        ),
    output:
        table=f"{SURVEY}/tables/distance.csv",
    log:
        f"{SURVEY}/logs/tabulate_distance.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    params:
        seed=settings.seed,
    shell:
        CHEAP


rule tabulate_baselines:
    input:
        answers=rules.simulate_answers.output.answers,
        asked=rules.choose_cells.output.asked,
    output:
        table=f"{SURVEY}/tables/baselines.csv",
    log:
        f"{SURVEY}/logs/tabulate_baselines.log",
    localrule: True
    threads: 1
    resources:
        mem_mb=2000,
        runtime=10,
        gpu=0,
    params:
        seed=settings.seed,
    shell:
        CHEAP
