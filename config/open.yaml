# Real public data and small models, for two cores. These are not the papers' results.
run: open
based_on: {cpu-sample: true}
cluster: {require_gpu: false}
scorecard: {models: [smollm2-135m-inst, xlm-r]}

misuse:
  corpus: {most_rows: 300}
  classifier:
    candidates:
      - {model: smollm2-135m-inst, format: 0/1}
      - {model: smollm2-135m-inst, format: label}
    without_labels: {model: smollm2-135m-inst, format: label}
    # So small a model knows little Japanese. Keep the paper's share, so that later steps get rows.
    decision: {threshold: null, top_share: 0.55}
    shards: 2
  models: [smollm2-135m-inst, xlm-r]
  tuning:
    models: [smollm2-135m-inst]
    preferences: agency
    folds: 2
    seeds: [0]
    dpo: {epochs: 2, batch_examples: 8, learning_rate: 0.0001}
    sft: {epochs: 1, batch_examples: 8}

style:
  treebank: keyaki
  seeds: [0]
  networks:
    lstm: {epochs: 3, batch_sentences: 32, learning_rate: 0.003}
    rnng: {epochs: 2, batch_sentences: 32, learning_rate: 0.003}
    transformer: {epochs: 3}
    cag: {epochs: 2}
  stylometry: {trees: 30, folds: 3, repeats: 4}

survey:
  personas: margins
  model: blank-qwen2
  replicated: null
  training:
    steps: 1200
    batch_examples: 32
    accumulated_batches: 1
    learning_rate: 0.002
    most_questions: 2
    lora: null
    checkpoints: 3
  evaluation: {test_cells: 24, validation_cells: 6, repeats: {with_id: 3}}

reading:
  corpus: provo
  separator: " "
  format: eyelink
  eyelink:
    {file: Provo_Corpus-Eyetracking_Data.csv, encoding: cp1252, reader_column: Participant_ID, article_column: Text_ID}
  language: en
  untuned_models: [distilgpt2, gpt2]
  more_corpora:
    bccwj-spr2:
      format: bccwj-spr2
      measures: [self_paced]
      covariates: [dependents]
      untuned_models: [smollm2-135m-inst, gpt2]
  model: distilgpt2
  tuned_measures: [fpt]
  seeds: [0, 1]
  folds: 2
  validation_articles: 4
  # The paper's rate for 25 epochs, spread over two.
  training: {epochs: 2, learning_rate: 0.0000125}

negation:
  datasets: [jcola, jsts, jnli, jsquad_context, jsquad_question, jcommonsenseqa, keyaki]
  bert:
    model: mbert
    labels: null
    rule_labels: {datasets: [jcola, jsts, jcommonsenseqa, keyaki], sentences: 2400}
    folds: 2
    training: {epochs: 1, batch_sentences: 8, learning_rate: 0.00005}
    most_sentences: 1500
  importance: {detector: rules, models: [smollm2-135m-inst], most_groups: 40}
  benchmarks:
    jnli: {files: [jnli-v1.1/valid-v1.1.json]}
    jsquad_context: {files: [jsquad-v1.1/valid-v1.1.json]}
    jsquad_question: {files: [jsquad-v1.1/valid-v1.1.json]}
