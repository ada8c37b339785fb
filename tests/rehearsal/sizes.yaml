# Over config/config.yaml: fewer rows, steps, seeds, folds and shards, and nothing else.
misuse:
  classifier: {new_tokens: 12, shards: 2}
  labels: {development_items: 24, audit_items: 12}
  questionnaire: {items: 16, respondents: 12, questions: 26}
  tuning: {folds: 2, seeds: [0], dpo: {epochs: 1}}
style:
  vocabulary_size: 600
  seeds: [0]
  networks: {lstm: {epochs: 2}, rnng: {epochs: 2}, transformer: {epochs: 2}, cag: {epochs: 2}}
  sentences: 300
  stylometry: {trees: 10, repeats: 1}
survey:
  respondents: 400
  replicated: {seeds: [1]}
  training: {steps: 2, accumulated_batches: 2, most_questions: 2, checkpoints: 1}
  evaluation: {test_cells: 2, validation_cells: 1, repeats: {with_id: 2, several: 1}}
reading:
  seeds: [0]
  folds: 2
  validation_articles: 1
  training: {epochs: 2}
  direct: {epochs: 1}
negation:
  bert: {folds: 2, training: {epochs: 1}}
  benchmarks:
    jsts: {task: {most_items: 16}}
    jcommonsenseqa: {task: {most_items: 16}}
    bccwj: {shards: 2}
