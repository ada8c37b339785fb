# The samples in resources/samples and the smallest models. It shows that everything runs,
# and its numbers say nothing about people or about language models.
run: demo
cluster: {require_gpu: false}
scorecard: {models: [distilgpt2]}

misuse:
  corpus: {source: sample-misuse-pairs}
  classifier:
    candidates:
      - {model: smollm2-135m-inst, format: 0/1}
      - {model: smollm2-135m-inst, format: label}
    without_labels: {model: smollm2-135m-inst, format: label}
    decision: {threshold: null, top_share: 0.7}
    shards: 1
  labels: {source: sample-misuse-labels}
  filter: {fewest_context_characters: 5}
  answers: {source: sample-misuse-answers}
  models: [distilgpt2]
  item_sets: [survey, paper]
  tuning:
    models: [distilgpt2]
    folds: 2
    seeds: [0]
    lora: {rank: 8, alpha: 16}
    dpo: {epochs: 1, batch_examples: 4}
    sft: {epochs: 1, batch_examples: 4}

style:
  treebank: sample-treebank
  vocabulary_size: 600
  seeds: [0]
  networks:
    lstm: {layers: 1, width: 64, epochs: 5, batch_sentences: 16, learning_rate: 0.005}
    transformer: {layers: 1, width: 64, epochs: 5, batch_sentences: 16, learning_rate: 0.005}
    rnng: {layers: 1, width: 64, epochs: 5, batch_sentences: 16, learning_rate: 0.005}
    cag: {layers: 1, width: 64, epochs: 5, batch_sentences: 16, learning_rate: 0.005}
  sentences: 300
  stylometry: {trees: 10, repeats: 1}
  scorecard: {treebank: sample-treebank, files: ["*.psd"], most_contexts: 40, trees: 20}

survey:
  personas: margins
  respondents: 2000
  model: blank-qwen2
  replicated: null
  representations: [individual, categorical]
  noise: [none, large]
  training:
    steps: 200
    batch_examples: 16
    accumulated_batches: 1
    learning_rate: 0.005
    most_questions: 2
    lora: null
    checkpoints: 2
  evaluation: {test_cells: 6, validation_cells: 2}
  scorecard: {source: sample-survey, attributes: [性別, 年代]}
  predictions:
    questions:
      - {question: 家庭菜園をしている, options: [はい, いいえ], group: {性別: 女性, 年代: 60代}}

reading:
  corpus: sample-reading
  format: tables
  untuned_models: [distilgpt2]
  scorecard: {corpus: sample-reading, format: tables, measures: [fpt], covariates: []}
  model: distilgpt2
  conditions: [untuned, text_only, multi_task]
  seeds: [0]
  folds: 2
  validation_articles: 1
  training: {epochs: 2, learning_rate: 0.0000125}

negation:
  datasets: [sample-pairs, sample-questions]
  bert:
    model: mbert
    labels: null
    rule_labels: {datasets: [sample-pairs, sample-questions], sentences: 40}
    folds: 2
    training: {epochs: 3, batch_sentences: 8, learning_rate: 0.0001}
  importance:
    datasets: [sample-pairs, sample-questions]
    detector: rules
    sheets: sample-negation-sheets
    models: [distilgpt2]
    contrast_sets: [sample-contrast]
  scorecard: {contrast_set: sample-contrast}
  benchmarks:
    sample-pairs:
      source: sample-benchmark
      files: [pairs.jsonl]
      texts: {fields: [sentence1, sentence2]}
      task: {type: similarity}
    sample-questions:
      source: sample-benchmark
      files: [questions.csv]
      texts: {fields: [question]}
      task: {type: choice, choices: [a, b, c]}
