# The samples in resources/samples and the smallest models. It shows that everything runs,
# and its numbers say nothing about people or about language models.
run: demo
cluster: {require_gpu: false}

misuse:
  models: [distilgpt2]

style:
  treebank: sample-treebank
  vocabulary_size: 600
  seeds: [0]
  networks:
    lstm: {width: 64, epochs: 15, batch_sentences: 16, learning_rate: 0.01}
  sentences: 300
  stylometry: {trees: 30, repeats: 1}

survey:
  personas: margins
  respondents: 2000
  model: blank-qwen2
  training:
    {steps: 500, batch_examples: 8, accumulated_batches: 1, learning_rate: 0.003, most_questions: 3, lora: null}
  evaluated_cells: 10

reading:
  corpus: sample-reading
  untuned_models: [distilgpt2]

negation:
  datasets: [sample]
  benchmarks:
    sample: {source: sample-benchmark, files: [pairs.jsonl], texts: {fields: [sentence1, sentence2]}}
